package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"claudecut/launcher"
	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// version is set by the build.
var version = "dev"

// launch is everything but a verb: it starts Claude Code.
func launch(words []string) error {
	if os.Getenv(claude.ProbeVariable) != "" {
		fmt.Println(claude.ProbeVariable)
		return nil
	}
	cfg, broken := config.Load(".")
	cli, missing := claude.Find(string(cfg.ClaudeBin))
	if missing != nil {
		cli = &claude.CLI{Banner: "Claude Code was not found"}
	}
	line, err := launcher.Split(cli.Help, words)
	switch {
	case err != nil:
		return err
	case line.Help:
		printHelp()
		return nil
	case line.Presets:
		if at := slices.IndexFunc(line.Args, func(word string) bool { return word != "--json" }); at >= 0 {
			return ui.Errorf("--presets cannot be used with %s", line.Args[at]).Hint("to start with a preset, write --preset NAME").Exit(ui.ExitUsage)
		}
		if broken != nil {
			ui.Report(broken)
		}
		return printPresets(cfg, len(line.Args) > 0)
	case line.Version:
		fmt.Printf("%s\nclaudecut %s\n", ui.Text(cmp.Or(cli.Banner, "Claude Code gave no version")), version)
		return missing
	case broken != nil && !line.Full && line.Subcommand == "":
		return broken
	case broken != nil:
		// Stock Claude Code is the way out, so nothing of ours may close it.
		ui.Sayf("%v", broken)
	}
	if missing != nil {
		return missing
	}
	plan, err := planLine(cli, cfg, line)
	if err == nil && !line.Show {
		err = holdForBudget(cli, cfg, plan)
	}
	if err != nil {
		return err
	}
	return start(cli, plan, line.Show)
}

func planLine(cli *claude.CLI, cfg *config.Config, line *launcher.Line) (*launcher.Plan, error) {
	if line.Subcommand != "" {
		plan := &launcher.Plan{Path: cli.Path, Args: line.Args}
		if line.Subcommand == "attach" && !line.Full {
			plan.Notes = []string{"attach joins a session as it was started, and cannot cut it; for that, stop it and use --resume"}
		}
		return plan, nil
	}
	if line.Full {
		line.Preset = presets.Stock
	}
	return launcher.New(cli, cfg, line.Preset, line.Args)
}

// start says how the plan differs from its preset, and then shows or runs it.
func start(cli *claude.CLI, plan *launcher.Plan, onlyShow bool) error {
	for _, note := range plan.Notes {
		ui.Sayf("%s", note)
	}
	if !onlyShow {
		return plan.Exec()
	}
	command, err := plan.Show(cli.Help)
	if err == nil {
		fmt.Println(command)
	}
	return err
}
