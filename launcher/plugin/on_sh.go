package plugin

import (
	"strings"

	"claudecut/launcher/claude"
)

// The settings can gain a guard after the launch: by an edit, by /sandbox, or
// from an organisation's server. So can a plugin or a skill that is loaded. The
// mod asks again whenever any of them has changed.
func init() {
	on("sh.settings", func(e *Event, a *Answer) error {
		settings := claude.Settings{{Scope: claude.User, Path: "your settings", JSON: e.Get("settings")}, {Scope: claude.Managed, JSON: e.Get("policy")}}
		guards := claude.ReadGuards(e.Root, nil, settings, Name)
		for where, hooks := range e.Get("loaded").Map() {
			guards.Hooks = append(guards.Hooks, claude.ToolHooks(where, hooks)...)
		}
		why := settings.BashOnly(guards.Hooks)
		// A resumed session goes back to its worktree with no flag to say so.
		if strings.Contains(e.Cwd, "/.claude/worktrees/") {
			why = claude.WorktreeIsolation
		}
		if why != "" {
			a.Tellf("using Bash in place of sh: %s", why)
		}
		a.Set("shIsGuarded", why == "")
		return nil
	})
}
