package handoff

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// keepUsed is how many used handoffs a folder keeps. Others go only when dropped.
const keepUsed = 20

// Handoff is a stored note, and who may load it.
type Handoff struct {
	// Session wrote it, in Folder.
	Session string    `json:"session"`
	Folder  string    `json:"folder"`
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
	// Holder is the running session that wrote or loaded it, or nil.
	Holder *Holder `json:"holder,omitempty"`
	// Used is set once a session that loaded it has run a turn, or cleared it away.
	Used bool `json:"used,omitempty"`
}

// ID is the short name by which the user picks a handoff.
func (h Handoff) ID() string { return head(h.Session, 8) }

// State is "waiting" for a handoff that the next session may load, "held" while
// a session that has it is running, and "used".
func (h Handoff) State() string {
	switch {
	case h.Used:
		return "used"
	case h.Holder != nil && h.Holder.running():
		return "held"
	}
	return "waiting"
}

func (h Handoff) record() state.Record[Handoff] {
	return record(filepath.Join(In(h.Folder).dir(), h.Session+".json"))
}

func record(path string) state.Record[Handoff] { return state.Record[Handoff]{Path: path, Version: 1} }

// Store is the handoffs of one folder.
type Store struct{ folder string }

// In returns the store of the sessions that start in folder.
func In(folder string) Store {
	if abs, err := filepath.Abs(folder); err == nil {
		folder = abs
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return Store{folder}
}

func (s Store) dir() string { return state.Path("handoffs", state.Key(s.folder)) }

// List returns the folder's handoffs, newest first, and an error for each damaged one.
func (s Store) List() ([]Handoff, error) { return list(s.dir()) }

// All is List for every folder.
func All() ([]Handoff, error) {
	entries, _ := os.ReadDir(state.Path("handoffs"))
	var dirs []string
	for _, entry := range entries {
		dirs = append(dirs, state.Path("handoffs", entry.Name()))
	}
	return list(dirs...)
}

func list(dirs ...string) (all []Handoff, damaged error) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".json" {
				continue
			}
			h, err := record(filepath.Join(dir, entry.Name())).Load()
			if damaged = errors.Join(damaged, err); h.Text != "" {
				all = append(all, h)
			}
		}
	}
	slices.SortFunc(all, func(a, b Handoff) int { return b.Time.Compare(a.Time) })
	return all, damaged
}

// Find returns the one handoff among all whose ID starts with prefix.
func Find(all []Handoff, prefix string) (Handoff, error) {
	found := slices.DeleteFunc(slices.Clone(all), func(h Handoff) bool { return prefix == "" || !strings.HasPrefix(h.Session, prefix) })
	switch len(found) {
	case 0:
		return Handoff{}, ui.Errorf("no handoff %q", prefix).Hint("list them with: claudecut handoff --all")
	case 1:
		return found[0], nil
	}
	return Handoff{}, ui.Errorf("%d handoffs start with %q", len(found), prefix).Hint("type more of the id, from: claudecut handoff --all --json")
}

// Own returns the handoff that session wrote, if any.
func (s Store) Own(session string) (Handoff, bool) {
	h, _ := Handoff{Session: session, Folder: s.folder}.record().Load()
	return h, h.Text != ""
}

// Save stores text as the handoff of by's session, in place of an earlier one.
func (s Store) Save(by Holder, text string) (Handoff, error) {
	h := Handoff{Session: by.Session, Folder: s.folder, Time: time.Now(), Text: text, Holder: &by}
	// A stuck lock is no reason to lose a handoff.
	if unlock, err := state.Lock(s.dir()); err == nil {
		defer unlock()
	}
	if err := h.record().Save(h); err != nil {
		return h, err
	}
	all, _ := s.List()
	used := slices.DeleteFunc(all, func(h Handoff) bool { return !h.Used })
	for _, old := range used[min(keepUsed, len(used)):] {
		_ = old.Drop()
	}
	return h, nil
}

// Drop deletes the handoff.
func (h Handoff) Drop() error { return os.Remove(h.record().Path) }
