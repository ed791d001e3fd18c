package predict

import (
	"slices"

	"claudecut/launcher/ui"
)

// Correction is the user's word on a past task.
type Correction struct {
	// Task is an ID, or 0 for the latest task.
	Task         int
	Files, Model Verdict
	// Paths, if any, are the files that the task really needed.
	Paths []string
}

// Check refuses a correction that says nothing, or nothing that can be read.
func (c Correction) Check() error {
	for _, v := range []Verdict{c.Files, c.Model} {
		if v != "" && v != Right && v != Wrong {
			return ui.Errorf("%q is no verdict", v).Hint("write right or wrong").Exit(ui.ExitUsage)
		}
	}
	if c.Files == "" && c.Model == "" && len(c.Paths) == 0 {
		return ui.Errorf("nothing to correct").Hint("say whether the files or the model were right or wrong, or name the right files").Exit(ui.ExitUsage)
	}
	return nil
}

// Correct applies a correction, and returns the task as it now stands.
func (s Store) Correct(c Correction) (corrected Task, err error) {
	if err := c.Check(); err != nil {
		return Task{}, err
	}
	err = s.update(func(m *Memory) error {
		t := m.Find(c.Task)
		if c.Task == 0 && len(m.Tasks) > 0 {
			t = &m.Tasks[len(m.Tasks)-1]
		}
		if len(m.Tasks) == 0 {
			return ui.Errorf("no task has been recorded in %s", s.root).Hint("run one with claudecut, with learn: on")
		} else if t == nil {
			return ui.Errorf("no task %d", c.Task).Hint("list the tasks with: claudecut index --tasks=%d", len(m.Tasks))
		}
		predicted := func(path string) bool {
			return slices.ContainsFunc(t.Predicted[:min(len(t.Predicted), 5)], func(g Guess) bool { return g.Path == path })
		}
		switch {
		case len(c.Paths) > 0:
			t.Edited, t.FilesVerdict = union(nil, c.Paths), c.Files
		case c.Files != "" && len(t.Predicted) == 0:
			return ui.Errorf("task %d has no prediction to mark", t.ID).Hint("name the files that it needed")
		case c.Files == Wrong:
			t.Edited, t.FilesVerdict = slices.DeleteFunc(t.Edited, predicted), Wrong
		case c.Files == Right:
			for i, g := range t.Predicted {
				if i == 0 || float64(g.Score) >= m.Threshold(t.Type) {
					t.Edited = union(t.Edited, []string{g.Path})
				}
			}
			t.FilesVerdict = Right
		}
		if c.Model != "" {
			t.ModelVerdict = c.Model
		}
		corrected = *t
		return nil
	})
	return corrected, err
}
