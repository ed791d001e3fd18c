package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"claudecut/launcher/ui"
)

// Write replaces one of our own files atomically, owner-only, making its folder.
// It survives a kill but does not wait for the disk, which a hook has no time for.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".tmp-*")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
}

// WriteUserFile replaces a file that the user owns: through its symlink,
// atomically, with its mode kept. A read-only file is refused.
func WriteUserFile(path string, data []byte) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o200 == 0 {
		return ui.Errorf("%s is read-only", path).Hint("make it writable with: %s", ui.Quote("chmod", "u+w", target))
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	// Staged among our own files, a write that is killed leaves nothing in a
	// dotfiles repository. That fails across file systems.
	if os.MkdirAll(Path(), 0o700) == nil && renameio.WriteFile(target, data, 0o600, renameio.WithTempDir(Path())) == nil {
		return nil
	}
	return renameio.WriteFile(target, data, 0o600, renameio.WithTempDir(filepath.Dir(target)))
}

// Resolve follows symlinks to the file that a write should replace, which need
// not exist yet.
func Resolve(path string) (string, error) {
	for range 40 {
		resolved, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) {
			return resolved, err
		}
		next, _ := os.Readlink(path)
		if next == "" {
			return path, nil
		}
		if !filepath.IsAbs(next) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			next = filepath.Join(dir, next)
		}
		path = next
	}
	return "", fmt.Errorf("%s: too many links", path)
}

// Lock takes the lock that goes with path, and gives up after two seconds so
// that a stuck process stalls no other. The kernel frees it on a kill.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}
