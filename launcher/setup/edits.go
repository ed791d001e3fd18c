package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

const (
	settingsFile = "settings.json"
	rulesFile    = "CLAUDE.md"
)

// original is a file of the user's as it was before we added to it.
type original struct {
	// Before is nil for a file that did not exist.
	Before []byte `json:"before"`
	// After is the hash of what we made of it.
	After string `json:"after"`
	// Made is where a file that did not exist was put.
	Made string `json:"made,omitempty"`
}

// addition is something that setup puts in one of the user's files.
type addition struct {
	file string
	// add changes nothing when it is there. It is nil when it is not wanted.
	add func(data []byte) ([]byte, error)
	// remove takes it out of a file that has changed since it was before.
	remove func(data, before []byte) ([]byte, error)
}

// edit plans to put a in, or take it out, and keeps originals true.
func (p *Plan) edit(a addition, originals map[string]original) error {
	path, was := configPath(a.file), originals[a.file]
	now, err := claude.ReadEditable(path)
	if err != nil {
		return err
	}
	without := was.Before
	// A file of ours that has moved into dotfiles is emptied, or its link would dangle.
	if was.After != state.Key(string(now)) || was.Made != "" && was.Made != physical(path) {
		if without, err = a.remove(now, was.Before); err != nil {
			return err
		}
	}
	next := without
	if a.add != nil {
		next, err = a.add(now)
	}
	if err != nil || bytes.Equal(now, next) {
		return err
	}
	if a.add != nil {
		was = original{Before: without, After: state.Key(string(next))}
		if without == nil {
			was.Made = physical(path)
		}
		originals[a.file] = was
	}
	return p.write(path, now, next)
}

// write plans to change a file from now to next. With a nil next it is removed.
func (p *Plan) write(path string, now, next []byte) error {
	target := physical(path)
	if err := cmp.Or(writable(target), writable(filepath.Dir(target))); err != nil {
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	// Past the limit, uninstall could not read the file to undo the change.
	if len(next) > claude.MaxDocument {
		return ui.Errorf("%s would be larger than %d MiB", path, claude.MaxDocument>>20).Hint("make it smaller")
	}
	changes := diff.Diff(path, []byte(claude.DecodeText(now).Body), path, []byte(claude.DecodeText(next).Body))
	_, changes, _ = bytes.Cut(changes, []byte("\n@@"))
	p.showf("--- %[1]s\n+++ %[1]s\n@@%s", path, hideSecrets(strings.TrimSuffix(string(changes), "\n"), now))
	p.expect(path, now)
	p.then(func() error {
		if now != nil {
			if err := p.backUp("", tree{filepath.Base(path): {data: now}}); err != nil {
				return err
			}
		}
		if next == nil {
			return os.Remove(target)
		}
		return state.WriteUserFile(path, next)
	})
	return nil
}

func parseSettings(data []byte) (*claude.Document, error) {
	return claude.ParseDocument(configPath(settingsFile), data)
}
