package cost

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"claudecut/launcher/transcript"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// file has Sonnet 4.6, at $0.30 for a read and $3.75 or $6 for a write, as its model 0.
func file(requests ...transcript.Request) *transcript.File {
	return &transcript.File{Names: []string{"claude-sonnet-4-6", "claude-sonnet-4-5", "claude-haiku-5-5", "Read", "Bash"}, Requests: requests}
}

func request(minute int, u usage) transcript.Request {
	return transcript.Request{At: noon.Add(time.Duration(minute) * time.Minute).UnixMilli(), Usage: u}
}

func archive(files ...*transcript.File) *transcript.Archive { return &transcript.Archive{Files: files} }

func TestCauses(t *testing.T) {
	// A start of 10k, then 40k of results, and then the request under test.
	const start, results, rewrite = 10e3 * (3.75 + 0.3 + 0.3), 40e3 * 0.3, 3.75 - 0.3
	warm, cold := usage{CacheRead: 50_000, CacheWrite5m: 100, Output: 500}, usage{CacheWrite5m: 50_100}
	for name, c := range map[string]struct {
		last   transcript.Request
		change func(*transcript.File)
		want   map[string]float64
	}{
		"warm":    {request(2, warm), nil, map[string]float64{"fixed_start": start, "old_tool_output": results}},
		"a pause": {request(7, cold), nil, map[string]float64{"fixed_start": start, "old_tool_output": results, "expired_cache": 50e3 * rewrite}},
		"a pause that the cache outlives": {
			request(7, cold), func(f *transcript.File) { f.Requests[1].CacheWrite1h, f.Requests[1].CacheWrite5m = 40_000, 0 },
			map[string]float64{"fixed_start": start, "old_tool_output": results, "other_cache_misses": 50e3 * rewrite},
		},
		"a pause and another model": {
			request(7, cold), func(f *transcript.File) { f.Requests[2].Model = 1 },
			map[string]float64{"fixed_start": start, "old_tool_output": results, "model_change": 50e3 * rewrite},
		},
		"a summary": {
			request(2, usage{CacheRead: 10_000, CacheWrite5m: 2000}), func(f *transcript.File) { f.Compactions = []transcript.Compaction{{Step: 2}} },
			map[string]float64{"fixed_start": start, "old_conversation": 2000 * 0.3, "compactions": 2000 * rewrite},
		},
		"a prune, with 500 new tokens": {
			request(2, usage{CacheRead: 10_000, CacheWrite5m: 2500}), func(f *transcript.File) {
				f.Compactions = []transcript.Compaction{{Step: 2, Before: 50_500, Prune: true}}
			},
			map[string]float64{"fixed_start": start, "old_tool_output": 2000 * 0.3, "prunes": 2000 * rewrite, "saved": 38e3*0.3 - 2000*rewrite},
		},
		"a prune when the cache had expired": {
			request(7, usage{CacheWrite5m: 12_000}), func(f *transcript.File) { f.Compactions = []transcript.Compaction{{Step: 2, Prune: true}} },
			map[string]float64{"fixed_start": start, "old_tool_output": 2000 * 0.3, "expired_cache": 12e3 * rewrite, "saved": 38e3 * 3.75},
		},
		"a subagent": {
			request(7, cold), func(f *transcript.File) { f.Requests[2].Thread = transcript.Subagent },
			map[string]float64{"fixed_start": start - 10e3*0.3, "subagents": 50_100 * 3.75},
		},
	} {
		f := file(request(0, usage{CacheWrite5m: 10_000}), request(1, usage{CacheRead: 10_000, CacheWrite5m: 40_000}), c.last)
		f.Results = []transcript.Result{{Tool: 3, Size: 120_000}, {Tool: 4, Size: 40_000}}
		for i := range f.Requests {
			f.Requests[i].Results = 2
		}
		if c.change != nil {
			c.change(f)
		}
		report, got := Audit(archive(f), nil, Query{By: "day"}), map[string]float64{}
		for _, cause := range report.Causes {
			if got[cause.ID] = cause.USD * 1e6; cause.Tools != nil && (cause.Tools[0].Tool != "Read" || !near(cause.Tools[0].USD, cause.USD*0.75)) {
				t.Errorf("%s: by tool: %v", name, cause.Tools)
			}
		}
		if report.Pruning.Prunes > 0 {
			got["saved"] = report.Pruning.SavedUSD * 1e6
		}
		if diff := cmp.Diff(c.want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%s, in millionths of a dollar: %s", name, diff)
		}
	}
}

func TestUndatedRequestsAreCountedOrNamed(t *testing.T) {
	a := archive(file(transcript.Request{Usage: usage{Input: 1}}, request(0, usage{Input: 1})))
	if all := Audit(a, nil, Query{By: "day"}); all.Totals.Requests != 2 || all.Rows[0].Key != undated || all.Warnings() != nil {
		t.Errorf("with no filter: %+v", all)
	}
	if some := Audit(a, nil, Query{Period: Period{Until: noon.Add(time.Hour)}}); some.Totals.Requests != 1 || len(some.Warnings()) != 1 {
		t.Errorf("with one: %+v", some)
	}
}

func TestNoDollarHasTwoCauses(t *testing.T) {
	tokens := rapid.OneOf(rapid.Just(0), rapid.IntRange(0, 150_000))
	session := rapid.Custom(func(t *rapid.T) *transcript.File {
		f, minute := file(), 0
		for i := range rapid.IntRange(1, 12).Draw(t, "requests") {
			minute += rapid.IntRange(0, 70).Draw(t, "pause")
			r := request(minute, usage{
				Input: tokens.Draw(t, "input"), CacheRead: tokens.Draw(t, "read"), CacheWrite5m: tokens.Draw(t, "5m"), CacheWrite1h: tokens.Draw(t, "1h"), Output: 1,
			})
			f.Results = append(f.Results, transcript.Result{Tool: rapid.Uint32Range(3, 4).Draw(t, "tool"), Size: uint32(tokens.Draw(t, "size"))})
			r.Model, r.Results, r.Repeat = rapid.Uint16Range(0, 3).Draw(t, "model"), uint32(i+1), rapid.IntRange(0, 9).Draw(t, "repeat") == 9
			if kind := rapid.IntRange(0, 5).Draw(t, "compaction"); kind > 3 {
				f.Compactions = append(f.Compactions, transcript.Compaction{Step: i, Before: tokens.Draw(t, "before"), Prune: kind == 5})
			}
			f.Requests = append(f.Requests, r)
		}
		return f
	})
	for seed := range 2000 {
		a, cut := archive(session.Example(seed)), noon.Add(2*time.Hour)
		all, early, late := Audit(a, nil, Query{By: "day"}), Audit(a, nil, Query{Period: Period{Until: cut}}), Audit(a, nil, Query{Period: Period{Since: cut}})
		if !near(early.Totals.USD+late.Totals.USD, all.Totals.USD) {
			t.Errorf("two halves cost %v and %v, and the whole %v", early.Totals.USD, late.Totals.USD, all.Totals.USD)
		}
		for _, report := range []*Report{all, early, late} {
			checkCauses(t, report)
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}
