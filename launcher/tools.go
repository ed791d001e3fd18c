package launcher

import (
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/state"
	"claudecut/minish"
	"claudecut/presets"
)

func passesDir() string { return state.CachePath("passes") }

func (b *builder) userGuards() *claude.Guards {
	if b.guards == nil {
		guards := claude.ReadGuards(".", b.all, b.settings, plugin.Name)
		if !b.Preset.Tools.Has("Edit") && b.Preset.Tools.Has("Bash") || b.Preset.Tools.Has(presets.Sh) {
			// Only these presets have a use for them, and there may be hundreds of skills.
			guards.Hooks = append(guards.Hooks, claude.SkillHooks(".")...)
		}
		b.guards = &guards
	}
	return b.guards
}

// refusals lists the user's deny and ask rules, or the deny rules alone.
func (b *builder) refusals(asks bool) []string {
	rules := b.settings.Rules("deny")
	if asks {
		rules = append(rules, b.settings.Rules("ask")...)
	}
	return append(rules, b.all.Disallowed()...)
}

// fitTools changes the preset's tools where they would get around a guard.
func (b *builder) fitTools() {
	tools := &b.Preset.Tools
	shell := !tools.All && tools.Has("Bash", presets.Sh)
	if b.user.Has("--restricted") && shell {
		// Restricted mode keeps any tool that --tools names.
		tools.Remove("Bash", presets.Sh, "WebFetch", "Monitor", "PowerShell")
		tools.Add("Read", "Grep", "Glob")
		return
	}
	if shell && slices.ContainsFunc(b.refusals(false), func(rule string) bool { return rule == "Bash" || rule == "Bash(*)" }) {
		if !tools.Has("Edit") || tools.Has(presets.Sh) {
			b.notef("using Read, Edit, Write, Grep and Glob: your rules deny Bash")
		}
		tools.Remove("Bash", presets.Sh)
		tools.Add("Read", "Edit", "Write", "Grep", "Glob")
		return
	}
	if shell && !tools.Has("Edit") {
		if why := b.whyFileTools(); why != "" {
			b.notef("keeping Read, Edit and Write: %s would not see all that a shell writes", why)
			tools.Add("Read", "Edit", "Write")
		}
	}
	if tools.Has(presets.Sh) && b.whyNoMod() == "" {
		if why := b.whyNoSh(); why != "" {
			b.useBash(why)
		}
	}
}

func (b *builder) useBash(why string) {
	b.notef("using Bash in place of sh: %s", why)
	b.Preset.Tools.Remove(presets.Sh)
	b.Preset.Tools.Add("Bash")
}

func (b *builder) whyFileTools() string {
	editors := []string{"Edit", "Write", "MultiEdit"}
	for _, rule := range b.refusals(true) {
		if tool, _, _ := strings.Cut(rule, "("); slices.Contains(editors, tool) {
			return "your rule " + rule
		}
	}
	for _, hook := range b.userGuards().Hooks {
		if slices.ContainsFunc(editors, hook.Sees) {
			return "a hook in " + hook.Where
		}
	}
	return ""
}

// whyNoSh names a guard of Bash that the mod cannot put around sh.
func (b *builder) whyNoSh() string {
	if why := b.settings.BashOnly(b.userGuards().Hooks); why != "" {
		return why
	}
	host := b.settings.Env("CLAUDE_CODE_ENTRYPOINT")
	switch {
	case !b.cli.AtLeast(claude.FirstWithSh):
		return "Claude Code " + b.cli.Version + " cannot hide Bash behind it"
	case b.all.Has("--worktree") || b.Preset.Tools.Has("EnterWorktree") || b.editsInBackground():
		return claude.WorktreeIsolation
	case b.all.Has("--permission-prompt-tool", "--sdk-url") || b.all.Has("--input-format") && host != "" && host != "cli" && host != "sdk-cli":
		return "the program that answers permission prompts expects Bash"
	case b.cfg.Shell != "" && !minish.ReadsLikeBash(string(b.cfg.Shell)):
		return "your Bash rules cannot judge a command for " + filepath.Base(string(b.cfg.Shell))
	case slices.ContainsFunc(b.refusals(false), func(rule string) bool {
		return rule == "mcp__sh" || rule == "mcp__sh__sh" || rule == "mcp__sh__*" || rule == "mcp__*"
	}):
		return "your rules deny sh"
	}
	for _, value := range b.all.Values("--mcp-config") {
		if claude.FlagSource("--mcp-config", value).JSON.Get("mcpServers.sh").Exists() {
			return "you have a server named sh"
		}
	}
	return ""
}

// editsInBackground reports that Claude Code will refuse each edit in a
// repository until the model has entered a worktree.
func (b *builder) editsInBackground() bool {
	return b.all.Has("--bg") && b.Preset.Tools.Has("Edit", "Write") && b.settings.Get("worktree.bgIsolation").Str != "none"
}

func (b *builder) addTools() {
	tools := &b.Preset.Tools
	if tools.All {
		for _, name := range tools.Without {
			b.add("--disallowedTools", name)
		}
		return
	}
	if b.editsInBackground() {
		tools.Add("EnterWorktree")
	}
	var names []string
	for _, name := range tools.Names {
		// Bash stays behind sh, hidden by the mod, because the rules attach to it.
		if name == presets.Sh {
			name = "Bash"
		}
		if !slices.Contains(names, name) && (name != "ExitPlanMode" || b.interactive() || b.all.Has("--permission-prompt-tool")) {
			names = append(names, name)
		}
	}
	if _, set := b.Preset.Env["ENABLE_TOOL_SEARCH"]; !set && !tools.Has("ToolSearch") {
		// With nothing to search with, this only drops a placeholder tool.
		b.Preset.Env["ENABLE_TOOL_SEARCH"] = "false"
	}
	b.add("--tools", strings.Join(names, ","))
}
