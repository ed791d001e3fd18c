package state

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestUpdatesAtOnceAllCount(t *testing.T) {
	r := Record[int]{filepath.Join(t.TempDir(), "n.json"), 1}
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() { _ = r.Update(func(n *int) error { *n++; return nil }) })
	}
	wg.Wait()
	if n, err := r.Load(); n != 20 || err != nil {
		t.Error(n, err)
	}
}

func TestUpdateLosesNothingThatItCannotRead(t *testing.T) {
	r := Record[int]{filepath.Join(t.TempDir(), "n.json"), 1}
	set := func(n *int) error { *n = 1; return nil }
	_ = os.WriteFile(r.Path, []byte(`{"version":2,"data":"new"}`), 0o600)
	if err := r.Update(set); err == nil || errors.Is(err, ErrDamaged) {
		t.Errorf("a newer format gave %v", err)
	}
	_ = os.WriteFile(r.Path, []byte(`{"ver`), 0o600)
	err := r.Update(set)
	if aside, _ := os.ReadFile(r.Path + ".damaged"); err != nil || string(aside) != `{"ver` {
		t.Errorf("set aside %q, %v", aside, err)
	}
}

func TestWriteUserFile(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink("not/yet/there", link), WriteUserFile(link, []byte("a"))); err != nil {
		t.Fatal(err)
	}
	_ = os.Chmod(link, 0o400)
	err := WriteUserFile(link, []byte("b"))
	if got, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "not/yet/there")); string(got) != "a" || err == nil {
		t.Errorf("the target holds %q after %v", got, err)
	}
}

func TestDecisionsFormat1AndTheCap(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	old, _ := os.ReadFile("testdata/format/decisions-v1.jsonl")
	_ = Write(decisionsPath(), old)
	Log(Decision{Kind: "gear"})
	if all, err := Decisions(); err != nil || len(all) != 2 || all[0].Freed != 60000 || all[1].Kind != "gear" {
		t.Fatalf("%+v, %v", all, err)
	}
	for range 50 {
		Log(Decision{Reason: strings.Repeat("x", decisionsCap/10)})
	}
	if all, _ := Decisions(); len(all) < 10 || len(all) > 22 {
		t.Errorf("%d decisions are kept", len(all))
	}
}
