package predict

import (
	"slices"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
)

// Watch is the task that a session is on.
type Watch struct {
	Root     string   `json:"root"`
	Task     Task     `json:"task"`
	Evidence Evidence `json:"evidence"`
	// Spent is the session's dollars when the turn began.
	Spent  float64 `json:"spent"`
	Paused bool    `json:"paused,omitempty"`
}

// WatchOf is the record of a session's task.
func WatchOf(session string) state.Record[Watch] {
	return state.Record[Watch]{Path: state.Path("sessions", session, "task.json"), Version: 1}
}

// Edit notes files that the task changed, but for secret ones.
func (w *Watch) Edit(files []string) {
	w.Task.Edited = union(w.Task.Edited, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return index.KindOf(file) == index.Skipped }))
}

// Keep puts the task, as it stands, with what was learned.
func (w *Watch) Keep() error {
	id, err := StoreOf(w.Root).Keep(w.Task, w.Evidence)
	if err == nil {
		w.Task.ID, w.Task.Edited, w.Task.Predicted, w.Evidence = id, nil, nil, Evidence{}
	}
	return err
}
