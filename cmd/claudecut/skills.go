package main

import (
	"cmp"
	"fmt"

	"claudecut/launcher/setup"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

func init() {
	verbs["skills"] = verb{groupInstall, "Build your skills from pinned sources, or export ours.", &skillsCmd{}}
}

type skillsCmd struct {
	Sync   skillsSyncCmd   `cmd:"" help:"Build the skills that a YAML file lists."`
	Export skillsExportCmd `cmd:"" help:"Write the token habits and the handoff format as a skill that needs no hooks."`
}

type skillsSyncCmd struct {
	File   string `arg:"" optional:"" type:"path" help:"The list (default: skills.yaml in claudecut's config folder)."`
	DryRun bool   `help:"Fetch and build, but write nothing."`
}

func (c *skillsSyncCmd) Run() error {
	outcomes, notes, err := setup.Sync(cmp.Or(c.File, state.ConfigPath("skills.yaml")), c.DryRun)
	if err != nil {
		return err
	}
	table := ui.NewTable("skill", "change", "from")
	for _, o := range outcomes {
		table.Row(o.Skill, o.Action, o.Origin)
	}
	fmt.Print(table)
	for _, note := range notes {
		ui.Sayf("%s", note)
	}
	if c.DryRun {
		ui.Sayf("a dry run: nothing was written")
	}
	return nil
}

type skillsExportCmd struct {
	To    string `arg:"" optional:"" type:"path" help:"A .zip file to upload, or a folder of skills (default: stdout)."`
	Force bool   `help:"Replace a file that differs."`
}

func (c *skillsExportCmd) Run() error {
	if c.To == "" || c.To == "-" {
		_, err := fmt.Print(setup.PortableSkill)
		return err
	}
	file, err := setup.Export(c.To, c.Force)
	if err == nil {
		ui.Sayf("wrote %s", file)
	}
	return err
}
