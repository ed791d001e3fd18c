package launcher_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/claude"
)

func TestFirstRequest(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		preset string
		most   int
		tools  []string
	}{
		{"read-edit", 6000, []string{"Bash", "Edit", "Read", "Write"}},
		{"bash", 3500, []string{"Bash"}},
		{"sh", 1800, []string{shTool}},
		{"sh-read", 3000, []string{"Read", shTool}},
		{"restricted", 6500, []string{"Glob", "Grep", "Read"}},
	} {
		t.Run(c.preset, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script())
			needSh(t, s)
			s.Write("~/.claude.json", `{"mcpServers": {"mine": {"command": "`+s.Bin+`", "args": ["mini-sh"]}}}`)
			if r := s.Run("--preset", c.preset, "-p", "hi"); r.Stdout != "done\n" || r.Stderr != "" || len(s.Requests()) != 1 {
				t.Errorf("%d requests, and %+v", len(s.Requests()), r)
			}
			wantTools(t, s.Last(), c.tools...)
			// The request holds the project's path, so leave room for one of 100 bytes.
			if t.Log(s.Last().Size(), "bytes"); s.Last().Size()-len(s.Project)+100 > c.most {
				t.Errorf("want at most %d bytes", c.most)
			}
		})
	}
}

func TestTunedAndFullStartAsStock(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Try(s.Claude, "-p", "hi")
	stock := s.Last().Size()
	t.Log(stock, "bytes")
	for _, flag := range []string{"--full", "--preset=tuned"} {
		if s.Run(flag, "-p", "hi"); s.Last().Size() != stock {
			t.Errorf("%s sends %d bytes, and stock %d", flag, s.Last().Size(), stock)
		}
	}
}

func TestTheUsersFlagsJoinOurs(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("printenv MINE CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS"))
	s.Write("mine.json", `{"env": {"MINE": "hunter2"}, "permissions": {"allow": ["Bash(printenv:*)"]}}`)
	s.Write("~/.config/claudecut/presets/p.yaml", "flags: --append-system-prompt 'From the preset.' --model opus")
	s.Stdin = "piped text"
	s.Run("--preset=p", "--settings", "mine.json", "--append-system-prompt", "From the user.", "--model", "sonnet",
		"--mcp-config", `{"mcpServers": {"mine": {"command": "`+s.Bin+`", "args": ["mini-sh"]}}}`, "-p", "go")
	r := s.Last()
	for _, want := range []string{"hunter2\n1", "Search first", "From the preset.", "From the user.", "piped text"} {
		if !strings.Contains(r.Text(), want) {
			t.Errorf("the model did not see %q", want)
		}
	}
	if !strings.Contains(r.Model, "sonnet") || !slices.Contains(r.ToolNames(), "mcp__mine__sh") {
		t.Errorf("model %s, tools %v", r.Model, r.ToolNames())
	}
}

func TestAPipeIsLeftForClaudeCode(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	needSh(t, s)
	config := `{"mcpServers": {"mine": {"command": "` + s.Bin + `", "args": ["mini-sh"]}}}`
	s.Try("/bin/bash", "-c", `"$0" --preset=sh -p hi --mcp-config <(echo "$1")`, s.Bin, config)
	wantTools(t, s.Last(), "mcp__mine__sh", shTool)
}

func TestOwnPreset(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	server := `{"command": "` + s.Bin + `", "args": ["mini-sh"]}`
	s.Write("~/.claude.json", `{"mcpServers": {"kept": `+server+`, "dropped": `+server+`}}`)
	s.Write(".mcp.json", `{"mcpServers": {"unapproved": `+server+`}}`)
	s.Write("~/.config/claudecut/presets/web.yaml", "extend: bash\ntools: [+WebFetch]\nmcp_servers: [kept, unapproved]\n")
	if r := s.Run("--preset=web", "-p", "hi"); !strings.Contains(r.Stderr, `"unapproved"`) {
		t.Errorf("no word of the server left out: %q", r.Stderr)
	}
	wantTools(t, s.Last(), "Bash", "WebFetch", "mcp__kept__sh")
}

func TestResumeTakesThePresetsPrompt(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Run("--full", "-p", "first")
	stock := len(s.Last().System.String())
	s.Run("--continue", "-p", "second")
	if r := s.Last(); !strings.Contains(r.Text(), "first") || len(r.System.String()) > stock/4 {
		t.Errorf("a system prompt of %d bytes, where stock's is %d", len(r.System.String()), stock)
	}
}

func background(t *testing.T, s *clitest.Session, flag string) *clitest.Terminal {
	t.Helper()
	t.Cleanup(func() {
		stop := s.Command(s.Claude, "daemon", "stop", "--any")
		_ = (&exec.Cmd{Path: stop.Path, Args: stop.Args, Env: stop.Env}).Run()
	})
	return s.Terminal(s.Bin, flag, "--bg", "go")
}

