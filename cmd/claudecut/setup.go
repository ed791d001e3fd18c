package main

import (
	"fmt"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/setup"
	"claudecut/launcher/ui"
)

func init() {
	verbs["setup"] = verb{groupInstall, "Load pruning and the guard in every session, editors included.", &setupCmd{}}
}

// consent holds the flags of a verb that changes Claude Code's config.
type consent struct {
	Yes    bool `short:"y" help:"Do not ask first."`
	DryRun bool `help:"Show the change and write nothing."`
}

type setupCmd struct {
	Consent      consent     `embed:""`
	Force        bool        `xor:"force" help:"Replace your own status line; uninstall brings it back."`
	MCP          *bool       `xor:"mcp" negatable:"" help:"Register claudecut's MCP server."`
	Rules        *bool       `xor:"rules" negatable:"" help:"Add a short block of token habits to your CLAUDE.md."`
	NoHooks      bool        `xor:"force" help:"Install only the skills."`
	NoStatusline bool        `xor:"force" help:"Add no status line, and so leave settings.json alone."`
	Link         config.Path `xor:"force,mcp,rules" placeholder:"DIR" help:"Instead, move the hand-edited parts of ~/.claude into DIR and link them back."`
}

func (c *setupCmd) Run() error {
	if c.Link != "" {
		plan, err := setup.Link(string(c.Link))
		return c.Consent.apply(plan, err, "linked")
	}
	o := setup.Installed()
	o.Hooks, o.StatusLine, o.Force = !c.NoHooks, !c.NoStatusline, c.Force
	if c.MCP != nil {
		o.MCP = *c.MCP
	}
	if c.Rules != nil {
		o.Rules = *c.Rules
	}
	plan, err := setup.Install(o)
	if err := c.Consent.apply(plan, err, "set up for new sessions; claudecut uninstall undoes it"); err != nil || c.Consent.DryRun || c.NoHooks {
		return err
	}
	cfg, _ := config.Load(".")
	if cli, err := claude.Find(string(cfg.ClaudeBin)); err == nil && cli.Version != "" && !cli.AtLeast(claude.FirstWithMods) {
		ui.Sayf("pruning and the guard are off until Claude Code %s is updated to %s or later", cli.Version, claude.FirstWithMods)
	}
	return nil
}

// apply shows a plan, asks, and carries it out.
func (c consent) apply(plan *setup.Plan, err error, done string) error {
	if err != nil {
		return err
	}
	fmt.Print(plan)
	for _, note := range plan.Notes {
		ui.Sayf("%s", note)
	}
	switch {
	case plan.Empty():
		ui.Sayf("nothing to change")
		return nil
	case c.DryRun:
		ui.Sayf("a dry run: nothing was written")
		return nil
	case !c.Yes:
		if err := confirm("Make these changes?"); err != nil {
			return err
		}
	}
	err = plan.Apply()
	if plan.Backups != "" {
		ui.Sayf("the files as they were: %s", plan.Backups)
	}
	if err == nil {
		ui.Sayf("%s", done)
	}
	return err
}
