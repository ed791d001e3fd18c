package handoff

import (
	"path/filepath"
	"slices"
	"time"

	"claudecut/launcher/state"
)

// Trail is what a session was seen to do, kept for its handoff and its note.
type Trail struct {
	// Wrapping is set from a /wrap until the reply to it.
	Wrapping bool `json:"wrapping,omitempty"`
	// Wrapped says that the last turn wrote a handoff.
	Wrapped bool `json:"wrapped,omitempty"`
	// Loaded is set while the session holds a handoff that no turn has used.
	Loaded bool `json:"loaded,omitempty"`
	// Since is when the turn began.
	Since time.Time `json:"since,omitzero"`
	// Edited lists files, the latest last.
	Edited []string `json:"edited,omitempty"`
	Failed string   `json:"failed,omitempty"`
	// Asked and Said are the starts of the first prompt and the last reply since
	// the last note. They are kept only for a vault.
	Asked string `json:"asked,omitempty"`
	Said  string `json:"said,omitempty"`
}

// TrailOf is the record of a session's trail.
func TrailOf(session string) state.Record[Trail] {
	return state.Record[Trail]{Path: state.Path("sessions", session, "trail.json"), Version: 1}
}

// Edit notes files that the session changed, given from root.
func (t *Trail) Edit(root string, files []string) {
	edited := slices.Clone(t.Edited)
	for _, file := range files {
		file = filepath.Join(root, file)
		edited = append(slices.DeleteFunc(edited, func(f string) bool { return f == file }), file)
	}
	t.Edited = edited[max(0, len(edited)-200):]
}

// Command notes how a shell command ended. One that has since passed is no longer failing.
func (t *Trail) Command(command string, failed bool) {
	if failed {
		t.Failed = brief(command, 300)
	} else if t.Failed != "" && t.Failed == brief(command, 300) {
		t.Failed = ""
	}
}

// Ask notes a prompt.
func (t *Trail) Ask(prompt string) {
	if t.Asked == "" {
		t.Asked = brief(prompt, 300)
	}
}

// Say notes a reply.
func (t *Trail) Say(reply string) { t.Said = brief(reply, 600) }