func TestBackgroundSessionCanEdit(t *testing.T) {
	t.Parallel()
	const file = ".claude/worktrees/w/x"
	var s *clitest.Session
	s = clitest.New(t, standin.Steps(2, func(step int, _ *standin.Request) standin.Reply {
		if step == 0 {
			return standin.Use("EnterWorktree", map[string]any{"name": "w"})
		}
		return standin.Use("Write", map[string]any{"file_path": s.Path(file), "content": "text"})
	}))
	makeRepository(s)
	background(t, s, "--permission-mode=acceptEdits").Until("the edit", func() bool { return s.Exists(file) })
}

func TestBackgroundSessionIsCut(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("echo from-sh"))
	needSh(t, s)
	term := background(t, s, "--preset=sh")
	term.Until("the command's result", func() bool {
		return slices.ContainsFunc(s.Requests(), func(r *standin.Request) bool { return len(r.Results()) > 0 })
	})
	for _, r := range s.Requests() {
		if results := r.Results(); len(results) > 0 {
			if wantTools(t, r, shTool); results[0].IsError {
				t.Error(results[0].Content)
			}
		}
	}
}

func TestTerminalSession(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script(standin.Reply{Text: "good day"}))
	term := s.Interactive()
	term.Send("hello")
	term.Wait("good day")
	term.Exit()
	if len(s.Requests()) != 1 {
		t.Errorf("%d requests for one prompt", len(s.Requests()))
	}
	wantTools(t, s.Last(), "Bash", "Edit", "ExitPlanMode", "Read", "Write")
}

func TestClippedOutputCanBeReadBack(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Steps(2, func(step int, r *standin.Request) standin.Reply {
		if step == 0 {
			return standin.Shell(r, "seq 50000")
		}
		return standin.Shell(r, "grep -x 25000 "+regexp.MustCompile(`/\S+\.txt`).FindString(r.Results()[0].Content.String()))
	}))
	needSh(t, s)
	s.Run("--preset=sh", "-p", "go")
	if got := s.Last().Results()[1].Content.String(); strings.TrimSpace(got) != "25000" {
		t.Errorf("read back %q", got)
	}
}

func TestShEndsWhenAsked(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	needSh(t, s)
	s.Run("--preset=sh", "--debug-file=debug", "-p", "hi")
	if log, _ := os.ReadFile(s.Path("debug")); !strings.Contains(string(log), "Sending SIGINT") || strings.Contains(string(log), "SIGKILL") {
		t.Error("Claude Code had to kill the server, or stops it in another way")
	}
}

func TestTwentyLaunchesUnpackOnePlugin(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	var wg sync.WaitGroup
	shown := make([]string, 20)
	for i := range shown {
		cmd := s.Command(s.Bin, "--show")
		wg.Go(func() {
			out, err := cmd.CombinedOutput()
			shown[i] = fmt.Sprint(string(out), err)
		})
	}
	wg.Wait()
	copies, _ := os.ReadDir(s.Path("~/.cache/claudecut/plugin"))
	if len(slices.Compact(shown)) != 1 || len(copies) != 1 {
		t.Fatalf("%d copies, and these plans: %q", len(copies), shown)
	}
	if r := s.Try(s.Claude, "plugin", "validate", s.Path("~/.cache/claudecut/plugin/"+copies[0].Name())); r.Status != 0 {
		t.Error(r.Stdout)
	}
}

func TestUnwritableCacheStillStarts(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("echo fine"))
	s.Write("~/.cache/claudecut", "a file where the folder should be")
	if r := s.Run("--preset=sh", "-p", "go"); !strings.Contains(r.Stderr, "using Bash") || s.Last().Results()[0].Content.String() != "fine" {
		t.Errorf("%+v", r)
	}
}

func TestTablesMatchTheCLI(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	help := s.Try(s.Claude, "--help").Stdout
	if !strings.HasPrefix(s.Try(s.Claude, "--version").Stdout, claude.Tested+" ") {
		t.Skip("another release's grammar is read from its help")
	}
	var ours claude.Grammar
	theirs := claude.ReadHelp(help)
	for flag, arity := range theirs.Flags {
		if got := ours.Arity(ours.Scan([]string{flag})[0].Flag); got != arity {
			t.Errorf("%s has arity %d, not %d", flag, arity, got)
		}
	}
	for _, name := range theirs.Subcommands {
		if !ours.IsSubcommand(name) {
			t.Errorf("%s is a subcommand", name)
		}
	}
	if len(theirs.Flags) < 50 || len(theirs.Subcommands) < 15 {
		t.Errorf("read only %v", theirs)
	}
}

func TestCacheLifetimeFollowsPausesUnlessChosen(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	s.Write("~/.local/state/claudecut/pauses.json", `{"version": 1, "data": {"requests": 1000, "pauses": 200}}`)
	if shown := s.Run("--show").Stdout; !strings.Contains(shown, `"promptCacheTtl":"1h"`) {
		t.Error(shown)
	}
	s.Env = append(s.Env, "FORCE_PROMPT_CACHING_5M=1")
	if shown := s.Run("--show").Stdout; strings.Contains(shown, "promptCacheTtl") {
		t.Error(shown)
	}
}
