package prune

import (
	"slices"
	"strings"
)

// Claude Code puts what it has to tell the model in mid-turn after the text of a result.
const (
	reminderOpen  = "\n\n<system-reminder>\n"
	reminderClose = "</system-reminder>"
)

// splitReminders parts a result into the tool's output and the reminders on it.
func splitReminders(text string) (output string, reminders []string) {
	if !strings.HasSuffix(strings.TrimSpace(text), reminderClose) {
		return text, nil
	}
	// A result with no output starts with its first reminder.
	parts := strings.Split("\n\n"+text, reminderOpen)
	return strings.TrimPrefix(parts[0], "\n\n"), parts[1:]
}

// spoken reports whether a reminder may hold words that the user typed. Those
// must stay in the message that Claude Code made, which marks them as the user's.
func spoken(reminder string) bool {
	return startsWithAny(reminder, "The user sent ", "The user interrupted")
}

// stale reports whether a reminder is about its moment alone, as the output under
// it is. Any other may be an instruction, such as a nested CLAUDE.md, and is carried over.
func stale(reminder string) bool {
	return startsWithAny(reminder, "The user hasn't heard from you", "The TodoWrite tool hasn't", "The task tools haven't",
		"<new-diagnostics>", "<total_tokens>", "Note: /", "PostToolUse", "PreToolUse")
}

func startsWithAny(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
