package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"claudecut/launcher/state"
)

// settle waits until the cache will trust a reading of what was just written.
func settle() { time.Sleep(30 * time.Millisecond) }

func output(a *Archive) int {
	_, total, _ := sum(a)
	return total.Output
}

func TestCacheFollowsEveryChange(t *testing.T) {
	dir := project(t, map[string]string{"s1.jsonl": reply("m1", 1, 100), "s2.jsonl": reply("m1", 1, 150) + reply("m2", 1, 30)})
	path, roots := filepath.Join(dir, "s2.jsonl"), []string{dir}
	check := func(change string, want int) {
		t.Helper()
		for range 3 {
			if got := output(Scan(roots)); got != want {
				t.Errorf("%s: got %d, want %d", change, got, want)
			}
			settle()
		}
	}
	check("at first", 180)
	info, err := os.Stat(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(reply("m1", 1, 150)+reply("m2", 1, 40)), 0o600))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	check("same size and time", 190)
	must(t, os.WriteFile(path, []byte(reply("m1", 1, 160)+reply("m2", 1, 40)+reply("m3", 1, 1)), 0o600))
	check("edited and grown", 201)
	must(t, os.Remove(path))
	check("removed", 100)
}

func TestCacheIsUsed(t *testing.T) {
	roots := []string{project(t, map[string]string{"s1.jsonl": reply("m1", 1, 100)})}
	settle()
	Scan(roots)
	c, f := openCache(state.CachePath("audit", state.Key(roots...))), find(roots).files[0]
	if e := c.entries[f.stamp.inode]; f.stamp.changed%int64(time.Second) != 0 && (e == nil || e.stamp != f.stamp) {
		t.Errorf("the cache has %+v for %+v", e, f.stamp)
	}
}

func TestDamagedCacheChangesNoFigure(t *testing.T) {
	roots := []string{project(t, map[string]string{"s1.jsonl": reply("m1", 1, 100, use("c", "Read", "{}")) + boundary(""), "s2.jsonl": reply("m2", 1, 30)})}
	settle()
	Scan(roots)
	path := state.CachePath("audit", state.Key(roots...))
	good, err := os.ReadFile(path)
	must(t, err)
	for at := range good {
		flipped := slices.Clone(good)
		flipped[at] ^= 0x41
		for _, damaged := range [][]byte{flipped, good[:at]} {
			must(t, os.Remove(path))
			must(t, os.WriteFile(path, damaged, 0o600))
			if got := output(Scan(roots)); got != 130 {
				t.Fatalf("damage at byte %d: got %d", at, got)
			}
		}
	}
	t.Setenv("XDG_CACHE_HOME", os.DevNull)
	if got := output(Scan(roots)); got != 130 {
		t.Errorf("with nowhere to keep a cache: got %d", got)
	}
}

func TestRunsShareACacheThatStaysSmall(t *testing.T) {
	var text strings.Builder
	for i := range 500 {
		text.WriteString(reply(strings.Repeat("m", i+1), 1, 1))
	}
	dir := project(t, map[string]string{"s1.jsonl": text.String(), "s2.jsonl": reply("m", 1, 3)})
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 10 {
				_ = os.Chtimes(filepath.Join(dir, "s1.jsonl"), time.Now(), time.Now())
				if got := output(Scan([]string{dir})); got != 502 {
					t.Errorf("got %d", got)
				}
			}
		})
	}
	runs.Wait()
	if info, err := os.Stat(state.CachePath("audit", state.Key(dir))); err != nil || info.Size() > 1<<20 {
		t.Errorf("the cache is %+v, %v", info, err)
	}
}

func TestScanRecentReadsOnWhereItStopped(t *testing.T) {
	text := reply("m1", 1, 4) + reply("m1", 1, 100) + reply("m2", 1, 30)
	dir := project(t, map[string]string{"s1.jsonl": "", "old.jsonl": reply("m0", 1, 1000)})
	must(t, os.Chtimes(filepath.Join(dir, "old.jsonl"), time.Time{}, time.Now().Add(-48*time.Hour)))
	path := filepath.Join(dir, "s1.jsonl")
	for end := len(text) % 37; end <= len(text); end += 37 {
		must(t, os.WriteFile(path, []byte(text[:end]), 0o600))
		if got, want := output(ScanRecent([]string{dir}, time.Now().Add(-time.Hour))), output(ScanSession(path)); got != want {
			t.Errorf("at %d bytes: got %d, want %d", end, got, want)
		}
	}
}

func TestCacheFormat(t *testing.T) {
	c := openCache("testdata/format/audit-v1.bin")
	e := c.entries[inode{1, 2}]
	if c.broken || e == nil {
		t.Fatal("the layout has changed: raise cacheVersion")
	}
	var got File
	e.fill(&got)
	if diff := cmp.Diff(fixture(), got, cmp.AllowUnexported(File{}, Request{}, Compaction{}, stamp{}, inode{})); diff != "" {
		t.Error(diff)
	}
}

func fixture() File {
	return File{
		Cwd: "/w", Names: []string{"m", "Read"}, Damaged: 1, inherited: true, session: "s1", began: 3, end: 4,
		Requests:    []Request{{5, 6, Usage{7, 8, 9, 10, 11, 12, true, false}, 13, 14, 1, 0, Subagent, false}},
		Results:     []Result{{1, 15}},
		Compactions: []Compaction{{1, 16, 17, 18, 19, 20, true, false, false, 21}},
	}
}
