package prune

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"claudecut/launcher/state"
)

func scratchState(t *testing.T) { t.Setenv("XDG_STATE_HOME", filepath.Join(t.TempDir(), "my état")) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestTwoProcessesShareASession(t *testing.T) {
	scratchState(t)
	root := t.TempDir()
	a, b := OpenCopies(root, "session"), OpenCopies(root, "session")
	first, _ := a.Save("first")
	second, _ := b.Save("second")
	b.Discard()
	if data, _ := os.ReadFile(first); string(data) != "first" || exists(second) {
		t.Errorf("%s holds %q, and %s is there: %v", first, data, second, exists(second))
	}
	if !IsCopy(root, first) || IsCopy(t.TempDir(), first) || IsCopy(root, filepath.Dir(first)+"/../..") {
		t.Error("a copy is not its own project's alone")
	}
}

func TestSweep(t *testing.T) {
	scratchState(t)
	now, root, config, other := time.Now(), t.TempDir(), t.TempDir(), t.TempDir()
	save := func(session, text string) string {
		must(t, Record(session).Save(Session{}))
		path, err := OpenCopies(root, session).Save(text)
		must(t, err)
		return path
	}
	clip := func(name string) string {
		path := filepath.Join(state.OutputDir(root), "sh", name)
		must(t, state.Write(path, nil))
		return path
	}
	named, nested, unnamed := clip("1.txt"), clip("2.txt"), clip("3.txt")
	alive, parent, gone, elsewhere := save("alive-session", ""), save("parent-session", "see "+nested+"."), save("gone-session", ""), save("elsewhere-session", "")
	// The parent's copy is named across the edge of the reader's buffer.
	fork := strings.Repeat("x", 64<<10-len(parent)+20) + parent + `"}` + "\n"
	must(t, state.Write(filepath.Join(other, "linked", "fork-session.jsonl"), []byte(fork)))
	must(t, state.Write(filepath.Join(config, "projects", "p", "alive-session.jsonl"), nil))
	must(t, state.Write(filepath.Join(config, "projects", "p", "alive-session", "subagents", "a.jsonl"), []byte(named+`\n`)))
	must(t, os.Symlink(filepath.Join(other, "linked"), filepath.Join(config, "projects", "q")))
	must(t, state.Write(filepath.Join(other, "projects", "p", "elsewhere-session.jsonl"), nil))

	for i, c := range []struct {
		config string
		after  time.Duration
		due    bool
	}{{config, 0, false}, {other, time.Hour, false}, {config, 25 * time.Hour, true}, {config, 26 * time.Hour, false}} {
		if due, err := SweepDue(filepath.Join(c.config, "projects", "p", "s.jsonl"), now.Add(c.after)); due != c.due || err != nil {
			t.Errorf("start %d: due %v, %v", i, due, err)
		}
	}
	must(t, Sweep(now))
	if !exists(gone) || !exists(unnamed) || !exists(Record("gone-session").Path) {
		t.Fatal("the sweep took what a running session may need")
	}
	must(t, Sweep(now.Add(25*time.Hour)))
	for path, want := range map[string]bool{
		alive: true, parent: true, elsewhere: true, named: true, nested: true, Record("alive-session").Path: true,
		filepath.Dir(gone): false, unnamed: false, state.Path("sessions", "gone-session"): false, state.Path("sessions", "parent-session"): false,
	} {
		if exists(path) != want {
			t.Errorf("%s: kept %v", path, !want)
		}
	}
}

func TestCheaperLifetime(t *testing.T) {
	scratchState(t)
	for _, c := range []struct {
		session Habits
		want    string
	}{{Habits{200, 0}, ""}, {Habits{800, 20}, "5m"}, {Habits{1000, 70}, ""}, {Habits{3000, 300}, "1h"}, {Habits{4000, 0}, "5m"}} {
		must(t, Learn(c.session))
		if got := CheaperLifetime(); got != c.want {
			t.Errorf("after %+v: %q, want %q", c.session, got, c.want)
		}
	}
}

func TestFormats(t *testing.T) {
	scratchState(t)
	for name, path := range map[string]string{"prune": Record("s").Path, "pauses": habitsRecord().Path, "sweep": sweepsRecord().Path} {
		data, err := os.ReadFile("testdata/format/" + name + "-v1.json")
		must(t, err)
		must(t, state.Write(path, data))
	}
	s, _ := Record("s").Load()
	swept, _ := sweepsRecord().Load()
	if s.Freed != 31493 || s.Lifetime != 5*time.Minute || CheaperLifetime() != "5m" || len(swept.Roots) != 1 || swept.Last.Year() != 2027 {
		t.Errorf("read %+v and %+v", s, swept)
	}
}

func TestNoPruneWithoutRoomForTheTranscript(t *testing.T) {
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := errors.Join(Room(path), os.WriteFile(path, []byte("{}\n"), 0o600), Room(path)); err != nil {
		t.Fatal(err)
	}
	// A file of holes, larger than any disk's free space.
	if err := os.Truncate(path, 15<<40); err != nil {
		t.Skip(err)
	}
	if Room(path) == nil {
		t.Error("there is room for 15 TiB more")
	}
}
