package index

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claudecut/launcher/git"
	"claudecut/launcher/state"
)

// Resolve returns the id of the commit that rev names, or "".
func Resolve(root, rev string) string {
	id, _ := git.Run(root, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	return strings.TrimSpace(id)
}

// Identity is the same for every work tree of a repository.
func Identity(root string) string {
	_, common := git.Dirs(root)
	return state.Key(common)
}

// gitFiles names the files that change with the commit, the tracked files or what is ignored.
func gitFiles(root string) []string {
	own, common := git.Dirs(root)
	files := []string{
		own + "/HEAD", own + "/index", own + "/reftable", common + "/reftable", common + "/packed-refs", common + "/info/exclude", common + "/config",
		filepath.Join(state.Home(), ".gitconfig"), state.ConfigPath("../git/ignore"),
	}
	if ref := git.Pointer(own+"/HEAD", "ref: "); ref != "" {
		files = append(files, filepath.Join(common, ref))
	}
	return files
}

// tree maps the path of each plain file in a commit to its id.
func tree(root, commit string) (map[string]string, error) {
	out, err := git.Run(root, "ls-tree", "-r", "-z", commit)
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
	tips, _ := git.Run(root, "for-each-ref", "--count=20", "--sort=-committerdate", "--format=%(if)%(HEAD)%(then)%(else)%(objectname)%(end)", "refs/heads")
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
