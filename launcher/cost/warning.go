package cost

import (
	"fmt"
	"math"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// Level is how near a limit is.
type Level int

// The levels, in rising order. Hold is Alert when the user has made it blocking.
const (
	Below Level = iota
	Warn
	Alert
	Hold
)

// Warning is a limit that has passed one of the user's levels.
type Warning struct {
	Level Level
	Text  string

	gauge Gauge
}

// CheckBudget returns a warning for each limit that is near, as of now.
func CheckBudget(cfg *config.Config) []Warning {
	plan, _ := LoadPlan()
	return Check(&cfg.Costs, plan, true, time.Now())
}

// Check is CheckBudget for a hook. It reads transcripts only if own is set and
// the user has a budget.
func Check(costs *config.Costs, plan Plan, own bool, now time.Time) []Warning {
	set, archive := &costs.Budget, &transcript.Archive{}
	if own && HasBudget(set) {
		archive = transcript.ScanRecent(transcript.Roots(), now.Add(-max(week, time.Duration(set.Window))))
	}
	var all []Warning
	for _, g := range Measure(archive, plan, costs, now).Gauges {
		if level := g.level(set); level > Below {
			text := fmt.Sprintf("%s of your %s is used", percent(g.Percent), g.Name)
			if !g.FullAt.IsZero() && g.Percent < 100 {
				text += "; at this rate it runs out in " + ui.Span(g.FullAt.Sub(now))
			}
			if !g.ResetsAt.IsZero() {
				text += "; it resets in " + ui.Span(g.ResetsAt.Sub(now))
			}
			all = append(all, Warning{level, text, g})
		}
	}
	return all
}

// HasBudget reports whether the user has set a budget of their own.
func HasBudget(b *config.Budget) bool {
	return b.WindowTokens > 0 || b.WindowUSD > 0 || b.WeekTokens > 0 || b.WeekUSD > 0
}

func (g *Gauge) level(set *config.Budget) Level {
	passed := func(p config.Percent) bool { return p > 0 && g.Percent+slack >= float64(p) }
	upper := max(set.Warn, set.Alert)
	switch {
	case passed(upper) && bool(set.Block):
		return Hold
	case passed(upper):
		return Alert
	case passed(set.Warn) || passed(set.Alert):
		return Warn
	}
	return Below
}

// slack keeps a sum of floats that should be 70% from being just under it.
const slack = 1e-9

// percent rounds down, so that 100% is never shown early.
func percent(p float64) string { return fmt.Sprintf("%.0f%%", math.Floor(p+slack)) }
