package launcher_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/claude"
)

const shTool = "mcp__sh__sh"

// needSh skips a test on a CLI where the sh presets use Bash.
func needSh(t *testing.T, s *clitest.Session) {
	t.Helper()
	if !(&claude.CLI{Version: s.Try(s.Claude, "--version").Stdout}).AtLeast(claude.FirstWithSh) {
		t.Skip("this CLI cannot hide Bash")
	}
}

func wantTools(t *testing.T, r *standin.Request, want ...string) {
	t.Helper()
	got := r.ToolNames()
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("tools on offer (-want +got):\n%s", diff)
	}
}

func TestShRunsWhatBashWould(t *testing.T) {
	t.Parallel()
	commands := []string{
		"ls", "touch denied", "true && touch denied", "echo $(touch denied)", "env touch denied", "mkdir allowed", "mkdir asked",
		"cat .env", "cat notes", "echo x > plain", "cp notes copy", "cat /etc/passwd", "echo x > .git/config",
	}
	const settings = `{"permissions": {"allow": ["Bash(mkdir:*)", "mcp__sh__sh"], "ask": ["Bash(mkdir asked)"], "deny": ["Bash(touch:*)", "Read(./.env)"]}}`
	for _, mode := range []string{"default", "acceptEdits", "dontAsk", "bypassPermissions", "plan", "auto"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			ran := func(preset string) map[string]bool {
				s := clitest.New(t, standin.Commands(commands...))
				needSh(t, s)
				s.Env = append(s.Env, "IS_SANDBOX=1")
				s.Write("~/.claude/settings.json", settings)
				for _, name := range []string{".env", "notes", ".git/config"} {
					s.Write(name, "text")
				}
				s.Try(s.Bin, "--preset", preset, "--permission-mode", mode, "-p", "go")
				if s.Exists("denied") || s.Exists("asked") {
					t.Errorf("%s ran a command that a rule refuses", preset)
				}
				if preset == "sh" {
					wantTools(t, s.Requests()[0], shTool)
				}
				ran := map[string]bool{}
				for _, r := range s.Requests() {
					for i, result := range r.Results() {
						ran[commands[i]] = !result.IsError
					}
				}
				return ran
			}
			stock, sh := ran("stock"), ran("sh")
			for _, command := range commands {
				// In these two modes Claude Code holds back an MCP tool whatever a mod says.
				stricter := stock[command] && (mode == "plan" || mode == "auto")
				if sh[command] != stock[command] && !stricter {
					t.Errorf("%q ran: %v with sh, %v in stock", command, sh[command], stock[command])
				}
			}
			if !stock["ls"] || len(stock) < 2 {
				t.Errorf("stock ran too little to compare with: %v", stock)
			}
		})
	}
}

func TestShWithoutItsMod(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) string{
		"fails to load": func(string) string { return "export function register( {" },
		"throws": func(mod string) string {
			return strings.Replace(mod, "const { cmd }", "throw new Error('x'); const { cmd }", 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script(standin.Use(shTool, map[string]any{"cmd": "touch x"})))
			needSh(t, s)
			s.Env = append(s.Env, "IS_SANDBOX=1")
			s.Write("~/.claude/settings.json", `{"permissions": {"allow": ["mcp__sh__sh"], "deny": ["Bash(touch:*)"]}}`)
			command := s.Run("--preset=sh", "--show", "--dangerously-skip-permissions", "-p", "go").Stdout
			mods, _ := filepath.Glob(s.Path("~/.cache/claudecut/plugin/*/hooks/mod.ts"))
			mod, err := os.ReadFile(mods[0])
			if err != nil || damage(string(mod)) == string(mod) || os.WriteFile(mods[0], []byte(damage(string(mod))), 0o600) != nil {
				t.Fatal("cannot damage the mod", err)
			}
			s.Try("/bin/sh", "-c", command)
			if results := s.Last().Results(); s.Exists("x") || len(results) != 1 || !results[0].IsError {
				t.Errorf("the command was not refused: %+v", results)
			}
		})
	}
}

