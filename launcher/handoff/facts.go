package handoff

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	for line := range strings.Lines(gitStatus(dir)) {
		line = strings.TrimSuffix(line, "\n")
		if branch, ok := strings.CutPrefix(line, "## "); ok {
			f.Branch, _, _ = strings.Cut(strings.TrimPrefix(branch, "No commits yet on "), "...")
		} else if file := strings.Trim(line[min(3, len(line)):], `"`); !slices.Contains(f.Files[:len(t.Edited)], file) {
			f.Files = append(f.Files, file)
		}
	}
	return f
}

// gitStatus takes no lock, so that it never trips the user's own git. The folder
// may be untrusted, so no program that its config names is run.
func gitStatus(dir string) string {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	env := append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	git := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env, cmd.WaitDelay = dir, env, 50*time.Millisecond
		out, _ := cmd.Output()
		return string(out)
	}
	blank := slices.AppendSeq([]string{"core.fsmonitor", "core.quotePath"}, strings.Lines(git("config", "--name-only", "--get-regexp", `^filter\.`)))
	for i, key := range blank {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, strings.TrimSuffix(key, "\n")), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i))
	}
	env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(blank)))
	return git("status", "--porcelain", "--branch", "--no-renames", "--no-ahead-behind", "--ignore-submodules=dirty")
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
