package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/state"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome makes a home that holds files, and points this process at it.
func newHome(t testing.TB, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	for name, data := range files {
		check(t, state.Write(filepath.Join(home, name), []byte(data)))
	}
	return home
}

func snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all[strings.TrimPrefix(path, dir)] = entry.Type().String() + string(data)
		return err
	}))
	return all
}

func apply(t testing.TB, plan func() (*Plan, error)) {
	t.Helper()
	p, err := plan()
	check(t, err)
	check(t, p.Apply())
}

func installAll() (*Plan, error) {
	return Install(Options{Hooks: true, StatusLine: true, MCP: true, Rules: true, Force: true})
}

func uninstallAll() (*Plan, error) { return Uninstall(false, false) }

func faulty() bool { return slices.ContainsFunc(Check(), func(h Health) bool { return h.Err != nil }) }

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, settings := range []string{"", " \n", "{}", "{\n}\n", "\ufeff{\r\n\t\"a\": 1\r\n}", `{"statusLine":null}`, "\xff\xfe{\x00}\x00"} {
		for _, rules := range []string{"", "no newline", "a\r\nb\r\n\r\n"} {
			newHome(t, map[string]string{".claude/settings.json": settings, ".claude/CLAUDE.md": rules})
			want := snapshot(t, configDir())
			apply(t, installAll)
			if again, err := installAll(); err != nil || !again.Empty() || faulty() {
				t.Errorf("%q, %q: a second setup gave %v, %v", settings, rules, again, err)
			}
			apply(t, uninstallAll)
			if diff := cmp.Diff(want, snapshot(t, configDir())); diff != "" {
				t.Errorf("%q, %q: %s", settings, rules, diff)
			}
		}
	}
}

// cutShort runs the first n steps of a plan, and reports whether any were left.
func cutShort(t *testing.T, plan func() (*Plan, error), n int) bool {
	t.Helper()
	p, err := plan()
	check(t, err)
	if n >= len(p.steps) {
		return false
	}
	p.steps = p.steps[:n]
	check(t, p.Apply())
	return true
}

func TestAKillAfterAnyStepLosesNothing(t *testing.T) {
	files := map[string]string{".claude/settings.json": `{"statusLine": {"command": "mine"}}`, ".claude/CLAUDE.md": "mine"}
	for _, c := range []struct{ before, killed, after []func() (*Plan, error) }{
		{nil, list(installAll), list(uninstallAll)},
		{nil, list(installAll), list(installAll, uninstallAll)},
		{list(installAll), list(uninstallAll), list(uninstallAll)},
		{list(installAll), list(uninstallAll), list(installAll, uninstallAll)},
	} {
		for n := 1; ; n++ {
			newHome(t, files)
			want := snapshot(t, configDir())
			for _, plan := range c.before {
				apply(t, plan)
			}
			if !cutShort(t, c.killed[0], n) {
				break
			}
			if !faulty() {
				t.Errorf("no fault after %d steps", n)
			}
			for _, plan := range c.after {
				apply(t, plan)
			}
			if diff := cmp.Diff(want, snapshot(t, configDir())); diff != "" || faulty() {
				t.Errorf("after %d steps: %s", n, diff)
			}
		}
	}
}

func list[T any](items ...T) []T { return items }

func TestAKilledLinkIsFinished(t *testing.T) {
	var want map[string]string
	for n := 0; ; n++ {
		home := newHome(t, map[string]string{".claude/CLAUDE.md": "mine", ".claude/agents/a.md": "a", "dot/agents/b.md": "b"})
		link := func() (*Plan, error) { return Link(filepath.Join(home, "dot")) }
		if !cutShort(t, link, n) {
			break
		}
		apply(t, link)
		got := snapshot(t, filepath.Join(home, "dot"))
		if want == nil {
			want = got
		}
		if diff := cmp.Diff(want, got); diff != "" || len(got) != 5 || !exists(configPath("agents/b.md")) {
			t.Errorf("after %d steps: %v", n, got)
		}
	}
}

func TestAnEditDuringTheQuestionIsKept(t *testing.T) {
	newHome(t, map[string]string{".claude/settings.json": `{}`})
	p, err := installAll()
	check(t, err)
	check(t, os.WriteFile(configPath(settingsFile), []byte(`{"a":1}`), 0o600))
	if err := p.Apply(); err == nil || !strings.Contains(err.Error(), "has just changed") || exists(plugin.InstalledDir()) {
		t.Errorf("got %v", err)
	}
}

func TestASecondSetupAtOnceKeepsTheRecord(t *testing.T) {
	newHome(t, map[string]string{".claude/settings.json": `{}`})
	late, err := Install(Options{})
	check(t, err)
	apply(t, installAll)
	if err := late.Apply(); err == nil || !strings.Contains(err.Error(), "has just changed") {
		t.Errorf("got %v", err)
	}
}

func TestStoredFormatsOpen(t *testing.T) {
	newHome(t, nil)
	for fixture, path := range map[string]string{"setup": installRecord().Path, "skills": syncedRecord().Path, "copy": installPath("plugin/copy.json")} {
		data, err := os.ReadFile("testdata/format/" + fixture + "-v1.json")
		check(t, err)
		check(t, state.Write(path, data))
	}
	in, err := installRecord().Load()
	if err != nil || in.Stage != installed || !in.Options.StatusLine || string(in.Originals[settingsFile].Before) != "{}\n" || len(in.Folders) != 1 {
		t.Errorf("setup: %+v, %v", in, err)
	}
	s, err := syncedRecord().Load()
	if err != nil || len(s.Commits["https://example.com/skills.git v1.0"]) != 40 || len(s.Made["plan"]) != 1 {
		t.Errorf("skills: %+v, %v", s, err)
	}
	c, err := plugin.ReadCopy(installPath("plugin"))
	if err != nil || c.Binary != "/usr/bin/claudecut" || !c.Hooks || c.Keys["run"] == "" {
		t.Errorf("copy: %+v, %v", c, err)
	}
}

func BenchmarkInstall(b *testing.B) {
	for name, rules := range map[string]int{"small": 10, "large": 20_000} {
		b.Run(name, func(b *testing.B) {
			newHome(b, map[string]string{".claude/settings.json": "{\"permissions\": {\"allow\": [\n" + strings.Repeat("  \"Bash(npm run test:*)\",\n", rules) + "\"Read\"]}}"})
			for b.Loop() {
				apply(b, installAll)
				apply(b, uninstallAll)
			}
		})
	}
}

func TestSetupMakesNoFileThatUninstallCannotRead(t *testing.T) {
	newHome(t, map[string]string{".claude/CLAUDE.md": strings.Repeat("x", claude.MaxDocument-10)})
	if _, err := installAll(); err == nil || !strings.Contains(err.Error(), "would be larger") {
		t.Error(err)
	}
}

func TestTheDiffSumsUpAHugeLine(t *testing.T) {
	newHome(t, map[string]string{".claude/settings.json": `{"a":"` + strings.Repeat("x", 99_992) + `"}`})
	plan, err := installAll()
	if check(t, err); !strings.Contains(plan.String(), "\n-(a line of 100,000 bytes)\n") {
		t.Error(plan)
	}
}
