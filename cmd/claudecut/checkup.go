package main

import (
	"fmt"
	"os"

	"claudecut/launcher/checkup"
	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

func init() {
	verbs["checkup"] = verb{groupManage, "Check that all works here, and say how to fix what does not.", &checkupCmd{}}
}

type checkupCmd struct {
	Deep bool `help:"Also run each registered command, and short sessions against a local stand-in for the API."`
	Fix  bool `help:"Offer each repair in turn."`
	Yes  bool `short:"y" help:"With --fix, make the safe repairs without asking."`
	JSON bool `help:"Print JSON."`
}

func (c *checkupCmd) Run() error {
	if c.Yes && !c.Fix {
		return ui.Errorf("--yes answers the questions of --fix").Hint("run: claudecut checkup --fix --yes").Exit(ui.ExitUsage)
	}
	cfg, broken := config.Load(".")
	findings, cli := checkup.Run(cfg, broken)
	for i := range findings {
		if err := c.offer(&findings[i], cfg.Repair == "auto"); err != nil {
			return err
		}
	}
	if c.Deep && cli != nil {
		findings = append(findings, checkup.Deep(cli)...)
	}
	faults := 0
	for _, f := range findings {
		if f.Status == checkup.Fault {
			faults++
		}
	}
	if !c.JSON {
		printFindings(findings)
	} else if err := ui.JSON(os.Stdout, map[string]any{"healthy": faults == 0, "findings": findings}); err != nil {
		return err
	}
	if faults > 0 {
		return ui.Errorf("faults found: %d", faults)
	}
	return nil
}

func (c *checkupCmd) offer(f *checkup.Finding, auto bool) (err error) {
	if f.Repair == nil {
		return nil
	}
	agreed := f.Repair.Safe && (c.Yes || auto)
	if !agreed && c.Fix && !c.Yes {
		agreed, err = ui.Confirm(fmt.Sprintf("%s: %s\nRepair: %s?", f.Check, f.Text, f.Fix))
	}
	if agreed {
		f.Mend()
	}
	return err
}

func printFindings(findings []checkup.Finding) {
	table := ui.NewTable("", "", "")
	for _, f := range findings {
		table.Row(string(f.Status), f.Check, f.Text)
		switch {
		case f.Status == checkup.Fixed:
			table.Row("", "", "done: "+f.Fix)
		case f.Repair != nil:
			table.Row("", "", "fix: "+f.Fix+", with: claudecut checkup --fix")
		case f.Fix != "":
			table.Row("", "", "fix: "+f.Fix)
		}
	}
	fmt.Print(table)
}
