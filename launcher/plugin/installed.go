package plugin

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// RunScript is the file in an installed copy that finds the binary. Commands in
// the user's settings go through it, so they hold no path that could go stale.
const RunScript = "run"

// InstalledDir is where Claude Code finds the plugin in every session.
func InstalledDir() string {
	dir, _ := filepath.Abs(filepath.Join(claude.ConfigDir(), "skills", Name))
	return dir
}

// Copy is the plugin as setup installs it.
type Copy struct {
	Binary string `json:"binary"`
	Hooks  bool   `json:"hooks"`
	MCP    bool   `json:"mcp"`
	// Keys holds the hash of each file as it was written.
	Keys map[string]string `json:"keys"`
}

// The record is inside the copy, because an editor may start Claude Code without
// the variables that name our folders.
func copyRecord(dir string) state.Record[Copy] {
	return state.Record[Copy]{Path: filepath.Join(dir, "copy.json"), Version: 1}
}

// ReadCopy describes the copy in dir. Binary is empty if there is none.
func ReadCopy(dir string) (Copy, error) { return copyRecord(dir).Load() }

// Files is what this version of claudecut puts in the copy.
func (c Copy) Files() map[string][]byte {
	files := Files(Options{Binary: c.Binary})
	if !c.Hooks {
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "hooks/") })
	}
	if c.Hooks || c.MCP {
		files[RunScript] = []byte("# Starts claudecut, wherever it is now. Without it, does nothing.\n" +
			"for bin in " + ui.Quote(c.Binary) + " claudecut; do\n" +
			"\tcommand -v \"$bin\" >/dev/null && exec \"$bin\" \"$@\"\ndone\nexit 0\n")
	}
	if c.MCP {
		files[".mcp.json"] = []byte(`{"mcpServers": {"claudecut": {"command": "/bin/sh", "args": ["${CLAUDE_PLUGIN_ROOT}/` + RunScript + `", "mcp-server"]}}}` + "\n")
	}
	return files
}

func keys(files map[string][]byte) map[string]string {
	all := map[string]string{}
	for name, data := range files {
		all[name] = state.Key(string(data))
	}
	return all
}

// Outdated reports whether this version of claudecut would write other files.
func (c Copy) Outdated() bool { return !maps.Equal(c.Keys, keys(c.Files())) }

// Damaged lists the files in dir that are not as they were written.
func (c Copy) Damaged(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Keys)), func(name string) bool {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return state.Key(string(data)) == c.Keys[name]
	})
}

// Write makes dir hold the copy. Each file appears whole, and the record comes
// last, so the next write finishes one that was cut short.
func (c Copy) Write(dir string) error {
	old, _ := ReadCopy(dir)
	files := c.Files()
	err := writeFiles(dir, files)
	for name := range old.Keys {
		if files[name] == nil && filepath.IsLocal(name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	if err != nil {
		return err
	}
	c.Keys = keys(files)
	return copyRecord(dir).Save(c)
}

// writeFiles leaves alone those that are right.
func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		file := filepath.Join(dir, name)
		if old, _ := os.ReadFile(file); !bytes.Equal(old, data) {
			if err := state.Write(file, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// refresh brings the installed copy up to date with a binary that was upgraded
// or moved. A second claudecut on the machine leaves the first one's copy alone.
func refresh() error {
	dir := InstalledDir()
	c, err := ReadCopy(dir)
	if err != nil || c.Binary == "" {
		return err
	}
	if _, gone := exec.LookPath(c.Binary); gone != nil {
		c.Binary = claude.Self()
	}
	if physical(c.Binary) == physical(claude.Self()) && c.Outdated() {
		return c.Write(dir)
	}
	return nil
}

func physical(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}
