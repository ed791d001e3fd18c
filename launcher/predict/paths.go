package predict

import (
	"errors"
	"os"
	"path/filepath"

	"claudecut/launcher/ui"
)

// Relative turns a path as typed in dir into one from the root. The file need not exist.
func Relative(root, dir, path string) (string, error) {
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(dir, path)
	}
	full, err := filepath.Abs(full)
	if resolved, unresolved := filepath.EvalSymlinks(full); unresolved == nil {
		full = resolved
	} else if parent, unresolved := filepath.EvalSymlinks(filepath.Dir(full)); unresolved == nil {
		full = filepath.Join(parent, filepath.Base(full))
	}
	rel, outside := filepath.Rel(root, full)
	if errors.Join(err, outside) != nil || !filepath.IsLocal(rel) {
		return "", ui.Errorf("%s is outside the project", path).Hint("name a file in %s", root)
	}
	return rel, nil
}

// Existing is Relative for files that must be there, each typed from dir or from the root.
func Existing(root, dir string, paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		from := dir
		if _, err := os.Stat(filepath.Join(dir, path)); err != nil {
			from = root
		}
		rel, err := Relative(root, from, path)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(filepath.Join(root, rel)); err != nil || !info.Mode().IsRegular() {
			return nil, ui.Errorf("no file %s", path).Hint("name a file in %s", root)
		}
		found = append(found, rel)
	}
	return found, nil
}
