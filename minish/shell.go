package minish

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// ReadsLikeBash reports whether a shell splits a command as the permission
// check does. Under another, a command that looks harmless may not be.
func ReadsLikeBash(shell string) bool {
	return !slices.Contains([]string{"fish", "nu", "csh", "tcsh", "elvish", "xonsh", "pwsh", "rc", "ion", "murex", "ysh"}, filepath.Base(shell))
}

// pickShell falls back on bash. Under the user's rules it takes $SHELL only
// where Claude Code would: dash reads [[ a > b ]] as a write to b.
func pickShell(chosen string, guarded bool) string {
	if chosen != "" && (!guarded || ReadsLikeBash(chosen)) {
		return chosen
	}
	shells := []string{os.Getenv("SHELL"), "bash", "zsh"}
	if guarded {
		shells = slices.DeleteFunc(append([]string{os.Getenv("CLAUDE_CODE_SHELL")}, shells...), func(shell string) bool {
			return filepath.Base(shell) != "bash" && filepath.Base(shell) != "zsh"
		})
	}
	for _, shell := range shells {
		if path, err := exec.LookPath(shell); err == nil {
			return path
		}
	}
	return "/bin/sh"
}
