package launcher

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

func (b *builder) addFlags() error {
	p := b.Preset
	if p.Flags.Has("--restricted") && !b.cli.Takes("--restricted") {
		return ui.Errorf("Claude Code %s has no --restricted", b.cli.Version).Hint("run: claude update")
	}
	b.addPresetFlags()
	b.addTools()
	if p.SystemPrompt != "" {
		b.add("--system-prompt", p.SystemPrompt)
		// A recorded prompt would follow a session from stock to cut, and back.
		b.addOptional("--system-prompt-snapshot", "off")
	}
	if p.Window == config.AutoWindow && !b.ownWindow {
		b.addOptional("--autocompact", "auto")
	} else if p.Window > 0 && !b.ownWindow {
		b.addOptional("--autocompact", strconv.Itoa(int(p.Window)))
	}
	if b.cfg.Effort != "" {
		b.addOptional("--effort", b.cfg.Effort)
	}
	if b.pluginDir != "" {
		b.add("--plugin-dir", b.pluginDir)
	}
	if p.Flags.Has("--restricted") {
		b.addUsersPlugins()
	}
	return b.addServers()
}

// addUsersPlugins names the plugins in the user's skills folder, which
// restricted mode would pass over, hooks and all.
func (b *builder) addUsersPlugins() {
	for _, dir := range claude.SkillPlugins(claude.ConfigDir()) {
		name := filepath.Base(dir)
		if name != plugin.Name && b.settings.Get("enabledPlugins."+gjson.Escape(name+"@skills-dir")).Type != gjson.False {
			b.add("--plugin-dir", dir)
		}
	}
}

// addOptional adds a flag unless the user gives it or the CLI is too old for it.
func (b *builder) addOptional(flag, value string) {
	if !b.user.Has(flag) && b.cli.Takes(flag) && (flag == "--effort" || !b.all.Has(flag)) {
		b.add(flag, value)
	}
}

func (b *builder) addPresetFlags() {
	p := b.Preset
	for _, arg := range p.Flags {
		adds := b.cli.Help.Arity(arg.Flag) == claude.List && arg.Flag != "--tools" || strings.HasPrefix(arg.Flag, "--plugin-")
		switch {
		case arg.Flag == "--settings":
		case arg.Flag == "--append-system-prompt" && b.user.Has(arg.Flag) && !b.user.Has("--append-system-prompt-file"):
			// The last of two would win, but the flag and its file form add up.
			if path, err := private(arg.Values[0], ".txt"); err == nil {
				b.add("--append-system-prompt-file", path)
			}
		case b.user.Has(arg.Flag) && !adds:
		case len(arg.Values) == 0 && arg.Open:
			b.Args = append(b.Args, arg.Words[0])
			b.open = true
		case len(arg.Values) == 0:
			b.Args = append(b.Args, arg.Words[0])
		default:
			for _, value := range arg.Values {
				b.add(arg.Flag, value)
			}
		}
	}
}
