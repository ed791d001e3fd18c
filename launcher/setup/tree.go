package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// tree is a folder's files in memory, by slash-separated path.
type tree map[string]leaf

// leaf is a file, or with fs.ModeSymlink a link to data. Its permissions are
// the two that git knows, less those for others if only the owner could read it.
type leaf struct {
	data []byte
	mode fs.FileMode
}

const (
	plainMode   fs.FileMode = 0o644
	programMode fs.FileMode = 0o755
)

func errTooLarge() error {
	return ui.Errorf("it would hold more than %d MiB", maxSkills>>20).Hint("leave out what is not a skill's own")
}

func readLeaf(file string, info fs.FileInfo) (leaf, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(file)
		return leaf{[]byte(target), fs.ModeSymlink}, err
	}
	data, err := claude.ReadLimited(file, maxSkills)
	mode := plainMode
	if info.Mode()&0o100 != 0 {
		mode = programMode
	}
	if info.Mode()&0o004 == 0 {
		mode &= 0o700
	}
	return leaf{data, mode}, err
}

func readTree(dir string) (tree, error) {
	t, size := tree{}, int64(0)
	return t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if litter(name) && entry.IsDir() {
			return fs.SkipDir
		}
		if entry.IsDir() || litter(name) {
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > maxSkills {
			return errTooLarge()
		}
		t[name], err = readLeaf(filepath.Join(dir, name), info)
		return err
	})
}

// litter is what git, Finder or a run of a skill's script drops in a folder.
func litter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == ".git" || part == ".DS_Store" || part == "__pycache__"
	})
}

// key changes with any name, byte or kind of file that is not litter. What others
// may do with a file is left out, since the umask has a say in that.
func (t tree) key() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if !litter(name) {
			parts = append(parts, name, fmt.Sprintf("%v %x", t[name].mode&^0o077, sha256.Sum256(t[name].data)))
		}
	}
	return state.Key(parts...)
}

// write makes dir, which must not exist. No link in t can lead a write out of it.
func (t tree) write(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	for name, l := range t {
		if err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o755)); err != nil {
			break
		}
		if l.mode == fs.ModeSymlink {
			err = root.Symlink(string(l.data), name)
		} else {
			err = root.WriteFile(name, l.data, l.mode)
		}
	}
	return errors.Join(err, root.Close())
}

// replace puts t in the place of dir, or with a nil t removes dir. The work is
// done in the state folder, so that a kill leaves nothing in a dotfiles repository.
func (t tree) replace(dir string) error {
	if err := errors.Join(os.MkdirAll(state.Path(), 0o700), os.MkdirAll(filepath.Dir(dir), 0o755)); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(state.Path(), ".tmp-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	fresh := filepath.Join(stage, "new")
	if err := t.write(fresh); err != nil {
		return err
	}
	// A rename fails between file systems, where the work must be done in place.
	if os.Rename(dir, filepath.Join(stage, "old")) != nil {
		err = os.RemoveAll(dir)
	}
	if err == nil && t != nil && os.Rename(fresh, dir) != nil {
		err = t.write(dir)
	}
	return err
}
