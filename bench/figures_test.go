package bench

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

var lifetimes = []time.Duration{standin.ShortLife, standin.LongLife}

func testRig(t testing.TB, lifetime time.Duration) Rig {
	t.Helper()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	price, _ := cost.Prices(nil).For("claude-opus-5-6")
	return Rig{Self: s.Bin, Claude: s.Claude, Model: "opus", Effort: "medium", Price: price, Lifetime: lifetime}
}

func testArms(t testing.TB, names ...string) []Arm {
	t.Helper()
	arms, err := Arms(names...)
	if err != nil {
		t.Fatal(err)
	}
	return arms
}

func TestMain(m *testing.M) {
	// Arms must not find the presets of whoever runs the tests.
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	m.Run()
}

// realScripts is the recorded sessions of 100 requests and more.
func realScripts(t testing.TB) []Script {
	t.Helper()
	dir := os.Getenv("CLAUDECUT_TEST_TRANSCRIPTS")
	if dir == "" {
		t.Skip("needs real transcripts: set CLAUDECUT_TEST_TRANSCRIPTS to a Claude Code config folder")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "projects", "*", "*.jsonl"))
	scripts := Record(paths, longSession).Scripts
	if len(scripts) == 0 {
		t.Fatalf("%s has no session of %d requests", dir, longSession)
	}
	return scripts
}

