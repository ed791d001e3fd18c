package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claudecut/launcher/claude"
)

// layers is the list in docs/architecture.md. A folder counts with the longest
// entry that it is in.
var layers = strings.Fields(`cmd/claudecut bench launcher/checkup launcher/setup launcher/mcpserver launcher/task
	launcher launcher/plugin minish launcher/guard launcher/prune launcher/handoff launcher/route launcher/predict
	launcher/cost presets launcher/transcript launcher/claude launcher/config launcher/git launcher/state launcher/ui bench/standin`)

func layer(pkg string) int {
	for pkg != "." && !slices.Contains(layers, pkg) {
		pkg = filepath.Dir(pkg)
	}
	return slices.Index(layers, pkg)
}

func TestImportsPointDown(t *testing.T) {
	err := filepath.WalkDir("../..", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, _ := build.ImportDir(dir, 0)
		name := strings.TrimPrefix(dir, "../../")
		if len(pkg.GoFiles) > 0 && layer(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range pkg.Imports {
			if below, ours := strings.CutPrefix(imported, "claudecut/"); ours && layer(below) < layer(name) {
				t.Errorf("%s imports %s, which is above it", name, below)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoVerbHidesASubcommand(t *testing.T) {
	for name := range verbs {
		if (claude.Grammar{}).IsSubcommand(name) {
			t.Errorf("%s is Claude Code's", name)
		}
	}
}
