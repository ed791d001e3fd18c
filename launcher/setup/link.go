package setup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"claudecut/launcher/ui"
)

// Link plans to keep the hand-edited parts of Claude Code's config in dir, with
// links in their places. What dir already holds is linked too.
func Link(dir string) (*Plan, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Plan{}
	if home := physical(configDir()); physical(dir) == home && dir != configDir() {
		p.notef("%s as a whole already is %s", configDir(), dir)
		return p, nil
	} else if within(physical(dir), home) {
		return nil, ui.Errorf("%s is inside Claude Code's config folder", dir).Hint("name a folder in your dotfiles")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, ui.Errorf("%s is not a folder", dir).Hint("name a folder in your dotfiles")
	}
	for _, name := range []string{settingsFile, rulesFile, "skills", "agents", "commands", "hooks"} {
		err = errors.Join(err, p.linkPart(configPath(name), filepath.Join(dir, name)))
	}
	return p, err
}

func (p *Plan) linkPart(from, to string) error {
	aside := from + ".claudecut-moved"
	target, _ := os.Readlink(from)
	switch {
	case physical(from) == physical(to):
		p.removeAll(aside, "left by a move that was cut short")
		return nil
	case target != "":
		p.notef("%s stays: it is already a link, to %s", from, target)
		return nil
	case !exists(from) && !exists(to):
		return nil
	case !exists(from):
		p.showf("link %s -> %s", from, to)
	default:
		if secret := credential(from); secret != "" {
			p.notef("%s stays: %s looks like a credential; keep that elsewhere, then run this again", from, secret)
			return nil
		}
		if err := errors.Join(merge(from, to, false), writable(physical(filepath.Dir(to)))); err != nil {
			return err
		}
		p.showf("move %s to %s, and link it back", from, to)
		// The original goes only once all of it is in the other place.
		p.then(func() error { return merge(from, to, true) })
	}
	p.then(func() error {
		if err := errors.Join(os.MkdirAll(physical(filepath.Dir(from)), 0o700), os.RemoveAll(aside)); err != nil {
			return err
		}
		if info, err := os.Lstat(from); err == nil && info.IsDir() {
			if err := os.Rename(from, aside); err != nil {
				return err
			}
		}
		if err := renameio.Symlink(to, from); err != nil {
			return err
		}
		return os.RemoveAll(aside)
	})
	return writable(physical(filepath.Dir(from)))
}
