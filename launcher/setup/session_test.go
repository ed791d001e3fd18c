package setup_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func setting(t *testing.T, s *clitest.Session, path string) string {
	t.Helper()
	return gjson.Get(read(t, s.Path("~/.claude/settings.json")), path).Str
}

func plain(t *testing.T, s *clitest.Session) {
	t.Helper()
	if r := s.Try(s.Claude, "-p", "hi"); r.Status != 0 || r.Stdout != "done\n" || r.Stderr != "" {
		t.Fatalf("plain claude gave %+v", r)
	}
}

func TestSetupLoadsThePluginOnce(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	plain(t, s)
	stock := s.Last()
	s.Run("setup", "--yes")
	plain(t, s)
	if got := s.Last(); !slices.Equal(got.ToolNames(), stock.ToolNames()) || got.System.String() != stock.System.String() {
		t.Errorf("setup changed the tools or the prompt: %v", got.ToolNames())
	}

	// The installed copy now calls a script that counts its events.
	mod := "~/.claude/skills/claudecut/hooks/mod.ts"
	s.Write("count", "#!/bin/sh\necho >> "+s.Path("calls")+"\n")
	s.Write(mod, strings.Replace(read(t, s.Path(mod)), s.Bin, s.Path("count"), 1))
	s.Run("-p", "hi")
	s.Run("--full", "-p", "hi")
	if s.Exists("calls") || s.Last().Size() != stock.Size() {
		t.Errorf("the installed copy ran under the launcher; --full sent %d bytes, stock %d", s.Last().Size(), stock.Size())
	}
	if plain(t, s); !s.Exists("calls") {
		t.Error("plain claude did not load the plugin")
	}
}

func TestSetupOutlivesTheBinary(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	first, second := s.Path("~/it's my/bïn/claudecut"), s.Path("~/new/claudecut")
	must(t, os.MkdirAll(filepath.Dir(first), 0o700))
	must(t, os.MkdirAll(filepath.Dir(second), 0o700))
	s.Try("cp", s.Bin, first)
	s.Try(first, "setup", "--yes")
	statusLine := func(works bool) {
		t.Helper()
		s.Stdin = `{"model":{"display_name":"Opus"}}`
		if r := s.Try("sh", "-c", setting(t, s, "statusLine.command")); r.Status != 0 || r.Stderr != "" || (r.Stdout != "") != works {
			t.Fatalf("the status line gave %+v", r)
		}
	}
	statusLine(true)
	settings := read(t, s.Path("~/.claude/settings.json"))

	// An older version wrote other files.
	copied := "~/.claude/skills/claudecut/"
	s.Write(copied+"skills/old/SKILL.md", "old")
	s.Write(copied+"copy.json", strings.Replace(read(t, s.Path(copied+"copy.json")), `"keys":{`, `"keys":{"skills/old/SKILL.md":"0",`, 1))
	if plain(t, s); s.Exists(copied + "skills/old/SKILL.md") {
		t.Error("a session did not refresh the copy")
	}

	// Once a session has found the moved binary on PATH, it is found without.
	must(t, os.Rename(first, second))
	s.Env = append(s.Env, "PATH="+filepath.Dir(second)+":/usr/bin:/bin")
	statusLine(true)
	plain(t, s)
	s.Env = append(s.Env, "PATH=/usr/bin:/bin")
	statusLine(true)
	if read(t, s.Path("~/.claude/settings.json")) != settings {
		t.Error("following the binary changed the user's settings")
	}

	for _, gone := range []string{second, s.Path("~/.cache"), s.Path("~/.local")} {
		must(t, os.RemoveAll(gone))
		statusLine(false)
		plain(t, s)
	}
}

func TestPinPutsTheDefaultBack(t *testing.T) {
	t.Parallel()
	for pick, want := range map[string]string{"haiku": "haiku", "default": "opus"} {
		t.Run(pick, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script())
			s.NeedMods()
			s.Config("pin_model: sonnet\n")
			// A busy machine can miss the usual 1.5 s.
			s.Env = append(s.Env, "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS=30000")
			s.Write("~/.claude/settings.json", `{"model": "sonnet"}`)
			term := s.Interactive("--permission-mode=default")
			term.Send("/model " + pick)
			term.Wait("Set model to")
			term.Until("the pin", func() bool { return setting(t, s, "model") == "sonnet" })
			// Claude Code takes a moment to notice that the file has changed.
			time.Sleep(3 * time.Second)
			term.Send("hello")
			term.Wait("done")
			if !strings.Contains(s.Last().Model, want) {
				t.Errorf("the session used %s", s.Last().Model)
			}
			s.Write("~/.claude/settings.json", `{ "model" : "haiku" }`)
			term.Exit()
			if got := read(t, s.Path("~/.claude/settings.json")); got != `{ "model" : "sonnet" }` {
				t.Errorf("after the exit: %s", got)
			}
		})
	}
}

func TestSetupRegistersTheServer(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Run("setup", "--yes", "--mcp")
	if out := s.Try(s.Claude, "mcp", "list").Stdout; !strings.Contains(out, "claudecut") || !strings.Contains(out, "Connected") {
		t.Errorf("claude mcp list:\n%s", out)
	}
}
