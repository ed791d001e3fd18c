package main

import (
	"fmt"
	"maps"
	"slices"

	"claudecut/launcher/ui"
)

const usage = `claudecut runs your Claude Code for fewer tokens. Type it in place of claude.

Usage:
  claudecut [--preset NAME | --full] [--show] [claude's own arguments]
  claudecut COMMAND [--help]

  --preset NAME  start with that preset
  --full         start stock Claude Code
  --show         print the command instead of running it
  --presets      list the presets, with what each keeps and gives up
  --version      print Claude Code's version, then claudecut's
  --help         print this; for Claude Code's own help: claudecut --full --help
`

func printHelp() {
	fmt.Print(usage)
	for _, group := range []string{groupSee, groupAim, groupManage, groupInstall, groupInternal} {
		fmt.Printf("\n%s\n", ui.Bold.Paint(group+":"))
		for _, name := range slices.Sorted(maps.Keys(verbs)) {
			if verbs[name].group == group {
				fmt.Printf("  %-13s  %s\n", name, verbs[name].help)
			}
		}
	}
}
