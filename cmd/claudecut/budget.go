package main

import (
	"fmt"
	"strings"
	"time"

	"claudecut/launcher"
	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
)

func init() {
	verbs["budget"] = verb{groupSee, "Show recent use, and when a limit will be reached.", &budgetCmd{}}
}

type budgetCmd struct {
	JSON bool `help:"Print JSON."`
}

func (c *budgetCmd) Run(cfg *config.Config) error {
	plan, err := cost.LoadPlan()
	if err != nil {
		ui.Sayf("the plan's figures are left out until the next session records them: %v", err)
	}
	budget := cost.Measure(scanTranscripts(), plan, &cfg.Costs, time.Now())
	return showCosts(budget, &budget.Gaps, c.JSON)
}

// holdForBudget stops a -p run as the plugin would, but with a failing status.
// A stream of prompts is the plugin's to hold, and a slash command is never held.
func holdForBudget(cli *claude.CLI, cfg *config.Config, plan *launcher.Plan) error {
	if !bool(cfg.Budget.Block) || plan.Preset == nil || !plan.Preset.Plugin {
		return nil
	}
	args := cli.Help.Scan(plan.Args)
	if !args.Has("--print") || args.Last("--input-format") == "stream-json" || strings.HasPrefix(args.Last("")+args.Last("--"), "/") {
		return nil
	}
	return cost.HoldRun(cfg)
}

// showCosts prints a report, and then says what it could not count.
func showCosts(report fmt.Stringer, gaps *cost.Gaps, asJSON bool) error {
	err := show(report, asJSON)
	for _, warning := range gaps.Warnings() {
		ui.Sayf("%s", warning)
	}
	return err
}
