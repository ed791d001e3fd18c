package handoff

import (
	"slices"
	"strings"
)

const (
	startMark = "<!-- claudecut: start -->"
	endMark   = "<!-- claudecut: end -->"
	// recent is how many sessions our part of a summary lists.
	recent = 5
)

// withEntry puts entry first in the marked part, and drops our oldest entry
// there. Every other line stays as it is, between the marks too.
func withEntry(summary, entry string) string {
	eol := "\n"
	if strings.Contains(summary, "\r\n") {
		eol = "\r\n"
	}
	lines := slices.Collect(strings.Lines(summary))
	start, end := -1, -1
	for i, line := range lines {
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == startMark {
			start = i
		} else if line == endMark && start >= 0 {
			end = i
			break
		}
	}
	if end < 0 {
		if summary != "" && !strings.HasSuffix(summary, "\n") {
			summary += eol
		}
		if summary != "" {
			summary += eol
		}
		return summary + strings.Join([]string{startMark, "## Recent sessions", entry, endMark, ""}, eol)
	}
	first, seen := end, 0
	var part []string
	for i, line := range lines[start:end] {
		if isEntry(line) {
			first = min(first, start+i)
			if seen++; seen >= recent {
				continue
			}
		}
		part = append(part, line)
	}
	return strings.Join(slices.Concat(lines[:start], slices.Insert(part, first-start, entry+eol), lines[end:]), "")
}

// isEntry is false for an entry that the user has added words to.
func isEntry(line string) bool {
	return strings.HasPrefix(line, "- [") && strings.Contains(line, "](sessions/") && strings.HasSuffix(strings.TrimSpace(line), "`")
}
