package claude

// WorktreeIsolation is the guard of a session in one of Claude Code's worktrees.
const WorktreeIsolation = "only Bash keeps git inside a session's worktree"

// BashOnly names a guard that Claude Code keeps for its own Bash tool alone, so
// that no other shell may take that tool's place. It is "" when there is none.
func (s Settings) BashOnly(hooks []Hook) string {
	for _, hook := range hooks {
		if hook.Sees("Bash") {
			return "a hook in " + hook.Where + " watches Bash"
		}
	}
	for _, source := range s {
		switch {
		case source.Err != nil:
			return source.Path + " cannot be read"
		case source.Scope == Managed && len(source.JSON.Map()) > 0:
			return "a managed policy applies"
		}
	}
	if s.Get("sandbox.enabled").Bool() {
		return "your sandbox holds only Bash"
	}
	for _, name := range []string{"CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_CODE_SHELL_LAUNCHER_SCRIPT", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", "CLAUDE_CODE_FORCE_SANDBOX", "CLAUDE_ENV_FILE"} {
		if value := s.Env(name); value != "" && value != "0" {
			return name + " applies only to Bash"
		}
	}
	return ""
}
