// Package setup changes Claude Code's own config, and only when asked: it
// installs the plugin, undoes that, links dotfiles and builds skills.
package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

func configDir() string {
	dir, _ := filepath.Abs(claude.ConfigDir())
	return dir
}

func configPath(name string) string { return filepath.Join(configDir(), name) }
func skillsPath(name string) string { return filepath.Join(configDir(), "skills", name) }

// configKey tells Claude Code's config folders apart. It does not depend on the
// home folder, so that what we write reads the same on each of a user's machines.
func configKey() string { return state.Key(tilde(configDir())) }

// tilde writes path as a shell word, from the home folder if it is under it.
func tilde(path string) string {
	if rest, err := filepath.Rel(state.Home(), path); err == nil && filepath.IsLocal(rest) {
		return "~/" + ui.Quote(rest)
	}
	return ui.Quote(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// physical is path with every link followed, as far as it exists.
func physical(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := state.Resolve(path); err == nil {
		path = resolved
	}
	if exists(path) || path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(physical(filepath.Dir(path)), filepath.Base(path))
}

func within(path, dir string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

// linkText leads from a link at path to target, wherever the home folder is.
func linkText(path, target string) string {
	if rest, err := filepath.Rel(state.Home(), target); err == nil && filepath.IsLocal(rest) {
		target = filepath.Join(physical(state.Home()), rest)
	}
	text, _ := filepath.Rel(physical(filepath.Dir(path)), target)
	return text
}

// writable fails for a file or folder that cannot be changed or made. Its mode
// counts for root too, since it is the user's word that nothing should change.
func writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return writable(filepath.Dir(path))
	case err != nil:
		return err
	case info.Mode()&0o200 == 0 || unix.Access(path, unix.W_OK) != nil:
		return ui.Errorf("%s is read-only", path).Hint("make it writable with: %s", ui.Quote("chmod", "u+w", path))
	}
	return nil
}
