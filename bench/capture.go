package bench

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/standin"
	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

const (
	// firstWord is the prompt, by which it is told from the rest.
	firstWord = "(claudecut context)"
	// capturePatience is more than Claude Code gives a hook or a server to start.
	capturePatience = 90 * time.Second
)

// capture is a session's first request.
type capture struct {
	request *standin.Request
	// servers names the MCP servers, and unreached those that did not connect.
	servers, unreached []string
	// hooked is what each hook gave the model.
	hooked []string
	// config stood for Claude Code's folder.
	config string
}

// capture starts a session in dir that sees all of the user's setup but for the
// credentials, and kills it at its first request, before any Stop hook can run.
func (rig Rig) capture(ctx context.Context, arm Arm, dir string) (*capture, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, capturePatience,
		ui.Errorf("no request came within %s", ui.Span(capturePatience)).Hint("look for a hook or an MCP server that hangs: claude --debug"))
	defer cancel()
	var first atomic.Pointer[standin.Request]
	server, err := standin.Start(func(r *standin.Request) standin.Reply {
		// A prompt hook asks a model too, with the prompt inside a text of its own.
		if !slices.ContainsFunc(r.Messages[0].Content, func(b standin.Block) bool { return b.Text == firstWord }) {
			return standin.Reply{Text: `{"ok":true}`}
		}
		first.CompareAndSwap(nil, r)
		cancel()
		// Should this arrive before the kill, the turn goes on waiting.
		return standin.Reply{Status: 529}
	})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	scratch, err := os.MkdirTemp("", "claudecut-context-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	c := &capture{config: filepath.Join(scratch, "claude")}
	settings := claude.ReadSettings(dir, nil)
	names, err := variables(settings)
	if err = cmp.Or(err, mirror(c.config, dir), link(state.Path("allowed"), filepath.Join(scratch, "claudecut", "allowed"))); err != nil {
		return nil, err
	}
	for name, mcp := range claude.Servers(dir, settings) {
		if url := mcp.Get("url"); url.Exists() && (!strings.HasPrefix(url.Str, "http://") || mcp.Get("{headers,headersHelper,oauth}").Raw != "{}") {
			c.unreached = append(c.unreached, name)
		}
	}
	env, flag := confine(server, slices.AppendSeq(names, maps.Keys(arm.Preset.Env)), c.unreached)
	env = slices.Concat(os.Environ(), env, []string{"CLAUDE_CONFIG_DIR=" + c.config, "XDG_STATE_HOME=" + scratch, "CLAUDE_CODE_TMPDIR=" + scratch})
	if settings.Env("ANTHROPIC_BASE_URL") == "" && settings.Env("ENABLE_TOOL_SEARCH") == "" {
		// Some releases load every tool at once when they see another base URL.
		env = append(env, "ENABLE_TOOL_SEARCH=true")
	}
	cmd := rig.command(ctx, arm, dir, env, flag, "--no-session-persistence", "--include-hook-events")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return killAll(cmd.Process.Pid) }
	chat, err := startChat(cmd)
	if err != nil {
		return nil, err
	}
	_, err = chat.say(firstWord, func(event gjson.Result) {
		if event.Get("subtype").Str == "hook_response" {
			said := event.Get("stdout").Str
			c.hooked = append(c.hooked, strings.TrimSpace(cmp.Or(gjson.Get(said, "hookSpecificOutput.additionalContext").Str, said)))
		}
		for _, server := range event.Get("mcp_servers").Array() {
			name, status := server.Get("name").Str, server.Get("status").Str
			if c.servers = append(c.servers, name); status != "connected" && status != "disabled" {
				c.unreached = append(c.unreached, name)
			}
		}
	})
	err = chat.end(err)
	if c.request = first.Load(); c.request != nil {
		return c, nil
	}
	return nil, ui.Errorf("got no request under %s: %w", arm.Name, cmp.Or(context.Cause(ctx), err, errStopped))
}

// killAll kills the process group of pid, and those that its children lead: a
// hook has a group of its own, and only a Claude Code that ends in peace stops it.
func killAll(pid int) error {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output()
	for word := range strings.FieldsSeq(string(children)) {
		if child, _ := strconv.Atoi(word); child > 1 {
			_ = syscall.Kill(-child, syscall.SIGKILL)
		}
	}
	return syscall.Kill(-pid, syscall.SIGKILL)
}

// variables lists all that the environment and the settings set. It fails if
// managed settings, which nothing overrides, would take a request elsewhere.
func variables(settings claude.Settings) (names []string, err error) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	global, _ := claude.ReadJSON(claude.GlobalFile())
	for _, source := range append(settings, claude.Source{JSON: global}) {
		set := slices.Collect(maps.Keys(source.JSON.Get("env").Map()))
		names = append(names, set...)
		// Remote settings are left out of the mirror, so they do not apply.
		if source.Scope != claude.Managed || !strings.HasPrefix(source.Path, claude.ManagedDir()) {
			continue
		}
		for _, name := range append(set, strings.Fields(helpers)...) {
			if routes(name) || strings.EqualFold(name, "HTTP_PROXY") || source.JSON.Get(name).Exists() {
				return nil, ui.Errorf("%s sets %s, so a request cannot be kept on this machine", source.Path, name).
					Hint("type /context in a session instead")
			}
		}
	}
	return names, nil
}

// mirror makes a config folder with what shapes a first request, and nothing that
// holds a login. What Claude Code writes to is copied, and the rest is linked.
func mirror(to, dir string) error {
	from := claude.ConfigDir()
	errs := []error{os.MkdirAll(filepath.Join(to, "plugins"), 0o700)}
	linked := strings.Fields("CLAUDE.md rules skills agents commands output-styles hooks")
	// A CLAUDE.md may import its neighbours.
	entries, _ := os.ReadDir(from)
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".md" && !slices.Contains(linked, name) {
			linked = append(linked, name)
		}
	}
	for _, name := range linked {
		errs = append(errs, link(filepath.Join(from, name), filepath.Join(to, name)))
	}
	for _, name := range []string{
		"settings.json", "plugins/installed_plugins.json", "plugins/known_marketplaces.json",
		filepath.Join("projects", plain(state.ProjectRoot(dir)), "memory", "MEMORY.md"),
	} {
		if data, err := os.ReadFile(filepath.Join(from, name)); err == nil {
			errs = append(errs, state.Write(filepath.Join(to, name), data))
		}
	}
	global, _ := claude.ReadJSON(claude.GlobalFile())
	kept := global.Get("{mcpServers,projects,cachedGrowthBookFeatures}").Raw
	return errors.Join(append(errs, state.Write(filepath.Join(to, ".claude.json"), []byte(cmp.Or(kept, "{}"))))...)
}

// plain makes text fit for a file's name, as Claude Code does with a project's path.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, text)
}

// link makes a symlink to target, if there is one.
func link(target, name string) error {
	target, _ = filepath.Abs(target)
	if _, err := os.Stat(target); err != nil {
		return nil //nolint:nilerr // Nothing to link to.
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.Symlink(target, name))
}
