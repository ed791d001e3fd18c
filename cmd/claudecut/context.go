package main

import (
	"context"
	"os"

	"claudecut/bench"
	"claudecut/launcher/config"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

func init() {
	verbs["context"] = verb{groupSee, "Show what a session here costs before the first word.", &contextCmd{}}
}

type contextCmd struct {
	Preset string `placeholder:"NAME" help:"The preset to set beside stock, in place of the configured one."`
	Yes    bool   `short:"y" help:"Do not ask before running the hooks of a project that you have not trusted."`
	JSON   bool   `help:"Print JSON."`
}

func (c *contextCmd) Run(cfg *config.Config) error {
	preset, err := presets.Chosen(c.Preset, cfg)
	if err != nil {
		return err
	}
	rig, err := findRig(cfg)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if !c.Yes && ui.IsTerminal(os.Stdin) && bench.RunsUntrusted(dir) {
		if err := confirm("You have not trusted this folder in Claude Code. Run its hooks and MCP servers, as claude -p would?"); err != nil {
			return err
		}
	}
	report, err := interruptible(func(ctx context.Context) (*bench.Context, error) { return rig.Context(ctx, dir, preset) })
	if err != nil {
		return err
	}
	return show(report, c.JSON)
}
