package setup

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Plan is a change that has been worked out and checked, with nothing written.
type Plan struct {
	// Notes say what is left as it is, and why.
	Notes []string
	// Backups is the folder that holds the files as they were, once there is one.
	Backups string

	shown strings.Builder
	// checks run before any step, since the user may have been slow to answer.
	checks, steps []func() error
}

// Empty reports whether there is nothing to do.
func (p *Plan) Empty() bool { return p.shown.Len() == 0 }

// String shows the change: a line for each link or folder, and a diff for each file.
func (p *Plan) String() string { return p.shown.String() }

func (p *Plan) showf(format string, args ...any) {
	p.shown.WriteString(ui.Lines(fmt.Sprintf(format, args...)) + "\n")
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *Plan) then(step func() error) { p.steps = append(p.steps, step) }

// expect stops the plan unless path still holds the data that it was made from.
func (p *Plan) expect(path string, data []byte) {
	p.checks = append(p.checks, func() error {
		if again, _ := os.ReadFile(path); !bytes.Equal(again, data) {
			return ui.Errorf("%s has just changed, so nothing was done", path).Hint("run the same command again")
		}
		return nil
	})
}

// Apply makes the change. Its steps are ordered so that running the same
// command again finishes one that was cut short.
func (p *Plan) Apply() error {
	unlock, err := claude.LockConfig()
	if err != nil {
		return err
	}
	defer unlock()
	for _, step := range append(p.checks, p.steps...) {
		if err := step(); err != nil {
			if hint, _ := ui.Explain(err); hint != "" {
				return err
			}
			return ui.Errorf("%w", err).Hint("fix that, then run the same command again to finish")
		}
	}
	return nil
}

// backUp keeps files in the state folder, far from any dotfiles repository.
func (p *Plan) backUp(name string, files tree) error {
	if p.Backups == "" {
		p.Backups = state.Path("backups", time.Now().Format("2006-01-02T15.04.05.000"))
	}
	for file, l := range files {
		if err := state.Write(filepath.Join(p.Backups, name, file), l.data); err != nil {
			return err
		}
	}
	return nil
}
