// Package state says where claudecut keeps its files, and writes them so that a
// kill, a full disk or a second session never leaves half of one.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// ConfigPath names a file in the config folder.
func ConfigPath(parts ...string) string { return under("XDG_CONFIG_HOME", ".config", parts) }

// Path names a file in the state folder, which holds what cannot be rebuilt.
func Path(parts ...string) string { return under("XDG_STATE_HOME", ".local/state", parts) }

// CachePath names a file in the cache folder, which is safe to delete between sessions.
func CachePath(parts ...string) string { return under("XDG_CACHE_HOME", ".cache", parts) }

func under(variable, fallback string, parts []string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(Home(), fallback)
	}
	return filepath.Join(base, "claudecut", filepath.Join(parts...))
}

// Home is the user's home folder. Without one it is a path that cannot be
// written, so that nothing lands in the working directory.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	return os.DevNull
}

// Key turns any text, such as a path, into a short name that is safe for a file.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(part + "\x00"))
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// ProjectRoot is the top of the repository that holds dir, or dir outside one.
func ProjectRoot(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// OutputDir holds the pruned and clipped output of the project around dir. The
// model may read it unasked, so one project's folder is closed to another's sessions.
// The name is short because every note of a prune repeats it.
func OutputDir(dir string) string { return Path("out", Key(ProjectRoot(dir))[:6]) }
