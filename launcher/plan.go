package launcher

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"syscall"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Plan is a command that starts Claude Code.
type Plan struct {
	Path string
	Args []string
	// Preset is the preset as it came out: with the tools that are really offered.
	Preset *presets.Preset
	// Notes say why that differs from the preset as written.
	Notes []string

	// ours is the JSON that we wrote for a flag.
	ours map[string]string
}

// New plans a session in the working directory. An empty preset is the
// configured one, and words are the user's arguments for Claude Code.
func New(cli *claude.CLI, cfg *config.Config, preset string, words []string) (*Plan, error) {
	p, err := presets.Chosen(preset, cfg)
	if err != nil {
		return nil, err
	}
	b := &builder{Plan: &Plan{Path: cli.Path, Preset: p, ours: map[string]string{}}, cli: cli, cfg: cfg, user: cli.Help.Scan(words)}
	b.all = append(slices.Clone(p.Flags), b.user...)
	b.settings = claude.ReadSettings(".", b.all)
	if p.Flags.Has("--restricted") {
		b.restrict()
	}
	if p.Name != presets.Stock {
		if cfg.Unapproved != "" {
			b.notef("%s", cfg.UnapprovedNote())
		}
		p.SetPrompt(cfg.SystemPrompt)
		p.Window = cmp.Or(cfg.Autocompact, p.Window)
		b.yieldToUser()
		b.fitTools()
		b.addPlugin()
		if err := b.addFlags(); err != nil {
			return nil, err
		}
	}
	if err := b.addSettings(); err != nil {
		return nil, err
	}
	b.Args = append(b.Args, b.user.Words()...)
	return b.Plan, nil
}

// Exec replaces this process, so that the terminal, the signals and the exit
// status are Claude Code's own. It returns only on failure.
func (p *Plan) Exec() error {
	err := syscall.Exec(p.Path, append([]string{p.Path}, p.Args...), os.Environ())
	return ui.Errorf("cannot run %s: %w", p.Path, err).Exit(ui.ExitNotFound - 1).
		Hint("reinstall Claude Code, or set CLAUDECUT_CLAUDE_BIN to one that works")
}

type builder struct {
	*Plan
	cli *claude.CLI
	cfg *config.Config
	// user is the user's arguments, and all is those after the preset's flags.
	user, all claude.Args
	settings  claude.Settings
	guards    *claude.Guards
	pluginDir string
	// ownWindow is set when the user's window needs no flag of ours.
	ownWindow bool
	// open is set when a flag of the preset's could take the prompt for its value.
	open bool
}

func (b *builder) notef(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

// add emits --flag=value, since a list flag would otherwise swallow the prompt.
func (b *builder) add(flag, value string) { b.Args = append(b.Args, flag+"="+value) }

func (b *builder) interactive() bool {
	return !b.all.Has("--print")
}

// yieldToUser drops the parts of the preset that the user has chosen otherwise.
func (b *builder) yieldToUser() {
	p := b.Preset
	agent := b.all.Has("--agent") || b.settings.Get("agent").Str != ""
	if agent || b.all.Has("--tools") {
		p.Tools = presets.Choice{All: true}
	}
	if agent || b.all.Has("--system-prompt", "--system-prompt-file") {
		p.SystemPrompt = ""
	}
	if agent {
		b.notef("your agent's tools and prompt take the place of the preset's")
	}
	if b.all.Has("--agents") {
		p.Tools.Add("Agent")
	}
	// A window of the user's is not passed again, but the guard must know it.
	for _, chosen := range []string{b.settings.Get("autoCompactWindow").String(), b.all.Last("--autocompact"), b.settings.Env("CLAUDE_CODE_AUTO_COMPACT_WINDOW")} {
		if chosen != "" && (b.cfg.Autocompact == 0 || b.all.Has("--autocompact")) {
			p.Window, b.ownWindow = config.AutoWindow, true
			_ = p.Window.UnmarshalText([]byte(chosen))
		}
	}
}

// addPlugin unpacks the plugin where it can run. Without it, sh gives way to Bash.
func (b *builder) addPlugin() {
	p := b.Preset
	off := b.whyNoMod()
	if p.Plugin && off == "" {
		o := plugin.Options{Binary: claude.Self(), Window: max(int(p.Window), 0), Short: p.ShortDescriptions, Carries: len(b.carried()) > 0}
		if p.Tools.Has(presets.Sh) {
			o.Passes = passesDir()
		}
		var err error
		if b.pluginDir, err = plugin.Unpack(o); err != nil {
			b.pluginDir, off = "", fmt.Sprintf("the plugin cannot be unpacked (%v)", err)
		}
	}
	switch {
	case p.Tools.Has(presets.Sh) && b.pluginDir == "":
		b.useBash(cmp.Or(off, "the preset has no plugin") + ", so nothing would guard sh, or prune")
	case p.Plugin && off != "":
		b.notef("pruning and the guard are off: %s", off)
	}
}

func (b *builder) whyNoMod() string {
	switch {
	case b.cli.Version == "":
		return b.cli.Path + " did not give its version"
	case !b.cli.AtLeast(claude.FirstWithMods):
		return "Claude Code " + b.cli.Version + " has no mods"
	case b.all.Has("--safe-mode") || truthy(b.settings.Env("CLAUDE_CODE_SAFE_MODE")):
		return "safe mode loads no plugin"
	case b.all.Has("--bare") || truthy(b.settings.Env("CLAUDE_CODE_SIMPLE")):
		return "bare mode runs no hooks"
	case b.settings.Get("disableAllHooks").Bool():
		return "your settings disable hooks"
	case b.settings.Get("allowManagedHooksOnly").Bool() || b.settings.Get("disableSideloadFlags").Bool():
		return "a managed policy allows no plugin of yours"
	}
	return ""
}

func truthy(value string) bool {
	var on config.Switch
	return on.UnmarshalText([]byte(value)) == nil && bool(on)
}
