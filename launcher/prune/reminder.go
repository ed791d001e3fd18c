package prune

import (
	"slices"
	"strings"
)

// Claude Code puts what it has to tell the model in mid-turn after the text of a result.
const (
	reminderTag   = "<system-reminder>\n"
	reminderOpen  = "\n\n" + reminderTag
	reminderClose = "</system-reminder>"
)

// splitReminders parts a result into the tool's output and the reminders on it.
func splitReminders(text string) (output string, reminders []string) {
	for strings.HasSuffix(strings.TrimSpace(text), reminderClose) {
		start := strings.LastIndex(text, reminderOpen)
		if start < 0 {
			break
		}
		text, reminders = text[:start], append(reminders, text[start+len(reminderOpen):])
	}
	slices.Reverse(reminders)
	return text, reminders
}

// spoken reports whether a result may carry words that the user typed. Those must
// stay in the message that Claude Code made, which marks them as the user's.
func spoken(text string) bool { return strings.Contains(text, reminderTag+"The user sent ") }

// stale reports whether a reminder is about its moment alone, as the output under
// it is. Any other may be an instruction, such as a nested CLAUDE.md, and is carried over.
func stale(reminder string) bool {
	return slices.ContainsFunc([]string{
		"The user hasn't heard from you", "The TodoWrite tool hasn't", "The task tools haven't",
		"<new-diagnostics>", "<total_tokens>", "Note: /", "PostToolUse", "PreToolUse",
	}, func(start string) bool { return strings.HasPrefix(reminder, start) })
}

// followsAReply reports whether text is that of a hook which runs after a reply, and so rides on it.
func followsAReply(text string) bool {
	return strings.HasPrefix(text, "SessionStart") || strings.HasPrefix(text, "Stop hook")
}
