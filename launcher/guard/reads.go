package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// File is one that a call would read whole.
type File struct {
	Path string
	Size int64
}

// GatesReads reports whether calls need to be shown to Read before they run.
func (g *Guard) GatesReads() bool { return g.enforcing() && bool(g.Guard.RefuseReads) }

// Read refuses a call that reads very large files whole, once for each file.
func (g *Guard) Read(files []File) {
	if !g.GatesReads() {
		return
	}
	var large []File
	for _, f := range files {
		if key := state.Key(f.Path); f.Size > int64(g.Guard.LargeFile) && !slices.Contains(g.Session.RefusedReads, key) {
			g.Session.RefusedReads, large = append(g.Session.RefusedReads, key), append(large, f)
		}
	}
	if len(large) > 0 {
		f := large[0]
		g.add(Verdict{Kind: "refusal", Reason: "read", Refuse: fmt.Sprintf(
			"%s is %s bytes, and every later request pays for what you read. Search it (grep -n), then read only the lines you need "+
				"(sed -n, or offset and limit). If you need all of it, repeat this call and it will run.", f.Path, ui.Count(f.Size))})
	}
}

// ReadWhole is the file that the Read tool would return as text, if there is one.
func ReadWhole(dir, path string) []File {
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".ipynb"}, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	return stat(resolve(dir, path))
}

// resolve is "" for a path that is not known, or that hangs on a folder that is not.
func resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(state.Home(), rest)
	}
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path == "" || dir == "":
		return ""
	}
	return filepath.Join(dir, path)
}

func stat(paths ...string) []File {
	var files []File
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, File{path, info.Size()})
		}
	}
	return files
}
