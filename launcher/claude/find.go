// Package claude knows the Claude Code CLI: where it is, what it can do, how it
// reads a command line and where it keeps the user's settings.
package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Find returns the real Claude Code: the configured one, or else the first on
// PATH or in an install folder that does not lead back to claudecut.
func Find(configured string) (*CLI, error) {
	name := "claude"
	if configured != "" {
		name = configured
	}
	for _, path := range candidates(name, configured == "") {
		if cli := inspect(path); cli != nil && !cli.Ours {
			return cli, nil
		}
	}
	if configured == "" {
		return nil, ui.Errorf("cannot find Claude Code").Exit(ui.ExitNotFound).
			Hint("install it with: npm install -g @anthropic-ai/claude-code, or set CLAUDECUT_CLAUDE_BIN to its path")
	}
	cause := "is not a program that can be run"
	if _, err := exec.LookPath(configured); err == nil {
		cause = "leads back to claudecut"
	}
	return nil, ui.Errorf("%s %s", configured, cause).Exit(ui.ExitNotFound).
		Hint("point CLAUDECUT_CLAUDE_BIN or claude_bin at Claude Code, or install it with: npm install -g @anthropic-ai/claude-code")
}

func candidates(name string, installed bool) []string {
	if strings.Contains(name, "/") {
		return []string{name}
	}
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if installed {
		for _, dir := range []string{".local/bin", ".claude/local", ".npm-global/bin", ".bun/bin", ".volta/bin"} {
			dirs = append(dirs, filepath.Join(state.Home(), dir))
		}
		dirs = append(dirs, SystemFolders...)
	}
	for i, dir := range dirs {
		dirs[i] = filepath.Join(dir, name)
	}
	return dirs
}

// SystemFolders are the install folders outside the home. Tests empty the list.
var SystemFolders = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}

// Self is the path of this binary. A link to it on PATH is preferred, since a
// package manager's link outlives the version that it points to.
func Self() string {
	path, err := os.Executable()
	if err != nil {
		return "claudecut"
	}
	if link, err := exec.LookPath("claudecut"); err == nil && isSelf(link) {
		return link
	}
	return path
}

func isSelf(path string) bool {
	self, _ := os.Executable()
	a, errA := os.Stat(self)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}
