package main

import (
	"fmt"
	"os"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
)

func init() {
	verbs["budget"] = verb{groupSee, "show use in this window and week, and when a limit will be reached", &budgetCmd{}}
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

// showCosts prints a report, and then says what it could not count.
func showCosts(report fmt.Stringer, gaps *cost.Gaps, asJSON bool) (err error) {
	if asJSON {
		err = ui.JSON(os.Stdout, report)
	} else {
		_, err = fmt.Print(report)
	}
	for _, warning := range gaps.Warnings() {
		ui.Sayf("%s", warning)
	}
	return err
}
