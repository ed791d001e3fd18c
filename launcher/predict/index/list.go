package index

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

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

type walker struct {
	root           string
	wantFiles      bool
	limit          int
	files, folders []string
	sums           map[string]uint64
}

// rule is one line of a .gitignore, as a pattern from the root.
type rule struct {
	pattern        string
	folder, negate bool
}

func (w *walker) walk(dir string, rules []rule) error {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil && dir == "." {
		return err
	}
	w.folders, w.sums[dir] = append(w.folders, dir), entriesSum(entries)
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".gitignore" }) {
		file := path.Join(dir, ".gitignore")
		w.folders = append(w.folders, file)
		rules = append(slices.Clip(rules), readRules(w.root, file)...)
	}
	for _, e := range entries {
		if !e.IsDir() && !w.wantFiles {
			continue
		}
		switch name := path.Join(dir, e.Name()); {
		case len(w.files) > w.limit || len(w.folders) > w.limit:
			return tooLarge(w.root, ui.Count(w.limit)+" files")
		case ignored(rules, name, e.IsDir()):
		case !e.IsDir():
			w.files = append(w.files, name)
		case !isGenerated(e.Name()):
			err = w.walk(name, rules)
		}
		if errors.As(err, new(*ui.Error)) {
			return err
		}
	}
	return nil
}

// isGenerated names the folders that a project without git has had no reason to list.
func isGenerated(folder string) bool {
	switch folder {
	case ".git", ".hg", ".svn", ".jj", ".cache", ".venv", ".tox", ".next", ".gradle", ".terraform", ".mypy_cache", ".pytest_cache",
		"node_modules", "__pycache__", "venv", "site-packages", "target", "dist":
		return true
	}
	return false
}

func readRules(root, file string) []rule {
	var buf bytes.Buffer
	readFile(filepath.Join(root, file), &buf)
	text, _ := decode(buf.Bytes())
	literal := strings.NewReplacer("{", `\{`, "}", `\}`)
	dir := literal.Replace(strings.NewReplacer("[", `\[`, "*", `\*`, "?", `\?`).Replace(path.Dir(file)))
	var rules []rule
	for line := range strings.Lines(string(text)) {
		var r rule
		if line = strings.TrimRight(line, " \r\n"); line == "" || line[0] == '#' {
			continue
		}
		line, r.negate = strings.CutPrefix(line, "!")
		if line, r.folder = strings.CutSuffix(line, "/"); !strings.Contains(line, "/") {
			line = "**/" + line
		}
		r.pattern = path.Join(dir, literal.Replace(line))
		rules = append(rules, r)
	}
	return rules
}

func ignored(rules []rule, name string, folder bool) bool {
	for _, r := range slices.Backward(rules) {
		if (folder || !r.folder) && doublestar.MatchUnvalidated(r.pattern, name) {
			return !r.negate
		}
	}
	return false
}
