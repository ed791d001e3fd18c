package cost

import (
	"cmp"
	"slices"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Decisions sums up the log of what claudecut chose to do.
type Decisions struct {
	Total int           `json:"total"`
	Rows  []DecisionRow `json:"decisions"`
}

// DecisionRow is the decisions of one kind and reason.
type DecisionRow struct {
	Kind     string    `json:"kind"`
	Reason   string    `json:"reason"`
	Count    int       `json:"count"`
	Sessions int       `json:"sessions"`
	Freed    int       `json:"tokens_freed"`
	Last     time.Time `json:"last"`
}

// SumDecisions reads the log for a period.
func SumDecisions(p Period) (*Decisions, error) {
	log, err := state.Decisions()
	from, to := p.milliseconds()
	log = slices.DeleteFunc(log, func(d state.Decision) bool { return d.Time.UnixMilli() < from || d.Time.UnixMilli() >= to })
	slices.SortFunc(log, func(a, b state.Decision) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Session, b.Session))
	})
	sum := &Decisions{Total: len(log), Rows: []DecisionRow{}}
	for i, d := range log {
		first := i == 0 || d.Kind != log[i-1].Kind || d.Reason != log[i-1].Reason
		if first {
			sum.Rows = append(sum.Rows, DecisionRow{Kind: d.Kind, Reason: d.Reason})
		}
		row := &sum.Rows[len(sum.Rows)-1]
		row.Count, row.Freed = row.Count+1, row.Freed+d.Freed
		if d.Session != "" && (first || d.Session != log[i-1].Session) {
			row.Sessions++
		}
		if d.Time.After(row.Last) {
			row.Last = d.Time
		}
	}
	return sum, err
}

func (d *Decisions) String() string {
	if d.Total == 0 {
		return "No decisions were logged: no warning, tier change, gear, refusal or prune.\n"
	}
	table := ui.NewTable("decision", "reason", ">times", ">sessions", ">tokens freed", "last")
	for _, row := range d.Rows {
		freed := ""
		if row.Freed > 0 {
			freed = ui.Count(row.Freed)
		}
		table.Row(row.Kind, row.Reason, ui.Count(row.Count), ui.Count(row.Sessions), freed, date(row.Last))
	}
	return table.String()
}
