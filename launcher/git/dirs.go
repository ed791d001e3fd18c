package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Dirs finds the folder of a work tree's HEAD, and the one that all work trees share. It starts no program.
func Dirs(root string) (own, common string) {
	follow := func(dir, file, prefix, fallback string) string {
		switch target := Pointer(filepath.Join(dir, file), prefix); {
		case target == "":
			return fallback
		case filepath.IsAbs(target):
			return filepath.Clean(target)
		default:
			return filepath.Join(dir, target)
		}
	}
	own = follow(root, ".git", "gitdir: ", filepath.Join(root, ".git"))
	return own, follow(own, "commondir", "", own)
}

// Pointer returns what follows prefix in one of git's one-line files, such as HEAD, or "".
func Pointer(path, prefix string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 8<<10 {
		return ""
	}
	line, _ := os.ReadFile(path)
	if target, ok := strings.CutPrefix(strings.TrimSpace(string(line)), prefix); ok {
		return target
	}
	return ""
}

// Origin is the folder of the repository that root is a work tree of: root itself, unless it is a linked one.
func Origin(root string) string {
	own, common := Dirs(root)
	switch {
	case own == common:
		return root
	case strings.HasPrefix(filepath.Base(common), "."):
		return filepath.Dir(common)
	}
	return common
}
