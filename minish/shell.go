package minish

import (
	"cmp"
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

func pickShell(chosen string, guarded bool) string {
	shell := cmp.Or(chosen, os.Getenv("SHELL"))
	if shell == "" || guarded && !ReadsLikeBash(shell) {
		shell, _ = exec.LookPath("bash")
	}
	return cmp.Or(shell, "/bin/sh")
}
