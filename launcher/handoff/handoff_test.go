package handoff

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"claudecut/launcher/state"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func scratch(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", "")
	return t.TempDir()
}

func TestComposeKeepsBothEnds(t *testing.T) {
	facts := Facts{Branch: "b", Failed: "echo `x`"}
	for i := range 5000 {
		facts.Files = append(facts.Files, fmt.Sprint("file", i))
	}
	text := Compose("# Handoff\n## Goal\nShip it.\n"+strings.Repeat("語", 300_000)+"\n## Next step\nTest it.", facts)
	same(t, "handoff", []any{len(text) < 8000, utf8.ValidString(text), Goal(text), section(text, "next")}, []any{true, true, "Ship it.", "Test it."})
	if !strings.HasSuffix(text, "`file29` and 4970 more\n- Last failing command: `` echo `x` ``\n") {
		t.Error(text[len(text)-200:])
	}
}

func TestExtract(t *testing.T) {
	const titled, untitled = "# Handoff\n## Goal\nShip.", "## Goal\nShip.\n## Handoff format\nKeep it."
	for want, replies := range map[string][]string{
		titled:       {"# Handoff\nold", "Here it is.\n" + titled, "The tests pass."},
		untitled:     {untitled, "The tests pass."},
		"Only this.": {" ", "Only this."},
	} {
		got, _ := Extract(replies)
		same(t, "handoff", got, want)
	}
}

func FuzzCompose(f *testing.F) {
	f.Add("## Goal\ntoken: 'a1' ://a:b@ curl -u a:b", 300)
	f.Fuzz(func(t *testing.T, text string, n int) {
		text = strings.Repeat(strings.ToValidUTF8(text, ""), n&511)
		if got := Compose(text, Facts{}); len(got) > MaxText+1 || !utf8.ValidString(got) || strings.Contains(Goal(got), "\n") {
			t.Errorf("%q", got)
		}
	})
}

func TestGather(t *testing.T) {
	dir, err := filepath.EvalSymlinks(scratch(t))
	must(t, err)
	var trail Trail
	trail.Edit(dir, []string{"é b.go"})
	trail.Command("make", true)
	trail.Command("TOKEN=abc123 go  test", true)
	trail.Command("ls", false)
	same(t, "no repository", Gather(dir, trail), Facts{Files: []string{"é b.go"}, Failed: "TOKEN=[masked] go test"})
	must(t, exec.Command("git", "init", "-q", "-b", "fix/it", dir).Run())
	must(t, state.Write(filepath.Join(dir, "é b.go"), nil))
	must(t, state.Write(filepath.Join(dir, `a"\.go`), nil))
	trail.Command("TOKEN=abc123 go  test", false)
	same(t, "repository", Gather(dir, trail), Facts{Branch: "fix/it", Files: []string{"é b.go", `a"\.go`}})
}

func TestGatherRunsNothingOfTheRepositorys(t *testing.T) {
	dir := scratch(t)
	prepare := exec.Command("sh", "-ec", `git init -q -b main; echo a > f; git add f; echo b > f; echo 'f filter=x' > .git/info/attributes
		git config filter.x.clean 'touch ran; cat'; git config filter.x.required true; git config core.fsmonitor 'touch ran'`)
	prepare.Dir = dir
	must(t, prepare.Run())
	same(t, "facts", Gather(dir, Trail{}), Facts{Branch: "main", Files: []string{"f"}})
	same(t, "ran", exists(filepath.Join(dir, "ran")), false)
}

func TestWhoLoadsAHandoff(t *testing.T) {
	s := In(scratch(t))
	took := func(what string, want bool) func(*Handoff, error) {
		return func(h *Handoff, err error) { t.Helper(); must(t, err); same(t, what, h != nil, want) }
	}
	other := Caller("other")
	other.PID = os.Getpid()
	_, err := s.Save(Caller("a"), "text")
	must(t, err)
	took("a parallel session", false)(s.Take(other, time.Hour))
	took("a parallel session's /clear", false)(s.TakeOwn(other))
	took("its own /clear", true)(s.TakeOwn(Caller("b")))
	must(t, s.Release("b"))
	took("another folder", false)(In(t.TempDir()).Take(other, time.Hour))
	took("too old", false)(s.Take(other, 0))
	must(t, s.Resume(Caller("a")))
	took("while its session is resumed", false)(s.Take(other, time.Hour))
	must(t, s.Release("a"))
	took("once it has ended", true)(s.Take(other, time.Hour))
	must(t, s.Use("other"))
	must(t, s.Release("other"))
	took("a second time", false)(s.Take(Caller("c"), time.Hour))
}