func compare(t testing.TB, run Runner, scripts []Script, arms []Arm) []Comparison {
	t.Helper()
	all, err := Compare(t.Context(), run, scripts, arms)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// holdEstimate fails unless each arm's estimate is within 5% of what was played,
// which it plays first if need be.
func holdEstimate(t *testing.T, rig Rig, scripts []Script, arms []Arm, ran []Comparison) []Row {
	t.Helper()
	if ran == nil {
		ran = compare(t, rig.Play, scripts, arms)
	}
	played, estimated := Sum("", ran), Sum("", compare(t, rig.Estimate, scripts, arms))
	for i, row := range played.Rows {
		t.Logf("played    %+v\nestimated %+v", row, estimated.Rows[i])
		if off := estimated.Rows[i].Dollars/row.Dollars - 1; math.Abs(off) > 0.05 || row.Refused > 0 {
			t.Errorf("%s: the estimate is off by %.1f%%, with %d requests refused", row.Arm, 100*off, row.Refused)
		}
	}
	return played.Rows
}

// heavy is a short session with large results, which soon fills the window.
func heavy() Script {
	s := sample("heavy", 60, 3)
	for _, step := range s.Steps {
		for i, c := range step.Calls {
			if c.Tool == toolRead || c.Tool == toolShell {
				step.Calls[i].Result = min(maxResult, c.Result*8)
			}
		}
	}
	return s
}

func TestEstimateAgreesWithTheCLI(t *testing.T) {
	t.Parallel()
	arms := testArms(t, Baseline.Name, presets.Stock, flagsOnly, presets.Default, presets.Sh)
	rows := holdEstimate(t, testRig(t, standin.ShortLife), []Script{heavy()}, arms, nil)
	if baseline, pruned := rows[0], rows[3]; baseline.Summaries == 0 || pruned.Summaries > 0 || pruned.Prunes == 0 {
		t.Errorf("the baseline should summarise, and pruning should spare that:\n%+v\n%+v", baseline, pruned)
	}
}

func TestOfflineBench(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	var report Report
	if err := json.Unmarshal([]byte(s.Run("bench", "--json", "--cache=1h", "--presets="+presets.Default).Stdout), &report); err != nil {
		t.Fatal(err)
	}
	holdEstimate(t, testRig(t, standin.LongLife), Samples(), testArms(t, presets.Default), report.Comparisons)
	if short, long := report.Comparisons[0].Rows[0], report.Comparisons[1].Rows[0]; short.Prunes > 0 || long.Prunes == 0 || long.Summaries > 0 {
		t.Errorf("only the long session should be pruned:\n%s", &report)
	}
	if len(s.Requests()) > 0 || s.Exists("~/.claude/projects") {
		t.Error("the bench used the user's API or home")
	}
}

func TestEstimateAgreesOnRealSessions(t *testing.T) {
	t.Parallel()
	scripts := realScripts(t)
	slices.SortFunc(scripts, func(a, b Script) int { return a.Requests - b.Requests })
	for _, lifetime := range lifetimes {
		holdEstimate(t, testRig(t, lifetime), scripts[:min(3, len(scripts))], testArms(t, presets.Default), nil)
	}
}

// BenchmarkRealSessions gives the figures in docs/bench.md. Pick a part of it
// with -bench RealSessions/cli/1h, or take every nth session with CLAUDECUT_TEST_EVERY.
func BenchmarkRealSessions(b *testing.B) {
	every, _ := strconv.Atoi(os.Getenv("CLAUDECUT_TEST_EVERY"))
	var scripts []Script
	for chunk := range slices.Chunk(realScripts(b), max(every, 1)) {
		scripts = append(scripts, chunk[0])
	}
	for _, how := range []string{"estimate", "cli"} {
		for _, lifetime := range lifetimes {
			baseline := 0.0
			for _, arm := range testArms(b, Baseline.Name, presets.Default) {
				b.Run(how+"/"+ui.Span(lifetime)+"/"+arm.Name, func(b *testing.B) {
					rig := testRig(b, lifetime)
					var all []Comparison
					for b.Loop() {
						all = compare(b, map[string]Runner{"estimate": rig.Estimate, "cli": rig.Play}[how], scripts, []Arm{arm})
					}
					var each []float64
					for _, c := range all {
						each = append(each, c.Rows[0].Dollars)
					}
					sum := Sum("", all).Rows[0].Result
					b.Logf("%+v\ndollars of each of %d sessions: %.2f", sum, len(each), each)
					if arm == Baseline {
						baseline = sum.Dollars
					} else if baseline > 0 {
						b.ReportMetric(baseline/sum.Dollars, "times-cheaper")
					}
				})
			}
		}
	}
}

// BenchmarkAddedTime is what the plugin adds to a request that is not pruned: the
// time from one request to the next, less that of the same preset without it.
func BenchmarkAddedTime(b *testing.B) {
	const requests = 150
	gaps := func(preset string, replyBytes int) (all []time.Duration) {
		s := clitest.New(b, standin.Steps(requests, func(step int, _ *standin.Request) standin.Reply {
			reply := standin.Use(toolRead, map[string]any{"file_path": "lines", "offset": step + 1, "limit": 1})
			reply.Text = filler(replyBytes)
			return reply
		}))
		s.Write("lines", listing(requests*lineSize*2, false))
		s.Write("~/.config/claudecut/presets/unplugged.yaml", "plugin: off\n")
		s.Run("--preset="+preset, "-p", "go")
		sent := s.Requests()
		for i, r := range sent[1:] {
			all = append(all, r.Time.Sub(sent[i].Time))
		}
		return all
	}
	for name, replyBytes := range map[string]int{"small": 10, "120k tokens": 3000} {
		b.Run(name, func(b *testing.B) {
			var with, without []time.Duration
			for b.Loop() {
				with, without = append(with, gaps(presets.Default, replyBytes)...), append(without, gaps("unplugged", replyBytes)...)
			}
			slices.Sort(with)
			slices.Sort(without)
			for name, at := range map[string]int{"median-ms": len(with) / 2, "p10-ms": len(with) / 10} {
				b.ReportMetric((with[at]-without[at]).Seconds()*1000, name)
			}
		})
	}
}

// The history here is too small to repay a prune, so only a pause can bring one.
func TestAScriptedPauseReachesTheSession(t *testing.T) {
	t.Parallel()
	rig := testRig(t, standin.ShortLife)
	for name, c := range map[string]struct {
		step Step
		want int
	}{
		"too short":       {Step{Pause: 4 * time.Minute}, 0},
		"within a turn":   {Step{Pause: 6 * time.Minute}, 1},
		"before a prompt": {Step{Pause: 6 * time.Minute, Prompt: 9}, 1},
	} {
		s := Script{Name: name, Density: 4}
		s.add(Step{Calls: []Call{{Tool: toolRead, File: "f", Result: 8000}}})
		for range 12 {
			s.add(Step{Text: 2000, Calls: []Call{{Tool: toolRead}}})
		}
		c.step.Calls = []Call{{Tool: toolEdit, File: "f"}}
		s.add(c.step)
		s.end()
		if got := holdEstimate(t, rig, []Script{s}, testArms(t, presets.Default), nil)[0]; got.Prunes != c.want || got.Rereads != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
