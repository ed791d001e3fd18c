package bench_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"claudecut/bench"
	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

// tree describes every file under dir, but for the cache.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".cache" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func decode[T any](t *testing.T, r clitest.Result) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), &v); err != nil {
		t.Fatalf("%v in %+v", err, r)
	}
	return v
}

func hook(event, command string) string {
	return fmt.Sprintf(`%q:[{"hooks":[{"type":"command","command":%q}]}]`, event, command)
}

func TestContextNamesEachBlock(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	text := func(tokens int) string { return strings.Repeat("abc ", tokens) }
	s.Write("CLAUDE.md", "# Environment\n"+text(3000))
	s.Write("~/.claude/CLAUDE.md", "@more.md\n"+text(2000))
	s.Write("~/.claude/more.md", text(500))
	s.Write("~/.claude/projects/"+strings.ReplaceAll(s.Project, "/", "-")+"/memory/MEMORY.md", text(700))
	s.Write("~/.claude/settings.json", `{"hooks":{`+hook("SessionStart", "echo Notes; echo '# Environment'; echo "+text(1000))+","+hook("Stop", "touch ~/stopped")+","+hook("SessionEnd", "touch ~/ended")+"}}")
	s.Write("~/market/.claude-plugin/marketplace.json", `{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./p"}]}`)
	s.Write("~/market/p/.claude-plugin/plugin.json", `{"name":"p","version":"1.0.0"}`)
	s.Write("~/market/p/hooks/hooks.json", `{"hooks":{`+hook("UserPromptSubmit", "cat ~/said")+"}}")
	s.Write("~/said", `{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"Hi\nToday's date is Monday\n`+text(400)+`"}}`)
	s.Write(".claude/settings.json", `{"outputStyle":"mine"}`)
	s.Write("~/.claude/output-styles/mine.md", "---\nname: mine\n---\n"+text(600))
	tools := mcp.NewServer(&mcp.Implementation{Name: "own"}, &mcp.ServerOptions{Instructions: "## Rules\n" + text(300)})
	tools.AddTool(&mcp.Tool{Name: "query", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	own := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		if r.Header.Get("X-Key") != "" {
			t.Error("a server was sent its key")
		}
		return tools
	}, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(own.Close)
	for _, args := range [][]string{
		{"plugin", "marketplace", "add", s.Path("~/market")}, {"plugin", "install", "p@m"},
		{"mcp", "add", "--scope=user", "--transport=http", "my__own", own.URL},
		{"mcp", "add", "--transport=http", "keyed", own.URL + "/keyed", "--header=X-Key: made-up"},
		{"mcp", "add", "broken", "--", "false"},
	} {
		if r := s.Try(s.Claude, args...); r.Status != 0 {
			t.Fatalf("%q: %+v", args, r)
		}
	}
	before := tree(t, filepath.Dir(s.Home))
	report := decode[bench.Context](t, s.Run("context", "--json"))
	if diff := cmp.Diff(before, tree(t, filepath.Dir(s.Home))); diff != "" || len(s.Requests()) > 0 {
		t.Errorf("left a trace, or sent %d requests to the user's API:\n%s", len(s.Requests()), diff)
	}
	blocks, sum := map[string]bench.ContextTokens{}, 0
	for _, b := range report.Blocks {
		blocks[strings.TrimPrefix(b.Name, "~/.claude/projects/"+strings.ReplaceAll(s.Project, "/", "-"))], sum = b.ContextTokens, sum+b.Stock
	}
	for name, want := range map[string]int{
		"CLAUDE.md": 3000, "~/.claude/CLAUDE.md": 2000, "~/.claude/more.md": 500, "/memory/MEMORY.md": 700,
		"SessionStart hook output": 1000, "UserPromptSubmit hook output": 400, "MCP server my__own": 300, "output style": 600,
	} {
		if got := blocks[name].Stock; got < want || got > want+70 {
			t.Errorf("%s has %d tokens, want about %d", name, got, want)
		}
	}
	for _, name := range []string{"tool Skill", "skill listing", "agent listing", "MCP server my__own"} {
		if got := blocks[name]; got.Stock == 0 || got.Preset != 0 {
			t.Errorf("%s: %+v, want it under stock alone", name, got)
		}
	}
	if _, stray := blocks["MCP server my"]; stray {
		t.Error("a server's tools went to another name")
	}
	if report.Blocks[0].Name != "CLAUDE.md" || blocks["CLAUDE.md"].Preset < 3000 || sum != report.Total.Stock || !slices.Equal(report.Unreached, []string{"broken", "keyed"}) {
		t.Errorf("unreached: %q\n%s", report.Unreached, &report)
	}
}

func TestContextKeepsCredentialsAtHome(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	gateway := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	t.Cleanup(gateway.Close)
	for name, variables := range map[string][]string{
		"gateway": {"ANTHROPIC_BASE_URL=" + gateway.URL, "ANTHROPIC_AUTH_TOKEN=made-up", "ANTHROPIC_CUSTOM_HEADERS=X-Key: made-up"},
		"bedrock": {"CLAUDE_CODE_USE_BEDROCK=1", "CLAUDE_CODE_SKIP_BEDROCK_AUTH=1", "AWS_REGION=us-east-1", "ANTHROPIC_BEDROCK_BASE_URL=" + gateway.URL},
		"vertex":  {"CLAUDE_CODE_USE_VERTEX=1", "CLAUDE_CODE_SKIP_VERTEX_AUTH=1", "ANTHROPIC_VERTEX_PROJECT_ID=p", "ANTHROPIC_VERTEX_BASE_URL=" + gateway.URL},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Script())
			env := map[string]string{}
			for _, variable := range variables {
				name, value, _ := strings.Cut(variable, "=")
				env[name] = value
			}
			// Everywhere at once: any one that got through would show.
			s.Env = append(s.Env, variables...)
			settings, _ := json.Marshal(map[string]any{"env": env, "apiKeyHelper": "touch ~/asked; echo made-up"})
			for _, file := range []string{"~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"} {
				s.Write(file, string(settings))
			}
			preset, _ := json.Marshal(map[string]any{"env": env})
			s.Write("~/.config/claudecut/presets/mine.yaml", string(preset))
			report := decode[bench.Context](t, s.Run("context", "--json", "--preset=mine"))
			if report.Total.Preset == 0 || reached.Load() > 0 || s.Exists("~/asked") {
				t.Errorf("%+v; %d requests at the gateway; key helper run: %t", report.Total, reached.Load(), s.Exists("~/asked"))
			}
		})
	}
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("pgrep"); err != nil {
		t.Skip("no pgrep")
	}
	for _, line := range []string{"context", "bench --live -y --tasks=hello"} {
		s := clitest.New(t, standin.Script())
		s.Write("~/.claude/settings.json", `{"hooks":{`+hook("SessionStart", "echo $$ >> ~/hooks; kill -INT $(cat ~/pid); exec sleep 60")+"}}")
		r := s.Try("/bin/sh", "-c", `echo $$ > ~/pid; exec "$0" `+line, s.Bin)
		if r.Status != 130 || !strings.HasSuffix(r.Stderr, "claudecut: interrupted\n") {
			t.Errorf("%s: %+v", line, r)
		}
		if left, _ := filepath.Glob(filepath.Join(s.Home, "../tmp/*/*")); len(left) > 0 {
			t.Errorf("%s left %q", line, left)
		}
		pids, _ := os.ReadFile(s.Path("~/hooks"))
		if running, _ := exec.Command("ps", "-o", "stat=", "-p", strings.Join(strings.Fields(string(pids)), ",")).Output(); len(pids) == 0 || strings.Contains(string(running), "S") {
			t.Errorf("%s: the hooks %q are %q", line, pids, running)
		}
	}
}

func TestContextSaysWhyNoRequestCame(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Write("~/.claude/settings.json", `{"hooks":{`+hook("UserPromptSubmit", "echo not today >&2; exit 2")+"}}")
	if r := s.Try(s.Bin, "context"); r.Status != 1 || !strings.Contains(r.Stderr, "not today") {
		t.Errorf("%+v", r)
	}
}

func TestContextAsksInAnUntrustedProject(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Write("~/.claude.json", "{}")
	s.Write(".claude/settings.json", `{"hooks":{`+hook("SessionStart", "touch ~/ran")+"}}")
	term := s.Terminal(s.Bin, "context")
	term.Wait("not trusted")
	term.Press("n\r")
	term.Wait("nothing was done")
	if s.Exists("~/ran") {
		t.Error("the project's hook ran")
	}
}
