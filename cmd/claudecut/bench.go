package main

import "claudecut/launcher/ui"

func init() {
	verbs["bench"] = verb{groupSee, "compare what presets cost on the same work", &benchCmd{}}
}

type benchCmd struct {
	Cost benchCostCmd `cmd:"" default:"withargs" help:"Compare what presets cost (the default)."`
}

type benchCostCmd struct{}

func (benchCostCmd) Run() error { return ui.Errorf("the bench is not built yet") }
