package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"

	"claudecut/launcher/state"
)

// Roots is the folders that hold transcripts: the one under CLAUDE_CONFIG_DIR,
// which may be a list with commas, or else the two default ones.
func Roots() []string {
	named := os.Getenv("CLAUDE_CONFIG_DIR")
	dirs := []string{named}
	if named == "" {
		xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(state.Home(), ".config"))
		dirs = []string{filepath.Join(state.Home(), ".claude"), filepath.Join(xdg, "claude")}
	} else if _, err := os.Stat(named); err != nil {
		dirs = strings.FieldsFunc(named, func(r rune) bool { return r == ',' })
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Join(strings.TrimSpace(dir), "projects")
	}
	return dirs
}

// Sessions lists the file of every session's main conversation.
func Sessions() []string {
	var paths []string
	for _, f := range find(Roots()).files {
		if f.IsMain() {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// stamp changes whenever a file does. No program can set the change time.
type stamp struct {
	inode
	size, modified, changed int64
	// path is a hash of the path, which says whose requests the file holds.
	path uint64
}

type inode struct{ device, number uint64 }

type finder struct {
	files []*File
	// seen stops a link from repeating a file or leading in a circle.
	seen     map[inode]bool
	problems []error
	listing  [8 << 10]byte
}

func find(paths []string) *finder {
	f := &finder{seen: make(map[inode]bool, 256)}
	for _, path := range paths {
		f.visit(unix.AT_FDCWD, path, path)
	}
	return f
}

func (f *finder) visit(parent int, name, path string) {
	var st unix.Stat_t
	if err := unix.Fstatat(parent, name, &st, 0); err != nil {
		f.note(&fs.PathError{Op: "stat", Path: path, Err: err})
		return
	}
	id := inode{uint64(st.Dev), st.Ino} //nolint:unconvert // Dev is narrower on macOS.
	if f.seen[id] {
		return
	}
	switch kind := st.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		f.seen[id] = true
		f.note(f.list(parent, name, path))
	case kind == unix.S_IFREG && st.Size > 0 && isTranscript(name):
		f.seen[id] = true
		file := &File{Path: path, stamp: stamp{id, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), xxhash.Sum64String(path)}}
		file.locate()
		f.files = append(f.files, file)
	}
}

// list works from the folder's descriptor: with a warm cache, finding the files
// is most of an audit.
func (f *finder) list(parent int, name, path string) error {
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()
	var names []string
	for n := -1; n != 0; {
		if n, err = unix.ReadDirent(fd, f.listing[:]); err != nil && !errors.Is(err, unix.EINTR) {
			return &fs.PathError{Op: "read", Path: path, Err: err}
		}
		_, _, names = unix.ParseDirent(f.listing[:max(0, n)], -1, names)
	}
	for _, name := range names {
		// These two folders hold whatever a command printed or the user keeps.
		if name != "tool-results" && name != "memory" && !strings.HasSuffix(name, ".meta.json") {
			f.visit(fd, name, path+"/"+name)
		}
	}
	return nil
}

// note keeps a problem, unless it is only that Claude Code has tidied up.
func (f *finder) note(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
		f.problems = append(f.problems, err)
	}
}

func isTranscript(name string) bool {
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.record")
}

// locate reads from the path the project's folder and the session. A subagent's
// file beside the sessions does not name one.
func (f *File) locate() {
	owner, _, nested := strings.Cut(f.Path[strings.LastIndex(f.Path, "/projects/")+1:], "/subagents/")
	dir, name := filepath.Split(owner)
	if f.Folder = filepath.Base(dir); nested || !strings.HasPrefix(name, "agent-") {
		f.named, f.main = strings.TrimSuffix(name, ".jsonl"), !nested
	}
}
