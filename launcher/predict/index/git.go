package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claudecut/launcher/state"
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

// OnNoBranch returns those of the paths that none of the latest local branches has.
func OnNoBranch(root string, paths []string) []string {
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil || len(paths) == 0 {
		return paths
	}
	// The branch checked out does not count: a file deleted from it may not be committed yet.
	tips, _ := git(root, "for-each-ref", "--count=20", "--sort=-committerdate", "--format=%(if)%(HEAD)%(then)%(else)%(objectname)%(end)", "refs/heads")
	for tip := range strings.FieldsSeq(tips) {
		ids, _ := tree(root, tip)
		paths = slices.DeleteFunc(paths, func(path string) bool { return ids[path] != "" })
	}
	return paths
}

func shortID(id string) uint64 {
	n, _ := strconv.ParseUint(id[:min(len(id), 16)], 16, 64)
	return n
}
