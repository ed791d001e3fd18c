package cost

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"claudecut/launcher/transcript"
)

func realArchive(t testing.TB) *transcript.Archive {
	dir := os.Getenv("CLAUDECUT_TEST_TRANSCRIPTS")
	if dir == "" {
		t.Skip("needs real transcripts: set CLAUDECUT_TEST_TRANSCRIPTS to a Claude config folder")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return transcript.Scan([]string{filepath.Join(dir, "projects")})
}

func TestRealCost(t *testing.T) {
	archive := realArchive(t)
	for _, by := range Groupings {
		report := Audit(archive, nil, Query{By: by})
		var sum Tally
		for _, row := range report.Rows {
			sum.add(&row.Tally)
		}
		// ccusage 20.0.24 gives this for the public sample of 236 transcripts.
		if math.Abs(sum.USD-718.5427599) > 1e-6 || sum.Requests != 10_483 || sum.Tokens() != 898_676_897 || sum.Incomplete {
			t.Errorf("by %s: the rows add up to %+v", by, sum)
		}
		checkCauses(t, report)
	}
}

// checkCauses holds that no dollar has two causes.
func checkCauses(t interface{ Errorf(string, ...any) }, r *Report) {
	sum := 0.0
	for _, c := range r.Causes {
		sum += c.USD
		tools := 0.0
		for _, tool := range c.Tools {
			tools += tool.USD
		}
		if c.ID == "old_tool_output" && math.Abs(tools-c.USD) > 1e-6 {
			t.Errorf("the tools cost %v, and their output %v", tools, c.USD)
		}
	}
	if !(sum <= r.Totals.USD+1e-9) {
		t.Errorf("the causes cost %v of %v: %+v", sum, r.Totals.USD, r.Causes)
	}
}

func BenchmarkAudit(b *testing.B) {
	archive := realArchive(b)
	for b.Loop() {
		Audit(archive, nil, Query{By: "day"})
	}
}
