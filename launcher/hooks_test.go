package launcher_test

import (
	"slices"
	"strings"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

const (
	unasked     = `{"permissions": {"defaultMode": "default", "allow": ["Bash", "Agent"]}}`
	frontHook   = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{type: command, command: 'echo blocked >&2; exit 2'}]\n"
	marketplace = `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./p"%}]}`
)

func install(t *testing.T, s *clitest.Session, entry string) {
	t.Helper()
	s.Write("~/m/.claude-plugin/marketplace.json", strings.Replace(marketplace, "%", entry, 1))
	s.Write("~/m/p/README", "text")
	for _, args := range [][]string{{"plugin", "marketplace", "add", s.Path("~/m")}, {"plugin", "install", "p@m"}} {
		if r := s.Try(s.Claude, args...); r.Status != 0 {
			t.Fatal(r)
		}
	}
}

func TestHooksOfPluginsAndSkills(t *testing.T) {
	t.Parallel()
	block := hook("Bash", "echo blocked >&2; exit 2")
	for name, prepare := range map[string]func(*testing.T, *clitest.Session) []string{
		"in a marketplace's entry": func(t *testing.T, s *clitest.Session) []string {
			install(t, s, `, "strict": false, `+block)
			return []string{"go"}
		},
		"added to a local marketplace": func(t *testing.T, s *clitest.Session) []string {
			install(t, s, "")
			s.Write("~/m/p/hooks/hooks.json", "{"+block+"}")
			return []string{"go"}
		},
		"enabled by an added folder": func(t *testing.T, s *clitest.Session) []string {
			s.Write("~/m/p/hooks/hooks.json", "{"+block+"}")
			install(t, s, "")
			s.Write("~/.claude/settings.json", unasked)
			s.Write("~/other/.claude/settings.json", `{"enabledPlugins": {"p@m": true}}`)
			return []string{"go", "--add-dir", s.Path("~/other")}
		},
		"in a plugin's skill": func(_ *testing.T, s *clitest.Session) []string {
			s.Write("p/.claude-plugin/plugin.json", `{"name": "p"}`)
			s.Write("p/skills/s/SKILL.md", "---\nname: s\n"+frontHook+"---\ngo")
			return []string{"/p:s", "--plugin-dir=p"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Commands("mkdir x"))
			needSh(t, s)
			s.Write("~/.claude/settings.json", unasked)
			s.Run(append([]string{"--preset=sh", "-p"}, prepare(t, s)...)...)
			wantTools(t, s.Requests()[0], "Bash")
			if results := s.Last().Results(); s.Exists("x") || !strings.Contains(results[0].Content.String(), "blocked") {
				t.Errorf("the hook did not block: %+v", results)
			}
		})
	}
}

func TestHooksOnOtherThingsLeaveSh(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands("mkdir x"))
	needSh(t, s)
	s.Write("~/.claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash(mkdir:*)"]},
		"enabledPlugins": {"old@gone": true}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	s.Write("~/.claude/skills/s/SKILL.md", "---\nname: s\n"+strings.Replace(frontHook, "Bash", "WebFetch", 1)+"---\ngo")
	s.Write("~/m/p/hooks/hooks.json", "{"+hook("WebFetch", "true")+"}")
	install(t, s, "")
	if r := s.Run("--preset=sh", "-p", "/s"); !s.Exists("x") || r.Stderr != "" {
		t.Errorf("%+v", r)
	}
	wantTools(t, s.Last(), shTool)
}

func TestEditHooksAreFoundWhereClaudeCodeFindsThem(t *testing.T) {
	t.Parallel()
	for name, files := range map[string]map[string]string{
		"a repeated key": {"~/.claude/settings.json": `{"hooks": {}, ` + hook("Edit", "true") + "}"},
		"a skill":        {".claude/skills/s/SKILL.md": "---\n" + strings.Replace(frontHook, "Bash", "Write", 1) + "---\n"},
		"a worktree's main checkout": {
			".git": "gitdir: ../main/.git/worktrees/w\n", "../main/.claude/settings.local.json": "{" + hook("Edit", "true") + "}",
		},
	} {
		s := clitest.New(t, nil)
		for path, content := range files {
			s.Write(path, content)
		}
		if r := s.Run("--preset=bash", "--show"); !strings.Contains(r.Stdout, "--tools=Bash,Read,Edit,Write") {
			t.Errorf("%s: %s", name, r.Stdout)
		}
	}
}

func TestASubagentKeepsItsOwnGuards(t *testing.T) {
	t.Parallel()
	for name, front := range map[string]string{"hook": frontHook, "no Bash": "disallowedTools: Bash\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inAgent := func(r *standin.Request) bool { return strings.Contains(r.System.String(), "You are the helper") }
			s := clitest.New(t, func(r *standin.Request) standin.Reply {
				switch step := len(r.Results()); {
				case inAgent(r) && step == 0:
					return standin.Use(shTool, map[string]any{"cmd": "mkdir x"})
				case inAgent(r) && step == 1:
					return standin.Use("Bash", map[string]any{"command": "mkdir x"})
				case step == 0:
					return standin.Use("Agent", map[string]any{"description": "d", "prompt": "go", "subagent_type": "a", "run_in_background": false})
				}
				return standin.Reply{Text: "done"}
			})
			needSh(t, s)
			s.Write("~/.claude/settings.json", unasked)
			s.Write("~/.claude/agents/a.md", "---\nname: a\ndescription: d\n"+front+"---\nYou are the helper.")
			s.Write("~/.config/claudecut/presets/p.yaml", "extend: sh\ntools: [+Agent]\n")
			s.Run("--preset=p", "-p", "go")
			i := slices.IndexFunc(s.Requests(), inAgent)
			if i < 0 || s.Exists("x") {
				t.Fatal("the subagent did not start, or its command ran")
			}
			if tools := s.Requests()[i].ToolNames(); slices.Contains(tools, shTool) || slices.Contains(tools, "Bash") != (name == "hook") {
				t.Errorf("the subagent was offered %v", tools)
			}
			wantTools(t, s.Last(), "Agent", shTool)
		})
	}
}

func TestBashTakesOverFromADeadServer(t *testing.T) {
	t.Parallel()
	// With a broken config the server cannot start again.
	s := clitest.New(t, standin.Commands("echo [ > ~/.config/claudecut/config.yaml; kill -9 $PPID", "true", "mkdir x"))
	needSh(t, s)
	s.Config("")
	s.Env = append(s.Env, "IS_SANDBOX=1")
	if s.Run("--preset=sh", "--dangerously-skip-permissions", "-p", "go"); !s.Exists("x") {
		t.Errorf("the session was left with no shell: %+v", s.Last().Results())
	}
}
