package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/alecthomas/kong"

	"claudecut/launcher/ui"
)

const usage = `claudecut runs your Claude Code for fewer tokens. Type it in place of claude.

Usage:
  claudecut [--preset NAME | --full] [--show] [claude's own arguments]
  claudecut COMMAND [--help]

  --preset NAME  Start with that preset.
  --full         Start stock Claude Code.
  --show         Print the command instead of running it.
  --presets      List the presets, with what each keeps and gives up.
  --version      Print Claude Code's version, then claudecut's.
  --help         Print this. For Claude Code's own: claudecut --full --help.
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

// printVerbHelp is kong's help, with the flags that a verb takes for its default command.
func printVerbHelp(options kong.HelpOptions, ctx *kong.Context) error {
	app := ctx.Model
	app.HelpFlag.Help = "Print this."
	summary := app.Summary()
	if node := ctx.Selected(); node != nil {
		summary = " " + node.Summary()
	} else if app.DefaultCmd != nil {
		summary, app.Flags = " [<command>] [flags]", append(app.Flags, app.DefaultCmd.Flags...)
	}
	fmt.Printf("Usage: %s%s\n", app.Name, summary)
	return kong.DefaultHelpPrinter(options, ctx)
}
