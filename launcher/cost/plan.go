package cost

import (
	"slices"
	"strings"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/transcript"
)

// Limit is one of a plan's rate limits, as Claude Code reports it.
type Limit struct {
	Kind        string    `json:"kind"`
	PercentUsed float64   `json:"percent_used"`
	ResetsAt    time.Time `json:"resets_at,omitzero"`
}

// Plan is the latest reading of a subscription's limits.
type Plan struct {
	ReadAt time.Time `json:"read_at"`
	Limits []Limit   `json:"limits"`
}

// Each Claude config folder has its own account.
func planRecord() state.Record[Plan] {
	return state.Record[Plan]{Path: state.Path("budget", "plan-"+state.Key(transcript.Roots()[0])+".json"), Version: 1}
}

// LoadPlan returns the latest reading, which is empty off a subscription.
func LoadPlan() (Plan, error) { return planRecord().Load() }

// Record keeps the reading. An unchanged one is written again only to keep its
// age true. Unless a response has just brought it, it may be hours old, and so
// gives way to one that is further on.
func (p Plan) Record(fresh bool) error {
	old, _ := LoadPlan()
	if !fresh && slices.ContainsFunc(p.Limits, old.isPast) {
		return nil
	}
	same := slices.EqualFunc(old.Limits, p.Limits, func(a, b Limit) bool {
		return a.Kind == b.Kind && a.PercentUsed == b.PercentUsed && a.ResetsAt.Equal(b.ResetsAt)
	})
	if same && p.ReadAt.Sub(old.ReadAt).Abs() < time.Minute {
		return nil
	}
	return planRecord().Save(p)
}

// isPast reports whether p has l's limit in a later window, or further into the same one.
func (p Plan) isPast(l Limit) bool {
	return slices.ContainsFunc(p.Limits, func(own Limit) bool {
		return own.Kind == l.Kind && (own.ResetsAt.After(l.ResetsAt) || own.ResetsAt.Equal(l.ResetsAt) && own.PercentUsed > l.PercentUsed)
	})
}

// gauges leaves out a limit that has reset since the reading.
func (p Plan) gauges(now time.Time) []Gauge {
	var all []Gauge
	for _, l := range p.Limits {
		g := Gauge{Name: "plan's " + strings.ReplaceAll(l.Kind, "_", " "), Percent: l.PercentUsed, ReadAt: p.ReadAt, ResetsAt: l.ResetsAt}
		var length time.Duration
		switch l.Kind {
		case "five_hour":
			g.Name, length = "plan's 5-hour limit", 5*time.Hour
		case "seven_day":
			g.Name, length = "plan's weekly limit", week
		}
		if g.until = l.ResetsAt; g.until.IsZero() {
			g.until = p.ReadAt.Add(max(length, 5*time.Hour))
		}
		if !g.until.After(now) {
			continue
		}
		if open := length - l.ResetsAt.Sub(p.ReadAt); !l.ResetsAt.IsZero() && open > 0 && length > 0 && l.PercentUsed > 0 {
			g.PercentPerHour = l.PercentUsed / max(open, leastSpan).Hours()
			// Counted from now, since an old reading means that no session has run.
			if hours := max(0, 100-l.PercentUsed) / g.PercentPerHour; hours < l.ResetsAt.Sub(now).Hours() {
				g.FullAt = now.Add(time.Duration(hours * float64(time.Hour)))
			}
		}
		all = append(all, g)
	}
	return all
}
