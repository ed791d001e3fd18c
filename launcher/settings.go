package launcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/prune"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// addSettings passes our settings. Of two --settings only the last counts, so
// the user's is replaced, where it stands, by one that holds both.
func (b *builder) addSettings() error {
	merged, secret := b.ownSettings(), b.Preset.OwnEnv
	theirs := b.carried()
	if value := b.Preset.Flags.Last("--settings"); value != "" {
		theirs = append(theirs, claude.FlagSource("--settings", value))
	}
	if len(merged) == 0 && len(theirs) == 0 && !b.open {
		return nil
	}
	required := len(theirs) > 0
	if b.user.Last("--settings") != "" {
		theirs = append(theirs, b.settings[slices.IndexFunc(b.settings, func(s claude.Source) bool { return s.Scope == claude.Flag })])
	}
	for _, source := range theirs {
		if source.Err != nil {
			hint, _ := ui.Explain(source.Err)
			return ui.Errorf("cannot read the settings: %w", source.Err).Hint("%s", cmp.Or(hint, "check the path and its permissions"))
		}
		merged, secret = claude.Merge(merged, source.Portable()), true
	}
	value, err := flagValue(merged, secret)
	if err != nil && !required {
		b.notef("going on without the preset's settings: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	b.ours["--settings"] = value
	for i, arg := range slices.Backward(b.user) {
		if arg.Flag == "--settings" && len(arg.Values) > 0 {
			b.user[i].Words = []string{"--settings=" + value}
			return nil
		}
	}
	b.add("--settings", value)
	return nil
}

func (b *builder) ownSettings() object {
	own, env := object{}, object{}
	if _, err := os.Stat(filepath.Join(plugin.InstalledDir(), ".claude-plugin")); err == nil {
		// The copy that setup installed would run beside ours, or in a stock session.
		own["enabledPlugins"] = object{plugin.Name + "@skills-dir": false}
	}
	if b.Preset.Name == presets.Stock {
		return own
	}
	for name, value := range b.Preset.Env {
		// A variable of the user's wins.
		if !b.settings.Get("env."+name).Exists() && os.Getenv(name) == "" {
			env[name] = value
		}
	}
	if b.pluginDir != "" {
		b.addPluginSettings(own, env)
	}
	if len(env) > 0 {
		own["env"] = env
	}
	return own
}

func (b *builder) addPluginSettings(own, env object) {
	// A background session keeps its flags, but not its environment.
	for _, name := range append(b.cfg.Variables(), "CLAUDECUT_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME") {
		launchOnly := name == "CLAUDECUT_SYSTEM_PROMPT" || name == "CLAUDECUT_CLAUDE_BIN" || name == "CLAUDECUT_PRESET"
		if value := os.Getenv(name); value != "" && !launchOnly && !b.settings.Get("env."+name).Exists() {
			env[name] = value
		}
	}
	own["permissions"] = object{"allow": []any{"Read(" + claude.RulePath(state.OutputDir(".")) + "/**)"}}
	if !b.interactive() {
		return
	}
	// The status line that setup installed does not know this session's window.
	if theirs := b.settings.Get("statusLine"); !theirs.Exists() || strings.Contains(theirs.Raw, "skills/"+plugin.Name+"/"+plugin.RunScript) {
		command := ui.Quote(claude.Self(), "statusline")
		if b.Preset.Window > 0 {
			command += fmt.Sprintf(" --window=%d", b.Preset.Window)
		}
		own["statusLine"] = object{"type": "command", "command": command, "refreshInterval": 15}
	}
	chosen := b.settings.Get("promptCacheTtl").Exists() || slices.ContainsFunc(
		[]string{"CLAUDE_CODE_PROMPT_CACHE_TTL", "ENABLE_PROMPT_CACHING_1H", "ENABLE_PROMPT_CACHING_1H_BEDROCK", "FORCE_PROMPT_CACHING_5M"},
		func(name string) bool { return b.settings.Env(name) != "" || env[name] != nil })
	if lifetime := prune.CheaperLifetime(); lifetime != "" && bool(b.cfg.Prune) && !chosen {
		own["promptCacheTtl"] = lifetime
	}
}

// restrict keeps an untrusted project's settings from shaping the plan.
func (b *builder) restrict() {
	for _, source := range b.settings {
		if (source.Scope == claude.Project || source.Scope == claude.Local) && source.JSON.Get("hooks").Exists() {
			b.notef("not running the hooks in %s: restricted mode runs none of a project's code", source.Path)
		}
	}
	b.settings = b.settings.Restricted()
}

// carried is what a preset's --restricted would ignore and must not.
func (b *builder) carried() claude.Settings {
	if !b.Preset.Flags.Has("--restricted") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.settings), func(s claude.Source) bool { return s.Scope == claude.Flag || s.Scope == claude.Managed })
}
