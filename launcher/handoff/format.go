// Package handoff carries work from one session to the next: the short note
// that the model writes, the facts that need no model, and the notes vault.
package handoff

import (
	"cmp"
	"slices"
	"strings"

	"claudecut/launcher/ui"
)

// Format is what a handoff holds, as the model is asked for it.
const Format = `# Handoff
## Goal
What we set out to do, in one or two sentences.
## Decisions
What was decided and why, what was ruled out, and the user's standing instructions.
## State
What is done, what is not, and what is broken. Name the files and commands.
## Next step
The one thing to do first.
`

// MaxText caps the model's part of a handoff, in bytes.
const MaxText = 6000

// Extract finds the handoff in a turn's replies, of which there are several when a
// Stop hook had the model go on. It is the last with a handoff's title, from that
// title on, or else the first.
func Extract(replies []string) (text string, titled bool) {
	for _, reply := range slices.Backward(replies) {
		at := 0
		for line := range strings.Lines(reply) {
			// After the goal, such a heading is a part of the text.
			if title, ok := heading(line); ok && strings.HasPrefix(title, "goal") {
				break
			} else if ok && strings.HasPrefix(title, "handoff") {
				return reply[at:], true
			}
			at += len(line)
		}
		text = cmp.Or(strings.TrimSpace(reply), text)
	}
	return text, false
}

func heading(line string) (title string, ok bool) {
	return strings.ToLower(strings.Trim(line, "#*: \r\n")), strings.HasPrefix(line, "#")
}

// Compose makes a handoff of the model's text and our facts, masked and capped.
func Compose(text string, facts Facts) string {
	// Masking comes first, or a cut could leave half a secret that no rule knows.
	text = strings.TrimSpace(ui.Mask(text))
	if len(text) > MaxText {
		// The middle goes, since the goal is at the start and the next step at the end.
		const gap = "\n[cut to fit]\n"
		end := strings.ToValidUTF8(text[len(text)-MaxText/3:], "")
		text = head(text, MaxText-len(end)-len(gap)) + gap + end
	}
	return text + "\n" + facts.String()
}

// head is the start of s, in at most n bytes.
func head(s string, n int) string { return strings.ToValidUTF8(s[:min(len(s), n)], "") }

// brief is s on one line, masked, in about n bytes.
func brief(s string, n int) string {
	s = strings.Join(strings.Fields(ui.Mask(head(s, 8*n))), " ")
	if len(s) > n {
		return head(s, n) + "…"
	}
	return s
}

// section is the first line under the heading that starts with name, or "".
func section(text, name string) string {
	inside := false
	for line := range strings.Lines(text) {
		if title, ok := heading(line); ok {
			inside = strings.HasPrefix(title, name)
		} else if line = strings.TrimSpace(line); inside && line != "" {
			return strings.TrimPrefix(line, "- ")
		}
	}
	return ""
}

// Goal is one line that says what a handoff is about.
func Goal(text string) string {
	if goal := section(text, "goal"); goal != "" {
		return brief(goal, 120)
	}
	return brief(section("#\n"+text, ""), 120)
}
