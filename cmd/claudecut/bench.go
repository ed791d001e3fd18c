package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"claudecut/bench"
	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

func init() {
	verbs["bench"] = verb{groupSee, "Compare what presets cost on the same work.", &benchCmd{}}
}

type benchCmd struct {
	Cost    benchCostCmd    `cmd:"" default:"withargs" help:"Compare what presets cost (the default)."`
	Predict benchPredictCmd `cmd:"" help:"Score file prediction against a repository's own history, beside plain BM25."`
}

// Help adds the modes to --help.
func (benchCmd) Help() string {
	return `There are three modes:

	claudecut bench            scripted sessions, with no account
	claudecut bench --replay   an estimate from your own sessions
	claudecut bench --live     real runs on your account`
}

type benchCostCmd struct {
	Replay  bool     `xor:"mode" help:"Estimate what your own sessions would have cost."`
	Live    bool     `xor:"mode" help:"Run real tasks on your account. This spends quota."`
	Presets []string `aliases:"preset" placeholder:"NAME" help:"What to compare: presets, flags-only or baseline (default: stock,flags-only,read-edit,sh)."`
	Model   string   `placeholder:"MODEL" help:"With --replay or --live, the model of every arm (default: opus)."`
	Cache   string   `placeholder:"5m|1h" help:"Without --live, the cache's lifetime (default: 5m, or with --replay your own)."`
	JSON    bool     `help:"Print JSON."`

	Tasks  []string `group:"With --live:" placeholder:"TASK" help:"hello, inspect, trace, lookup, recall, all, or a YAML file (default: hello,inspect,trace)."`
	Repeat count    `group:"With --live:" placeholder:"N" help:"How many times to run each (default: 1)."`
	Dir    string   `group:"With --live:" type:"existingdir" placeholder:"DIR" help:"The project, of which each run gets a copy (default: this folder)."`
	Effort *string  `group:"With --live:" enum:"low,medium,high,xhigh,max" placeholder:"LEVEL" help:"The effort of every arm, from low to max (default: medium)."`
	Yes    bool     `group:"With --live:" short:"y" help:"Do not ask first."`
}

// Validate refuses a flag that would be passed over in silence.
func (c *benchCostCmd) Validate() error {
	switch {
	case !c.Live && (c.Tasks != nil || c.Repeat > 0 || c.Dir != "" || c.Effort != nil):
		return ui.Errorf("--tasks, --repeat, --dir and --effort need --live")
	case !c.Live && !c.Replay && c.Model != "":
		return ui.Errorf("--model needs --replay or --live")
	case c.Cache != "" && (c.Live || c.Cache != "5m" && c.Cache != "1h"):
		return ui.Errorf("--cache is 5m or 1h, and does not go with --live")
	case c.Repeat > 100:
		return ui.Errorf("--repeat is from 1 to 100")
	}
	return nil
}

func (c *benchCostCmd) Run(cfg *config.Config) error {
	arms, err := bench.Arms(c.Presets...)
	if err != nil {
		return err
	}
	var rig bench.Rig
	if !c.Replay {
		if rig, err = findRig(cfg); err != nil {
			return err
		}
	}
	rig.Model, rig.Effort = cmp.Or(c.Model, "opus"), *cmp.Or(c.Effort, new("medium"))
	rig.Lifetime, _ = time.ParseDuration(c.Cache)
	var priced bool
	if rig.Price, priced = cost.Prices(cfg.Prices).For(rig.Model); !priced && !c.Live {
		return ui.Errorf("no price for the model %q", rig.Model).Hint("name another, or add it under prices in %s", config.UserFile()).Exit(ui.ExitUsage)
	}
	mode := c.offline
	if c.Replay {
		mode = c.replay
	} else if c.Live {
		for _, warning := range cost.CheckBudget(cfg) {
			if warning.Level == cost.Hold {
				return ui.Errorf("%s", warning.Text).Hint("see: claudecut budget")
			}
			ui.Sayf("%s", warning.Text)
		}
		mode = c.live
	}
	// A live run that fails still reports those that were paid for.
	report, err := mode(rig, arms)
	if report == nil || err != nil && len(report.Comparisons) == 0 {
		return err
	}
	report.Claude = rig.Version
	return cmp.Or(show(report, c.JSON), err)
}

func (c *benchCostCmd) offline(rig bench.Rig, arms []bench.Arm) (*bench.Report, error) {
	if ui.IsTerminal(os.Stderr) {
		ui.Sayf("running two scripted sessions under each of %d arms; this needs no account", len(arms))
	}
	rig.Lifetime = cmp.Or(rig.Lifetime, 5*time.Minute)
	return interruptible(func(ctx context.Context) (*bench.Report, error) { return rig.Offline(ctx, arms) })
}

func (c *benchCostCmd) replay(rig bench.Rig, arms []bench.Arm) (*bench.Report, error) {
	recording := bench.Record(transcript.Sessions(), 1)
	for _, err := range recording.Unread {
		ui.Sayf("left out: %v", err)
	}
	if len(recording.Scripts) == 0 {
		sayNoTranscripts()
	}
	rig.Lifetime = cmp.Or(rig.Lifetime, recording.Lifetime, 5*time.Minute)
	return rig.Replay(context.Background(), recording.Scripts, arms)
}

func (c *benchCostCmd) live(rig bench.Rig, arms []bench.Arm) (*bench.Report, error) {
	if c.Tasks == nil {
		c.Tasks = []string{"hello", "inspect", "trace"}
	}
	tasks, err := bench.Tasks(c.Tasks)
	if err != nil {
		return nil, err
	}
	plan, err := rig.Live(arms, tasks, max(int(c.Repeat), 1), cmp.Or(c.Dir, "."))
	if err != nil {
		return nil, err
	}
	if !c.Yes {
		if err := confirm(fmt.Sprintf("This spends your quota or money, on real runs of %s: %d in all. Go on?", rig.Model, plan.Runs())); err != nil {
			return nil, err
		}
	}
	return interruptible(plan.Run)
}

func findRig(cfg *config.Config) (bench.Rig, error) {
	cli, err := claude.Find(string(cfg.ClaudeBin))
	if err != nil {
		return bench.Rig{}, err
	}
	return bench.Rig{Self: claude.Self(), Claude: cli.Path, Version: cli.Version}, nil
}

// interruptible lets run stop its sessions and remove its scratch folders at a signal.
func interruptible[T any](run func(context.Context) (T, error)) (T, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	result, err := run(ctx)
	if ctx.Err() != nil {
		err = ui.Errorf("interrupted").Exit(ui.ExitInterrupted)
	}
	return result, err
}
