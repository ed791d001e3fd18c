package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"claudecut/launcher"
	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/task"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

func init() {
	verbs["task"] = verb{groupAim, "Start a session with a task's likely files and a model to suit.", &taskCmd{}}
}

type taskCmd struct {
	Task    string   `arg:"" help:"The task, in your own words."`
	Rest    []string `arg:"" optional:"" name:"claude-flags" help:"After --, any other flags for Claude Code."`
	Preset  string   `xor:"preset" placeholder:"NAME" help:"The preset to launch with."`
	Full    bool     `xor:"preset" help:"Launch stock Claude Code."`
	Model   string   `placeholder:"MODEL" help:"Use this model, whatever the task."`
	Print   bool     `short:"p" help:"Print the reply and exit, as claude -p does."`
	Yes     bool     `short:"y" help:"Do not ask first."`
	Show    bool     `help:"Show the plan, and stop."`
	Quiet   bool     `short:"q" xor:"detail" help:"Leave out the plan and the progress."`
	Verbose bool     `short:"v" xor:"detail" help:"Add the doubtful files, the outline and, with --show, the command."`
}

// split parts the flags for Claude Code from the words of a task that was not quoted.
func (c *taskCmd) split(cli *claude.CLI) (text string, flags []string, err error) {
	end := slices.IndexFunc(c.Rest, func(word string) bool { return strings.HasPrefix(word, "-") })
	if end < 0 {
		end = len(c.Rest)
	}
	if c.Model != "" {
		flags = append(flags, "--model="+c.Model)
	}
	if c.Print {
		flags = append(flags, "--print")
	}
	for _, arg := range cli.Help.Scan(c.Rest[end:]) {
		if arg.Flag == "" || arg.Flag == "--" {
			return "", nil, ui.Errorf("%q is neither part of the task nor of a flag", arg.Words[0]).Hint("put the whole task in quotes").Exit(ui.ExitUsage)
		}
	}
	text, err = taskText(append([]string{c.Task}, c.Rest[:end]...))
	return text, append(flags, c.Rest[end:]...), err
}

func (c *taskCmd) Run(cfg *config.Config) error {
	cli, missing := claude.Find(string(cfg.ClaudeBin))
	if missing != nil && !c.Show {
		return missing
	} else if missing != nil {
		cli = &claude.CLI{}
	}
	text, flags, err := c.split(cli)
	if err != nil {
		return err
	}
	if c.Full {
		c.Preset = presets.Stock
	}
	preset, err := presets.Chosen(c.Preset, cfg)
	if err != nil {
		return err
	}
	aim, err := c.agree(task.Request{Text: text, Flags: append(preset.Flags, cli.Help.Scan(flags)...), Config: cfg, Index: indexOptions()}, preset.Name)
	if err != nil || c.Show && (!c.Verbose || missing != nil) {
		return err
	}
	plan, err := launcher.New(cli, cfg, c.Preset, append(flags, aim.Args(cli.Help)...))
	if err != nil {
		return err
	}
	return start(cli, plan, c.Show)
}

// agree shows the plan for the task until the user takes it or cancels.
func (c *taskCmd) agree(r task.Request, preset string) (*task.Aim, error) {
	if c.Quiet {
		r.Index.Progress = nil
	}
	for {
		aim := task.Prepare(r)
		for _, err := range aim.Skipped {
			ui.Report(err)
		}
		switch {
		case c.Show:
			fmt.Print(aim.Summary(preset, c.Verbose))
			return aim, nil
		case !c.Quiet:
			fmt.Fprint(os.Stderr, aim.Summary(preset, c.Verbose))
		default:
			for _, w := range aim.Budget {
				ui.Sayf("%s", w.Text)
			}
		}
		if c.Yes {
			return aim, nil
		}
		switch reply, err := aim.Review(); reply {
		case task.Go:
			return aim, nil
		case task.Cancel:
			return nil, cmp.Or(err, errCancelled)
		}
		r.Text = aim.Text
	}
}
