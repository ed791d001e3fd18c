package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
)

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
		// A hook that cannot run stops guarding, and says nothing.
		case exists(dest) && info.Mode().IsRegular() && info.Mode()&0o100 != 0 && unix.Access(dest, unix.X_OK) != nil:
			conflicts = errors.Join(conflicts, ui.Errorf("%s can be run, and %s cannot", shown+rest, dest).Hint("run: %s", ui.Quote("chmod", "+x", dest)))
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
	return errX == nil && errY == nil && bytes.Equal(one, other)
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
