package predict

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
)

// Watch is the task that a session is on.
type Watch struct {
	Root     string   `json:"root"`
	Task     Task     `json:"task"`
	Evidence Evidence `json:"evidence"`
	// Since is when the turn began, and Spent is the session's dollars then.
	Since  time.Time `json:"since"`
	Spent  float64   `json:"spent"`
	Paused bool      `json:"paused,omitempty"`
}

// WatchOf is the record of a session's task.
func WatchOf(session string) state.Record[Watch] {
	return state.Record[Watch]{Path: state.Path("sessions", session, "task.json"), Version: 1}
}

// Touched returns those of the paths, typed in dir, that are project files and
// have changed in this turn. So an edit that was refused is not one, and an
// edit through a shell is.
func (w *Watch) Touched(dir string, paths []string) []string {
	var files []string
	for _, path := range paths {
		for _, from := range slices.Compact([]string{dir, w.Root}) {
			full := path
			if !filepath.IsAbs(path) {
				full = filepath.Join(from, path)
			}
			info, err := os.Stat(full)
			if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(w.earliest(info.ModTime())) {
				continue
			}
			if rel, err := Relative(w.Root, from, full); err == nil && index.KindOf(rel) != index.Skipped && !strings.HasPrefix(rel, ".git/") {
				files = append(files, rel)
				break
			}
		}
	}
	return files
}

// earliest allows for a file system that keeps whole seconds.
func (w *Watch) earliest(changed time.Time) time.Time {
	if changed.Nanosecond() == 0 {
		return w.Since.Truncate(2 * time.Second)
	}
	return w.Since
}

// Edit notes files that the task changed.
func (w *Watch) Edit(files []string) { w.Task.Edited = union(w.Task.Edited, files) }

// Keep puts the task, as it stands, with what was learned.
func (w *Watch) Keep() error {
	id, err := StoreOf(w.Root).Keep(w.Task, w.Evidence)
	if err == nil {
		w.Task.ID, w.Task.Edited, w.Task.Predicted, w.Evidence = id, nil, nil, Evidence{}
	}
	return err
}
