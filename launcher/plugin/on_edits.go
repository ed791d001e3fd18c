package plugin

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/handoff"
	"claudecut/launcher/predict"
	"claudecut/launcher/state"
)

func init() { on("PostToolBatch", noteEdits) }

// noteEdits keeps, for the handoff and for learning, the project's files that a call
// named and that have changed in this turn. So an edit that was refused is not one,
// and an edit through a shell is.
func noteEdits(e *Event, _ *Answer) error {
	named := namedPaths(e)
	if len(named) == 0 {
		return nil
	}
	trail, _ := handoff.TrailOf(e.Session).Load()
	root := state.ProjectRoot(e.Root)
	var files []string
	for _, path := range named {
		// A command may have changed folder since it named the file.
		for _, from := range slices.Compact([]string{e.Cwd, root}) {
			full := path
			if !filepath.IsAbs(path) {
				full = filepath.Join(from, path)
			}
			if !changedSince(full, trail.Since) {
				continue
			}
			if rel, err := predict.Relative(root, from, full); err == nil && !strings.HasPrefix(rel, ".git/") {
				files = append(files, rel)
				break
			}
		}
	}
	if len(files) == 0 {
		return nil
	}
	return errors.Join(amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) { t.Edit(root, files) }), learnEdits(e, root, files))
}

func namedPaths(e *Event) (paths []string) {
	for _, call := range e.Get("tool_calls").Array() {
		switch tool, input := call.Get("tool_name").Str, call.Get("tool_input"); tool {
		case "Edit", "MultiEdit", "Write", "NotebookEdit":
			paths = append(paths, cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str))
		default:
			paths = append(paths, predict.PathWords(shellCommand(tool, input), 300)...)
		}
	}
	return paths
}

func changedSince(path string, since time.Time) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || since.IsZero() {
		return false
	}
	// Some file systems keep whole seconds.
	if info.ModTime().Nanosecond() == 0 {
		since = since.Truncate(2 * time.Second)
	}
	return !info.ModTime().Before(since)
}
