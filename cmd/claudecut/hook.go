package main

import (
	"os"

	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

func init() {
	verbs["hook"] = verb{groupInternal, "Answer one event of the plugin, given as JSON on stdin.", &hookCmd{}}
}

type hookCmd struct {
	Lines bool `help:"Answer one event a line until the input closes."`
}

// Run always succeeds on one event, since Claude Code takes a hook's failure as a verdict.
func (c hookCmd) Run() error {
	if c.Lines {
		return plugin.Serve(os.Stdin, os.Stdout)
	}
	if err := plugin.Dispatch(os.Stdin, os.Stdout); err != nil {
		ui.Report(err)
	}
	return nil
}
