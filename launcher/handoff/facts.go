package handoff

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/git"
	"claudecut/launcher/state"
)

const (
	maxFiles = 30
	// Claude Code gives the hooks of an ending session 1.5 s in all.
	gitPatience = 700 * time.Millisecond
)

// Facts are the part of a handoff that needs no model.
type Facts struct {
	Branch string
	Files  []string
	Failed string
}

// Gather adds what git knows of dir to what the session was seen to do.
func Gather(dir string, t Trail) Facts {
	f, root := Facts{Failed: t.Failed}, state.ProjectRoot(dir)
	for _, file := range slices.Backward(t.Edited) {
		if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
			file = rel
		}
		f.Files = append(f.Files, file)
	}
	var uncommitted []string
	f.Branch, uncommitted = git.Status(root, gitPatience)
	for _, file := range uncommitted {
		if !slices.Contains(f.Files[:len(t.Edited)], file) {
			f.Files = append(f.Files, file)
		}
	}
	return f
}

// String writes the facts as Markdown, or nothing when there are none.
func (f Facts) String() string {
	var out strings.Builder
	if f.Branch != "" {
		fmt.Fprintf(&out, "- Branch: %s\n", code(brief(f.Branch, 120)))
	}
	if len(f.Files) > 0 {
		out.WriteString("- Files changed:")
		for i, file := range f.Files {
			if i == maxFiles || out.Len() > 1200 {
				fmt.Fprintf(&out, " and %d more", len(f.Files)-i)
				break
			}
			out.WriteString(" " + code(brief(file, 200)))
		}
		out.WriteString("\n")
	}
	if f.Failed != "" {
		fmt.Fprintf(&out, "- Last failing command: %s\n", code(f.Failed))
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n## Facts\n" + out.String()
}

// code makes s a Markdown code span, whatever backticks it holds.
func code(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