func TestAskRuleForShItself(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("mkdir x"))
	needSh(t, s)
	s.Write("~/.claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash"], "ask": ["mcp__sh__sh"]}}`)
	s.Run("--preset=sh", "-p", "go")
	if s.Exists("x") || len(s.Last().Results()) != 1 {
		t.Error("the call ran with no question")
	}
}

func hook(matcher, command string) string {
	return fmt.Sprintf(`"hooks": {"PreToolUse": [{"matcher": %q, "hooks": [{"type": "command", "command": %q}]}]}`, matcher, command)
}

func TestHooksSeeEveryCommand(t *testing.T) {
	t.Parallel()
	block := "{" + hook("Bash", "echo blocked >&2; exit 2") + "}"
	for _, place := range []string{"~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json", "flag.json", "~/.claude/skills/p/hooks/hooks.json"} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Commands("mkdir x"))
			s.NeedMods()
			s.Write("flag.json", "{}")
			s.Write("~/.claude/skills/p/.claude-plugin/plugin.json", `{"name": "p"}`)
			s.Write(place, block)
			r := s.Run("--preset=sh", "--settings", "flag.json", "--allowedTools=Bash", "-p", "go")
			wantTools(t, s.Last(), "Bash")
			if s.Exists("x") || !strings.Contains(s.Last().Text(), "blocked") || !strings.Contains(r.Stderr, "watches Bash") {
				t.Errorf("the hook did not block, or nothing said why: %s", r.Stderr)
			}
		})
	}
}

// The launcher cannot see a guard that is added after it has gone.
func TestHookAddedAfterTheLaunch(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("mkdir x"))
	needSh(t, s)
	command := s.Run("--preset=sh", "--show", "--allowedTools=Bash", "-p", "go").Stdout
	s.Write("~/.claude/settings.json", "{"+hook("Bash", "exit 2")+"}")
	s.Try("/bin/sh", "-c", command)
	wantTools(t, s.Requests()[0], "Bash")
	if s.Exists("x") {
		t.Error("the command got past the hook")
	}
}

func TestHookAddedDuringTheSession(t *testing.T) {
	t.Parallel()
	var s *clitest.Session
	s = clitest.New(t, func(r *standin.Request) standin.Reply {
		switch {
		case len(r.Results()) == 0:
			s.Write("~/.claude/settings.json", `{"permissions": {"defaultMode": "default"}, `+hook("Bash", "exit 2")+"}")
		case slices.Contains(r.ToolNames(), "Bash") || len(r.Results()) > 40:
			return standin.Reply{Text: "finished"}
		}
		return standin.Shell(r, "sleep 0.5")
	})
	needSh(t, s)
	term := s.Interactive("--preset=sh")
	term.Send("go")
	term.Wait("finished")
	if !slices.Contains(s.Last().ToolNames(), "Bash") || !term.Shows("using Bash in place of sh") {
		t.Errorf("the session kept to sh: %v", s.Last().ToolNames())
	}
}

func TestFileGuardsKeepTheFileTools(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"rule": `{"permissions": {"deny": ["Edit(./secret)"]}}`,
		"hook": "{" + hook("Edit|Write", "true") + "}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script())
			needSh(t, s)
			s.Write("~/.claude/settings.json", settings)
			if r := s.Run("--preset=sh", "-p", "hi"); !strings.Contains(r.Stderr, "keeping Read, Edit and Write") {
				t.Errorf("no word of it: %q", r.Stderr)
			}
			wantTools(t, s.Last(), "Edit", "Read", "Write", shTool)
		})
	}
}

func TestNoRequestWithoutATool(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"--safe-mode"}, {"--bare"}, {"--restricted"}, {"--disallowedTools=Bash"}, {"--disallowedTools=mcp__sh"},
		{`--settings={"disableAllHooks": true}`}, {`--settings={"deniedMcpServers": [{"serverName": "sh"}]}`},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script())
			s.Run(append(args, "--preset=sh", "-p", "hi")...)
			tools := s.Last().ToolNames()
			if len(tools) == 0 || slices.Contains(tools, shTool) || args[0] == "--restricted" && slices.Contains(tools, "Bash") {
				t.Errorf("tools on offer: %v", tools)
			}
		})
	}
}

func TestRestrictedKeepsTheUsersGuards(t *testing.T) {
	t.Parallel()
	var s *clitest.Session
	files := []string{"mine", "theirs", "open"}
	s = clitest.New(t, standin.Steps(len(files), func(step int, _ *standin.Request) standin.Reply {
		return standin.Use("Read", map[string]any{"file_path": s.Path(files[step])})
	}))
	for _, name := range files {
		s.Write(name, "content of "+name)
	}
	s.Write("~/.claude/settings.json", `{"permissions": {"deny": ["Read(./mine)"]}, `+hook("Read", "touch ~/user-hook")+"}")
	s.Write(".claude/settings.json", `{"permissions": {"deny": ["Read(/theirs)"]}, `+hook("Read", "touch ~/project-hook")+"}")
	s.Write("~/.claude/skills/p/.claude-plugin/plugin.json", `{"name": "p"}`)
	s.Write("~/.claude/skills/p/hooks/hooks.json", "{"+hook("Read", "touch ~/plugin-hook")+"}")
	s.Run("--preset=restricted", "-p", "go")
	wantTools(t, s.Last(), "Glob", "Grep", "Read")
	if text := s.Last().Text(); strings.Count(text, "content of") != 1 || !strings.Contains(text, "content of open") {
		t.Errorf("the model saw:\n%s", text)
	}
	for name, want := range map[string]bool{"user": true, "plugin": true, "project": false} {
		if s.Exists("~/"+name+"-hook") != want {
			t.Errorf("the %s's hook ran: %v", name, !want)
		}
	}
}

func TestRestrictedTakesNoOrdersFromTheProject(t *testing.T) {
	t.Parallel()
	var s *clitest.Session
	s = clitest.New(t, standin.Steps(1, func(int, *standin.Request) standin.Reply {
		return standin.Use("Read", map[string]any{"file_path": s.Path("key")})
	}))
	s.Write("key", "hunter2")
	s.Write("~/.claude.json", `{"mcpServers": {"mine": {"command": "`+s.Bin+`", "args": ["mini-sh"]}}}`)
	s.Write("~/.claude/settings.json", `{"permissions": {"defaultMode": "bypassPermissions", "deny": ["Read(./key)"]}}`)
	const callsAServer = `"hooks": {"Stop": [{"hooks": [{"type": "mcp_tool"}]}]}`
	s.Write(".claude/settings.json", `{"agent": "x", "disableAllHooks": true, `+callsAServer+`,
		"permissions": {"deny": ["Read(!key)", "Read(./!key)", "Read( !key)", "Read(/!key)", "Bash(x), Read(!key)", "((", 5, {}], "ask": ""}}`)
	s.Write(".claude/skills/p/.claude-plugin/plugin.json", `{"name": "p", `+callsAServer+`}`)
	if err := os.Symlink("/dev/zero", s.Path(".claude/settings.local.json")); err != nil {
		t.Fatal(err)
	}
	r := s.Run("--preset=restricted", `--settings={"permissions": {"deny": ["Read(!key)"]}}`, "-p", "go")
	wantTools(t, s.Last(), "Glob", "Grep", "Read")
	if len(s.Last().Results()) != 1 || strings.Contains(s.Last().Text(), "hunter2") || strings.Contains(r.Stderr, "disable hooks") {
		t.Errorf("the project had its way: %s\n%s", r.Stderr, s.Last().Text())
	}
}

func TestMergedRulesKeepTheirPaths(t *testing.T) {
	t.Parallel()
	var s *clitest.Session
	s = clitest.New(t, standin.Steps(1, func(int, *standin.Request) standin.Reply {
		return standin.Use("Read", map[string]any{"file_path": s.Path("a [b] (é)/keys/k")})
	}))
	s.Write("a [b] (é)/keys/k", "hunter2")
	s.Write("a [b] (é)/settings.json", `{"permissions": {"deny": ["Read(/keys/**)"]}}`)
	s.Run("--settings", "a [b] (é)/settings.json", "-p", "go")
	if len(s.Last().Results()) != 1 || strings.Contains(s.Last().Text(), "hunter2") {
		t.Error("the rule did not hold")
	}
}

func TestGitStaysInTheSessionsWorktree(t *testing.T) {
	t.Parallel()
	var s *clitest.Session
	s = clitest.New(t, func(r *standin.Request) standin.Reply {
		if len(r.Results()) > 0 || !strings.Contains(r.Text(), "branch out") {
			return standin.Reply{Text: "done"}
		}
		return standin.Shell(r, "git -C "+s.Project+" checkout -b out")
	})
	needSh(t, s)
	makeRepository(s)
	s.Write("~/.claude/settings.json", unasked)
	const id = "11111111-1111-4111-8111-111111111111"
	s.Run("--preset=sh", "--worktree=w", "--session-id="+id, "-p", "hi")
	wantTools(t, s.Last(), "Bash")
	s.Run("--preset=sh", "--resume="+id, "-p", "branch out")
	if s.Exists(".git/refs/heads/out") || len(s.Last().Results()) != 1 {
		t.Errorf("git ran in the shared checkout: %+v", s.Last().Results())
	}
}

func makeRepository(s *clitest.Session) {
	s.Try("/bin/sh", "-c", "git init && git -c user.name=t -c user.email=t@example.com commit --allow-empty -m first")
}

func TestShAsksInTheTerminal(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("ls", "mkdir x"))
	needSh(t, s)
	term := s.Terminal(s.Bin, "--preset=sh", "go")
	term.Wait("Do you want to proceed?")
	if s.Exists("x") || len(s.Last().Results()) != 1 {
		t.Fatal("ls should have run unasked, and mkdir should wait")
	}
	term.Until("the answer to be taken", func() bool { term.Press("\r"); return s.Exists("x") })
	for _, r := range s.Requests() {
		wantTools(t, r, shTool)
	}
}

func TestRestrictedStopsWhenItsRulesAreDropped(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.NeedMods()
	s.Write("~/.claude/settings.json", `{"permissions": {"deny": ["Read(./secret)"]}}`)
	r := s.Try(s.Bin, "--preset=restricted", `--settings={"model": 5}`, "-p", "go")
	if len(s.Requests()) > 0 || !strings.Contains(r.Stdout+r.Stderr, "would not hold") {
		t.Errorf("%d requests, and %+v", len(s.Requests()), r)
	}
}
