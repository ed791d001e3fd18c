package main

import (
	"os"

	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

func init() {
	verbs["hook"] = verb{groupInternal, "answer one event of the plugin, given as JSON on stdin", &hookCmd{}}
}

type hookCmd struct{}

// Run always succeeds, since Claude Code takes a hook's failure as a verdict.
func (hookCmd) Run() error { //nolint:unparam // kong needs the result
	if err := plugin.Dispatch(os.Stdin, os.Stdout); err != nil {
		ui.Report(err)
	}
	return nil
}
