package bench

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Runner is Rig.Play or Rig.Estimate.
type Runner func(ctx context.Context, script Script, arm Arm) (Result, error)

// Compare runs every script under every arm, as many at once as there are cores.
func Compare(ctx context.Context, run Runner, scripts []Script, arms []Arm) ([]Comparison, error) {
	for _, arm := range arms {
		if arm.Preset != nil && !arm.Preset.Tools.Has(toolShell, presets.Sh) {
			return nil, ui.Errorf("%s has no shell, so it cannot do the same work as the others", arm.Name).
				Hint("compare it on tasks that only read: claudecut bench --live").Exit(ui.ExitUsage)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	all := make([]Comparison, len(scripts))
	for i, script := range scripts {
		all[i] = Comparison{script.Name, make([]Row, len(arms))}
		for j, arm := range arms {
			group.Go(func() error {
				result, err := run(ctx, script, arm)
				all[i].Rows[j] = Row{Arm: arm.Name, Result: result}
				return err
			})
		}
	}
	return all, group.Wait()
}

// Sum adds comparisons of the same arms into one.
func Sum(name string, all []Comparison) Comparison {
	sum := Comparison{name, make([]Row, len(all[0].Rows))}
	for _, c := range all {
		for i, row := range c.Rows {
			sum.Rows[i].Arm = row.Arm
			sum.Rows[i].add(row.Result)
		}
	}
	return sum
}

// Offline plays the two sample sessions through the installed Claude Code.
func (rig Rig) Offline(ctx context.Context, arms []Arm) (*Report, error) {
	comparisons, err := Compare(ctx, rig.Play, Samples(), arms)
	if err != nil {
		return nil, err
	}
	return &Report{
		Mode: "offline", Model: cost.Canonical(rig.Model), Effort: rig.Effort, Cache: ui.Span(rig.Lifetime), Comparisons: comparisons,
		Method: fmt.Sprintf("Scripted sessions, run by your Claude Code against a stand-in API: nothing was spent.\n"+
			"At %s prices, on the %s cache. first and peak are tokens in a request.", cost.Canonical(rig.Model), ui.Span(rig.Lifetime)),
	}, nil
}

// longSession is the requests from which a session is reported as long.
const longSession = 100

// Replay estimates what recorded sessions would have cost under each arm.
func (rig Rig) Replay(ctx context.Context, scripts []Script, arms []Arm) (*Report, error) {
	each, err := Compare(ctx, rig.Estimate, scripts, arms)
	if err != nil {
		return nil, err
	}
	var long []Comparison
	for i, script := range scripts {
		if script.Requests >= longSession {
			long = append(long, each[i])
		}
	}
	comparisons := []Comparison{}
	if len(each) > 0 {
		comparisons = append(comparisons, Sum(fmt.Sprintf("all sessions (%s), estimated", ui.Count(len(each))), each))
	}
	if 0 < len(long) && len(long) < len(each) {
		comparisons = append(comparisons, Sum(fmt.Sprintf("those of %d requests and more (%s), estimated", longSession, ui.Count(len(long))), long))
	}
	return &Report{
		Mode: "replay", Estimate: true, Model: cost.Canonical(rig.Model), Cache: ui.Span(rig.Lifetime), Comparisons: comparisons,
		Method: fmt.Sprintf("An estimate, from the sizes and pauses of your sessions, at %s prices on the %s cache.\n"+
			"It leaves out subagents, and what CLAUDE.md and MCP servers add to each request.", cost.Canonical(rig.Model), ui.Span(rig.Lifetime)),
	}, nil
}
