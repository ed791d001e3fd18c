package index

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"claudecut/launcher/ui"
)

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
