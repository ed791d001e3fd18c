package prune

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"claudecut/launcher/state"
)

// Every later request pays for the path in a note, so the names are short: a
// folder for the start of the session's id, which sessions may share, and a number.
const folderLength = 4

func copyFolder(session string) string { return session[:min(len(session), folderLength)] }

// Copies saves what a session's prunes take out.
type Copies struct {
	dir   string
	next  int
	saved []string
}

// OpenCopies finds the folder of a session in the project around root.
func OpenCopies(root, session string) *Copies {
	dir := filepath.Join(state.OutputDir(root), copyFolder(session))
	// Save reports a folder that could not be made.
	_ = os.MkdirAll(dir, 0o700)
	there, _ := os.ReadDir(dir)
	return &Copies{dir: dir, next: len(there)}
}

// Save writes text to a new file. It never replaces one, so two processes may share a session.
func (c *Copies) Save(text string) (string, error) {
	for {
		c.next++
		path := filepath.Join(c.dir, strconv.Itoa(c.next))
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		c.saved = append(c.saved, path)
		_, err = f.WriteString(text)
		return path, errors.Join(err, f.Close())
	}
}

// Discard removes what was saved, after a prune that failed.
func (c *Copies) Discard() {
	for _, path := range c.saved {
		_ = os.Remove(path)
	}
}

// Room fails if the disk might not take the kept history, which Claude Code adds to
// the transcript. A resume would load only the part that was written.
func Room(transcript string) error {
	var disk syscall.Statfs_t
	info, err := os.Stat(transcript)
	if err == nil && syscall.Statfs(transcript, &disk) == nil && disk.Blocks > 0 &&
		float64(disk.Bavail)*float64(disk.Bsize) < float64(info.Size()) {
		return errors.New("the disk that holds the transcript is nearly full")
	}
	return nil
}

// IsCopy reports whether path, with its links followed, is saved output of the project around root.
func IsCopy(root, path string) bool {
	dir, err := filepath.EvalSymlinks(state.OutputDir(root))
	if err != nil || !filepath.IsAbs(path) || path != filepath.Clean(path) {
		return false
	}
	path, err = filepath.EvalSymlinks(path)
	return err == nil && strings.HasPrefix(path, dir+string(filepath.Separator))
}
