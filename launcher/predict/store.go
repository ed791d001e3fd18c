package predict

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
)

// Store keeps a repository's Memory in the state folder, for all its work trees.
type Store struct{ root, dir string }

// StoreOf is the store of the project at root.
func StoreOf(root string) Store { return Store{root, state.Path("learned", index.Identity(root))} }

func (s Store) memory() state.Record[Memory] {
	return state.Record[Memory]{Path: filepath.Join(s.dir, "memory.json"), Version: 1}
}

func (s Store) digest() state.Record[Digest] {
	return state.Record[Digest]{Path: filepath.Join(s.dir, "digest.json"), Version: 1}
}

// Digest reads what a prediction needs. With an error it is empty.
func (s Store) Digest() (Digest, error) { return s.digest().Load() }

// evidence has a file for each task, since only a refit reads it.
func (s Store) evidence(id int) state.Record[Evidence] {
	return state.Record[Evidence]{Path: filepath.Join(s.dir, "evidence", strconv.Itoa(id)+".json"), Version: 1}
}

// Load reads the memory. With an error it returns an empty one.
func (s Store) Load() (*Memory, error) {
	m, err := s.memory().Load()
	return &m, err
}

// update changes the memory under its lock, and learns from the change.
func (s Store) update(change func(*Memory) error) error {
	return s.memory().Update(func(m *Memory) error {
		before := slices.Clone(m.Tasks)
		if err := change(m); err != nil {
			return err
		}
		for _, t := range before {
			if len(m.Tasks) == 0 || t.ID < m.Tasks[0].ID {
				_ = os.Remove(s.evidence(t.ID).Path)
			}
		}
		m.Learn(func(id int) Evidence {
			e, _ := s.evidence(id).Load()
			return e
		})
		old, _ := s.Digest()
		return s.digest().Save(m.Digest(old))
	})
}

// Keep adds a task, or replaces the one with its ID, and returns the ID.
func (s Store) Keep(t Task, e Evidence) (int, error) {
	err := s.update(func(m *Memory) error {
		if old := m.Find(t.ID); old != nil && old.Time.Equal(t.Time) {
			// The files may have been corrected or forgotten since, so t holds only those that are new.
			t.Edited, t.Predicted = union(old.Edited, t.Edited), old.Predicted
			t.FilesVerdict, t.ModelVerdict = old.FilesVerdict, old.ModelVerdict
			*old = t
			return nil
		}
		if t.ID = m.Add(t); len(e.Paths) == 0 {
			return nil
		}
		return s.evidence(t.ID).Save(e)
	})
	return t.ID, err
}

func union(files, more []string) []string {
	for _, file := range more {
		if !slices.Contains(files, file) && len(files) < maxEdited {
			files = append(files, file)
		}
	}
	return files
}

// Forget drops a file, or all in a folder, from what was learned, and counts the
// tasks that had it. The path is typed from dir, or else from the root.
func (s Store) Forget(dir, typed string) (tasks int, err error) {
	path, err := Relative(s.root, dir, typed)
	if err != nil {
		return 0, err
	}
	err = s.update(func(m *Memory) error {
		for _, path := range []string{path, filepath.Clean(typed)} {
			if tasks == 0 {
				tasks = m.forget(func(p string) bool { return p == path || strings.HasPrefix(p, path+"/") })
			}
		}
		return nil
	})
	return tasks, err
}

// Erase drops all that was learned, the prompts included.
func (s Store) Erase() error {
	sessions, _ := os.ReadDir(state.Path("sessions"))
	for _, session := range sessions {
		record := WatchOf(session.Name())
		if w, _ := record.Load(); w.Root != "" && StoreOf(w.Root).dir == s.dir {
			if err := os.Remove(record.Path); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(s.dir)
}

// clip cuts text to at most n bytes of valid UTF-8.
func clip(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }
