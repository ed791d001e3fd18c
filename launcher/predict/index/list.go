package index

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"claudecut/launcher/git"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// maxHomeFiles stops a command typed in the home folder, which is no project, from reading it all.
const maxHomeFiles = 2000

// listing is the files of a project, and what to watch for a change in the list.
type listing struct {
	paths   []string
	watched []string
	sums    map[string]uint64
	head    string
	headIDs map[string]string
}

func tooLarge(root, limit string) error {
	return ui.Errorf("%s has more than %s, too much to index", root, limit).Hint("run it in one project's folder, or list generated folders in .gitignore")
}

// list asks git where it can, and otherwise walks the folder.
func list(root string) (*listing, error) {
	l := &listing{}
	var out string
	_, err := os.Lstat(filepath.Join(root, ".git"))
	if err == nil {
		var wg sync.WaitGroup
		wg.Go(func() {
			if l.head = Resolve(root, "HEAD"); l.head != "" {
				l.headIDs, _ = tree(root, l.head)
			}
		})
		out, err = git.Run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		wg.Wait()
	}
	// Git names no empty folder, yet a file may appear in one, so the walk runs either way.
	w := walker{root: root, wantFiles: err != nil, limit: MaxFiles, sums: map[string]uint64{}}
	if home, _ := filepath.EvalSymlinks(state.Home()); root == home || root == "/" {
		w.limit = maxHomeFiles
	}
	if err := w.walk(".", nil); err != nil && w.wantFiles {
		return nil, err
	}
	l.paths, l.watched, l.sums = w.files, slices.Concat(w.folders, gitFiles(root)), w.sums
	if !w.wantFiles {
		l.paths = slices.DeleteFunc(strings.Split(out, "\x00"), func(p string) bool { return !filepath.IsLocal(p) })
	}
	// A home folder may be a repository, with our own files in it.
	for _, own := range []string{state.Path(), state.CachePath()} {
		if rel, err := filepath.Rel(root, own); err == nil && filepath.IsLocal(rel) {
			ours := func(p string) bool { return strings.HasPrefix(p+"/", rel+"/") }
			l.paths, l.watched = slices.DeleteFunc(l.paths, ours), slices.DeleteFunc(l.watched, ours)
		}
	}
	if len(l.paths) > MaxFiles {
		return nil, tooLarge(root, ui.Count(MaxFiles)+" files")
	}
	slices.Sort(l.paths)
	l.paths = slices.Compact(l.paths)
	seen := map[string]bool{".": true}
	for _, file := range l.paths {
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			seen[dir], l.watched = true, append(l.watched, dir)
		}
	}
	slices.Sort(l.watched)
	l.watched = slices.Compact(l.watched)
	return l, nil
}
