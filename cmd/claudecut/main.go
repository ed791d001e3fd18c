// Claudecut runs Claude Code for fewer tokens. It is typed in place of claude.
package main

import (
	"os"

	"claudecut/launcher/ui"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		os.Exit(ui.Report(err))
	}
}

func run(args []string) error {
	if len(args) > 0 {
		if v, ours := verbs[args[0]]; ours {
			return v.run(args[0], args[1:])
		}
	}
	return launch(args)
}