func TestKilledSessionsHandoffGoesToOneOfTwenty(t *testing.T) {
	s := In(scratch(t))
	dead := exec.Command("true")
	must(t, dead.Run())
	_, err := s.Save(Holder{"a", Caller("").Host, dead.Process.Pid}, "text")
	must(t, err)
	must(t, state.Write(filepath.Join(s.dir(), "cut.json"), []byte(`{"version":1,"da`)))
	var taken atomic.Int32
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			if h, _ := s.Take(Caller(fmt.Sprint(i)), time.Hour); h != nil {
				taken.Add(1)
			}
			_, _ = s.Save(Caller(fmt.Sprint(i)), "mine")
		})
	}
	wg.Wait()
	all, err := s.List()
	same(t, "taken, stored, damage reported", []any{int(taken.Load()), len(all), err != nil}, []any{1, 21, true})
}

func TestSummaryKeepsTheUsersWords(t *testing.T) {
	ours := func(n int) string { return fmt.Sprintf("- [d](sessions/%d.md) `goal`", n) }
	for _, user := range []string{
		"", "no newline", "\ufeff# Mine\r\n\r\ntext\r\n", startMark + "\nno end\n" + ours(-1) + "\n", endMark + "\n" + "see " + startMark + "\n",
		"a\n" + startMark + "\nmine, inside\n" + ours(-1) + " and my remark\n" + endMark + "\nb",
	} {
		summary := user
		for n := range 8 {
			summary = withEntry(summary, ours(n))
		}
		rest := summary
		for line := range strings.Lines(user) {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Errorf("%q is gone from %q", line, summary)
			}
		}
		eol := "\n"
		if strings.Contains(user, "\r") {
			eol = "\r\n"
		}
		if !strings.Contains(summary, strings.Join([]string{ours(7), ours(6), ours(5), ours(4), ours(3), endMark}, eol)) {
			t.Errorf("%q gave %q", user, summary)
		}
	}
}

func TestVault(t *testing.T) {
	home, notes := scratch(t), t.TempDir()
	for _, bad := range []string{filepath.Join(notes, "missing"), "."} {
		if _, err := OpenVault(bad, home); err == nil {
			t.Errorf("%q was taken for a vault", bad)
		}
	}
	open := func(project string) Vault {
		must(t, os.MkdirAll(filepath.Join(home, project), 0o700))
		v, err := OpenVault(notes, filepath.Join(home, project))
		must(t, err)
		return v
	}
	v := open("work/app")
	same(t, "folders", []any{v.dir, open("play/app") == v, open("work/app") == v}, []any{filepath.Join(notes, "app"), false, true})
	prepare := exec.Command("sh", "-ec", "git init -q; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a; git worktree add -q ../topic")
	prepare.Dir = filepath.Join(home, "work/app")
	must(t, prepare.Run())
	same(t, "a work tree's folder", open("work/topic/sub").dir, v.dir)

	const utf16 = "\xff\xfeh\x00\xe9\x00!\x00"
	must(t, state.Write(v.SummaryPath(), []byte(utf16)))
	text, cut, err := v.Summary(3)
	same(t, "summary", []any{text, cut, err}, []any{"hé", true, nil})
	note := Note{Session: "s", Time: time.Now()}
	same(t, "refused", []bool{v.Write(note) != nil, v.Write(note) != nil}, []bool{true, true})
	after, _ := os.ReadFile(v.SummaryPath())
	written, _ := os.ReadDir(filepath.Join(v.dir, "sessions"))
	same(t, "summary and notes", []any{string(after), len(written)}, []any{utf16, 2})
}

func TestFormats(t *testing.T) {
	h, err := record("testdata/format/handoff-v1.json").Load()
	must(t, err)
	same(t, "handoff", h, Handoff{"0b1c", "/src/app", time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), "# Handoff\n", &Holder{"9f8e", "box", 42}, true})
	trails := TrailOf("")
	trails.Path = "testdata/format/trail-v1.json"
	trail, err := trails.Load()
	must(t, err)
	same(t, "trail", trail, Trail{true, true, true, time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), []string{"/src/app/a.go"}, "make", "fix it", "Fixed."})

	notes := scratch(t)
	fixture, err := os.ReadFile("testdata/format/vault-v1.json")
	must(t, err)
	must(t, state.Write(state.Path("vault.json"), fixture))
	v, err := OpenVault(notes, "/no/such/app")
	same(t, "vault", []any{v.dir, err}, []any{filepath.Join(notes, "app-0f3a9c"), nil})
}
