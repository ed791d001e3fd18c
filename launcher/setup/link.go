package setup

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"claudecut/launcher/claude"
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

// credential names one in or under path, or is empty.
func credential(path string) (found string) {
	if filepath.Base(path) == settingsFile {
		data, _ := readUserFile(path)
		if names := slices.Sorted(maps.Keys(secrets(data))); len(names) > 0 {
			return "env." + names[0]
		}
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		// These hold test keys and bundles of public certificates.
		case err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules", "site-packages"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && private(name):
			found = name
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// merge gives to every file of from that it lacks, or without write only checks
// that it can. A file that differs is an error.
func merge(from, to string, write bool) error {
	from, shown := physical(from), from
	var conflicts error
	err := filepath.WalkDir(from, func(old string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		rest := old[len(from):]
		switch dest := to + rest; {
		case exists(dest) && !same(old, dest, from, info):
			conflicts = errors.Join(conflicts, ui.Errorf("%s and %s differ", shown+rest, dest).
				Hint("merge them and delete the first; to compare: %s", ui.Quote("diff", "-r", shown+rest, dest)))
			if info.IsDir() {
				return fs.SkipDir
			}
		case write && !exists(dest):
			return place(old, dest, from, info)
		}
		return nil
	})
	return errors.Join(err, conflicts)
}

// same reports whether dest can stand for old once part, which holds old, is gone.
func same(old, dest, part string, info fs.FileInfo) bool {
	if info.Mode()&fs.ModeSymlink != 0 {
		a, _ := os.Readlink(old)
		b, _ := os.Readlink(dest)
		return a == b || physical(old) == physical(dest)
	}
	// A link back to the original would be all that is left of it.
	return !within(physical(dest), part) && sameContent(old, dest)
}

func sameContent(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	if errX != nil || errY != nil || x.IsDir() || y.IsDir() || os.SameFile(x, y) {
		return errX == nil && errY == nil && x.IsDir() == y.IsDir()
	}
	one, errX := claude.ReadLimited(a, maxSkills)
	other, errY := claude.ReadLimited(b, maxSkills)
	return errX == nil && errY == nil && string(one) == string(other)
}

// place makes dest what old is. A relative link that leads out of part is
// written again for its new place.
func place(old, dest, part string, info fs.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(dest), 0o755); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return os.Mkdir(dest, info.Mode().Perm()|0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		text, err := os.Readlink(old)
		if err != nil {
			return err
		}
		if target := filepath.Join(filepath.Dir(old), text); !filepath.IsAbs(text) && !within(target, part) {
			text = linkText(dest, target)
		}
		return os.Symlink(text, dest)
	// A hard link appears whole, with its mode and times, but needs one file system.
	case os.Link(old, dest) == nil:
		return nil
	}
	data, err := claude.ReadLimited(old, maxSkills)
	if err != nil {
		return err
	}
	return renameio.WriteFile(dest, data, 0o600, renameio.WithStaticPermissions(info.Mode().Perm()), renameio.WithTempDir(filepath.Dir(dest)))
}
