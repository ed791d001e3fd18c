package main

import (
	"github.com/alecthomas/kong"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// The groups under which --help lists the verbs.
const (
	groupSee      = "See what it costs"
	groupAim      = "Aim a task"
	groupManage   = "Manage"
	groupInstall  = "Change Claude Code's own config"
	groupInternal = "Started by Claude Code"
)

// verb is a command of ours. Each registers itself from its own file.
type verb struct {
	group string
	help  string
	// cmd points to a kong grammar. A Run method may ask for a *config.Config,
	// which is then loaded for the working directory.
	cmd any
}

var verbs = map[string]verb{}

// parser builds the grammar of this verb alone, so that no verb pays for another.
func (v verb) parser(name string) (*kong.Kong, error) {
	return kong.New(v.cmd, kong.Name("claudecut "+name), kong.Description(v.help),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindSingletonProvider(func() (*config.Config, error) { return config.Load(".") }))
}

func (v verb) run(name string, args []string) error {
	parser, err := v.parser(name)
	if err != nil {
		return err
	}
	ctx, err := parser.Parse(args)
	if err != nil {
		return ui.Errorf("%s: %w", name, err).Hint("see: claudecut %s --help", name).Exit(ui.ExitUsage)
	}
	return ctx.Run()
}
