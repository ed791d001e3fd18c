package main

import (
	"fmt"

	"claudecut/launcher/config"
	"claudecut/launcher/guard"
	"claudecut/launcher/ui"
)

func init() {
	verbs["profile"] = verb{groupManage, "Swap the profile, pick one, or show what it adds.", &profileCmd{}}
}

type profileCmd struct {
	Name string `arg:"" optional:"" help:"dev, creative or show. Without it, the two are swapped."`
}

func (c *profileCmd) Run(cfg *config.Config) error {
	if problem := guard.ProfileOf(cfg).Problem; problem != "" {
		ui.Sayf("%s", problem)
	}
	_, text, err := guard.RunProfile(cfg, ".", c.Name)
	if err == nil {
		fmt.Println(ui.Lines(text))
	}
	return err
}
