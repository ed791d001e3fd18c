package transcript

import (
	"os"
	"path/filepath"
	"testing"
)

func realRoots(t testing.TB) []string {
	dir := os.Getenv("CLAUDECUT_TEST_TRANSCRIPTS")
	if dir == "" {
		t.Skip("needs real transcripts: set CLAUDECUT_TEST_TRANSCRIPTS to a Claude config folder")
	}
	return []string{filepath.Join(dir, "projects")}
}

// sum adds up what an archive counts.
func sum(a *Archive) (requests int, total Usage, damaged int) {
	for _, f := range a.Files {
		damaged += f.Damaged
		for _, r := range f.Requests {
			if !r.Repeat {
				requests++
				total.Input += r.Input
				total.Output += r.Output
				total.CacheRead += r.CacheRead
				total.CacheWrite5m += r.CacheWrite5m
				total.CacheWrite1h += r.CacheWrite1h
			}
		}
	}
	return requests, total, damaged
}

// The totals are an independent count of the public sample of 236 transcripts.
func TestRealTotals(t *testing.T) {
	roots := realRoots(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	want := Usage{Input: 456_512, Output: 922_721, CacheRead: 856_528_931, CacheWrite5m: 20_744_898, CacheWrite1h: 20_023_835}
	for _, run := range []string{"cold", "cached"} {
		if requests, total, damaged := sum(Scan(roots)); requests != 10_483 || total != want || damaged != 0 {
			t.Errorf("%s: %d requests, %+v, %d damaged lines", run, requests, total, damaged)
		}
	}
}

func TestRealTailAgreesWithRead(t *testing.T) {
	for _, f := range find(realRoots(t)).files {
		c, err := Read(f.Path)
		if err != nil {
			t.Fatal(err)
		}
		want := 0
		if n := len(c.Compactions); n > 0 && c.Compactions[n-1].Step == len(c.Steps) {
			want = c.Compactions[n-1].After
		} else if n := len(c.Steps); n > 0 {
			want = c.Steps[n-1].Usage.Context()
		}
		if got, err := Tail(f.Path); err != nil || got.Tokens != want {
			t.Errorf("%s: Tail = %d, %v, want %d", f.Path, got.Tokens, err, want)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	roots := realRoots(b)
	for b.Loop() {
		scan(find(roots), &cache{}, false)
	}
}
