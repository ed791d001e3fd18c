package index

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// gitCommand prepares a git that only reads, and runs nothing that the
// repository's config names: no monitor, and no transport for a missing object.
// Callers keep to commands that never look at a work file's content.
func gitCommand(root string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"--no-pager", "--no-optional-locks", "--work-tree=.", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir = root
	// Inside a git hook these point at another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0")
	return cmd
}

func git(root string, args ...string) (string, error) {
	out, err := gitCommand(root, args...).Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = errors.New(cmp.Or(first, err.Error()))
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), err
}

// Resolve returns the id of the commit that rev names, or "".
func Resolve(root, rev string) string {
	id, _ := git(root, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	return strings.TrimSpace(id)
}

// gitDirs finds the folder of this work tree's HEAD, and the one that all work trees share.
func gitDirs(root string) (own, common string) {
	follow := func(dir, file, prefix, fallback string) string {
		var buf bytes.Buffer
		readFile(filepath.Join(dir, file), &buf)
		target, ok := strings.CutPrefix(strings.TrimSpace(buf.String()), prefix)
		switch {
		case !ok || target == "":
			return fallback
		case filepath.IsAbs(target):
			return filepath.Clean(target)
		}
		return filepath.Join(dir, target)
	}
	own = follow(root, ".git", "gitdir: ", filepath.Join(root, ".git"))
	return own, follow(own, "commondir", "", own)
}

// Identity is the same for every work tree of a repository.
func Identity(root string) string {
	_, common := gitDirs(root)
	return state.Key(common)
}

// gitFiles names the files that change with the commit, the tracked files or what is ignored.
func gitFiles(root string) []string {
	own, common := gitDirs(root)
	files := []string{
		own + "/HEAD", own + "/index", own + "/reftable", common + "/reftable", common + "/packed-refs", common + "/info/exclude", common + "/config",
		filepath.Join(state.Home(), ".gitconfig"), state.ConfigPath("../git/ignore"),
	}
	var head bytes.Buffer
	readFile(own+"/HEAD", &head)
	if ref, ok := strings.CutPrefix(strings.TrimSpace(head.String()), "ref: "); ok {
		files = append(files, filepath.Join(common, ref))
	}
	return files
}

// tree maps the path of each plain file in a commit to its id.
func tree(root, commit string) (map[string]string, error) {
	out, err := git(root, "ls-tree", "-r", "-z", commit)
	ids := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		if about, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") {
			ids[path] = about[strings.LastIndexByte(about, ' ')+1:]
		}
	}
	return ids, err
}

func shortID(id string) uint64 {
	n, _ := strconv.ParseUint(id[:min(len(id), 16)], 16, 64)
	return n
}

// At indexes a past commit in memory, with nothing that came later.
func At(root, commit string) (*Index, error) {
	ids, err := tree(root, commit)
	if err != nil {
		return nil, err
	} else if len(ids) > MaxFiles {
		return nil, tooLarge(root, ui.Count(MaxFiles)+" files")
	}
	x := &Index{Summary: Summary{Root: root, Head: commit}, Files: make([]File, len(ids))}
	var paths []string
	var todo []int
	for path := range ids {
		paths, todo = append(paths, path), append(todo, len(todo))
	}
	slices.Sort(paths)
	x.paths = namesOf(paths)

	var mu sync.Mutex
	var objects blobs
	defer objects.stop()
	x.recent = sorted(x.scan(todo, func(file int, buf *bytes.Buffer) bool {
		x.Files[file].headBlob = shortID(ids[paths[file]])
		mu.Lock()
		defer mu.Unlock()
		return objects.read(root, ids[paths[file]], buf)
	}, nil)...)
	x.History = readHistory(root, commit, &Index{})
	x.relate()
	return x, nil
}

// blobs reads objects through one git process, which a partial clone's missing object ends.
type blobs struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *blobs) read(root, id string, buf *bytes.Buffer) bool {
	if b.cmd == nil {
		cmd := gitCommand(root, "cat-file", "--batch")
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if cmd.Start() != nil {
			return false
		}
		*b = blobs{cmd, in, bufio.NewReader(out)}
	}
	fmt.Fprintln(b.in, id)
	header, _ := b.out.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		b.stop()
		return false
	}
	if size <= MaxFileSize {
		_, _ = io.CopyN(buf, b.out, int64(size))
	}
	_, err := b.out.Discard(size - buf.Len() + 1)
	return err == nil && size <= MaxFileSize
}

func (b *blobs) stop() {
	if b.cmd != nil {
		_ = b.in.Close()
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}
