package minish_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"claudecut/bench/clitest"
)

type client struct {
	*clitest.Session
	t      testing.TB
	server *exec.Cmd
	mcp    *mcp.ClientSession
}

// connect starts the server as a program. Words with no dash are variables.
func connect(t testing.TB, words ...string) *client {
	t.Helper()
	c, args := &client{Session: clitest.New(t, nil), t: t}, []string{"mini-sh"}
	for _, word := range words {
		if word[0] == '-' {
			args = append(args, word)
		} else {
			c.Env = append(c.Env, word)
		}
	}
	c.server = c.Command(c.Bin, args...)
	var err error
	if c.mcp, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: c.server}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.mcp.Close() })
	return c
}

func (c *client) sh(cmd string) (text string, failed bool) {
	c.t.Helper()
	result, err := c.mcp.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "sh", Arguments: map[string]any{"cmd": cmd}, Meta: mcp.Meta{"claudecode/toolUseId": "id"}})
	if err != nil {
		c.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (c *client) want(cmd, want string, wantFailed bool) {
	c.t.Helper()
	if text, failed := c.sh(cmd); !regexp.MustCompile(want).MatchString(text) || failed != wantFailed {
		c.t.Errorf("%s gave %.300q, failed: %v; want %s", cmd, text, failed, want)
	}
}

func (c *client) until(what string, ready func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !ready(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatal("waited in vain for", what)
		}
	}
}

// lingering is a pipeline that ignores SIGTERM and notes both of its processes.
const lingering = `echo so far; trap '' TERM; sh -c 'echo $$ > a; exec sleep 300' | sh -c 'echo $$ > b; exec cat'`

func (c *client) wantNothingLeft() {
	c.t.Helper()
	for _, name := range []string{"a", "b"} {
		pid, err := os.ReadFile(c.Path(name))
		c.until("the end of process "+name, func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(string(pid))).Output()
			return err == nil && (len(state) == 0 || state[0] == 'Z')
		})
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	c := connect(t)
	c.want("cat", `^\(no output\)$`, false)
	c.want("echo ok", `^ok\n$`, false)
	c.want("echo a; echo b >&2; echo c", `^a\nb\nc\n$`, false)
	c.want(`printf 'a\377b'`, "^a\ufffdb$", false)
	c.want("seq 50000; echo 'odd trouble' >&2; exit 2", `(?s)^exit status 2\n1\n.*clipped.*50000\nodd trouble$`, true)
	c.want("kill -9 $$", `killed`, true)
	c.want("", `"cmd"`, true)
	c.want("(until [ -e go ]; do sleep 0.1; done; echo late; touch lived) & echo now", `^now\n$`, false)
	c.Write("go", "")
	c.until("the background job", func() bool { return c.Exists("lived") })
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	c := connect(t, "CLAUDECUT_SH_TIMEOUT_MS=2000")
	c.want(lingering, `^timed out after 2s\nso far$`, true)
	c.wantNothingLeft()
}

func TestEveryEndStopsTheCommand(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"cancel", "interrupt", "close"} {
		t.Run(end, func(t *testing.T) {
			t.Parallel()
			c := &client{Session: clitest.New(t, nil), t: t}
			server := c.Command(c.Bin, "mini-sh")
			in, _ := server.StdinPipe()
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
			fmt.Fprintf(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"sh","arguments":{"cmd":%q}}}`+"\n", lingering)
			c.until("the command", func() bool {
				a, _ := os.ReadFile(c.Path("a"))
				b, _ := os.ReadFile(c.Path("b"))
				return len(a) > 0 && len(b) > 0
			})
			switch end {
			case "cancel":
				fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
				c.wantNothingLeft()
				_ = in.Close()
			case "interrupt":
				_ = server.Process.Signal(syscall.SIGINT)
			default:
				_ = in.Close()
			}
			c.wantNothingLeft()
			if err := server.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestRequestsAreAnsweredAfterTheInputCloses(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, nil)
	s.Stdin = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"sh","arguments":{"cmd":"echo $GIT_EDITOR"}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"sh","arguments":{"cmd":"sleep 300"}}}`
	if out := s.Run("mini-sh").Stdout; !strings.Contains(out, `"serverInfo"`) || !strings.Contains(out, `"text":"true\n"`) {
		t.Error(out)
	}
}

func TestRulesAreCheckedForBashSoBashRuns(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"/bin/sh", "/gone/bash", "/usr/bin/false"} {
		dir := t.TempDir()
		_ = os.WriteFile(filepath.Join(dir, "id.json"), []byte(`{"cmd": "echo $0"}`), 0o600)
		connect(t, "--passes="+dir, "SHELL="+shell).want("echo $0", "/bash\n$", false)
	}
}

func TestClippingCutsNoCharacter(t *testing.T) {
	t.Parallel()
	c := connect(t)
	for _, lead := range []string{"", "a", "ab"} {
		text, _ := c.sh(fmt.Sprintf(`printf '%s'; yes 語 | tr -d '\n' | head -c 300000; printf '%[1]s'`, lead))
		saved, _ := os.ReadFile(regexp.MustCompile(`/\S+\.txt`).FindString(text))
		if !utf8.ValidString(text) || strings.Contains(text, "\ufffd") || len(text) > 31000 || string(saved) != lead+strings.Repeat("語", 100000)+lead {
			t.Errorf("after %q: a reply of %d bytes, and %d saved", lead, len(text), len(saved))
		}
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	t.Parallel()
	c := connect(t)
	c.want(`yes | tr -d '\n' | head -c 600000000`, `^y+\n\[599970000 bytes clipped; the first 64 MiB`, false)
	c.want("echo ok", "^ok", false)
	if runtime.GOOS == "linux" {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.server.Process.Pid))
		if kb, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1]); kb > 50_000 {
			t.Errorf("the server grew to %d kB", kb)
		}
	}
}

func TestNestedRulesAreNamedOnce(t *testing.T) {
	t.Parallel()
	c := connect(t)
	for _, name := range []string{"CLAUDE.md", "pkg/CLAUDE.md", "pkg/a.go", "my lib/CLAUDE.md", "my lib/deep/b.go"} {
		c.Write(name, "text")
	}
	c.want("cat pkg/a.go", `^text\n.*Read them.*: pkg/CLAUDE.md\]$`, false)
	c.want("cat pkg/a.go", `^text$`, false)
	c.want(`cd "my lib/deep" && cat *.go`, `: my lib/CLAUDE.md\]$`, false)
}

func TestAPassIsGoodForOneCommandOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := connect(t, "--passes="+dir)
	pass := func() { _ = os.WriteFile(filepath.Join(dir, "id.json"), []byte(`{"cmd": "echo ok"}`), 0o600) }
	pass()
	c.want("echo other", "^not run", true)
	pass()
	c.want("echo ok", "^ok", false)
	c.want("echo ok", "^not run", true)
}

func BenchmarkCall(b *testing.B) {
	b.Run("sh tool", func(b *testing.B) {
		c := connect(b, "SHELL=/bin/sh")
		for b.Loop() {
			c.sh("echo ok")
		}
	})
	b.Run("bare sh -c", func(b *testing.B) {
		for b.Loop() {
			_, _ = exec.Command("/bin/sh", "-c", "echo ok").Output()
		}
	})
}
