package cost

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"claudecut/launcher/transcript"
)

// Row is the requests of one day, week, month, project, model or session.
type Row struct {
	Key string `json:"key"`
	// Project is set for a session.
	Project string `json:"project,omitempty"`
	Tally
	// PeakContext leaves out subagents, unless the row has nothing else.
	PeakContext    int       `json:"peak_context"`
	CostPerRequest float64   `json:"cost_per_request"`
	Last           time.Time `json:"last,omitzero"`

	last     int64
	sidePeak int
}

func (row *Row) count(r *transcript.Request, t *Tally) {
	row.add(t)
	row.last = max(row.last, r.At)
	if r.Thread == transcript.Main {
		row.PeakContext = max(row.PeakContext, r.Context())
	} else {
		row.sidePeak = max(row.sidePeak, r.Context())
	}
}

// rows is a set of rows by key. Requests come in runs, so it keeps the last.
type rows struct {
	byKey map[string]*Row
	last  *Row
}

func (rs *rows) get(key string) *Row {
	if rs.last == nil || rs.last.Key != key {
		if rs.last = rs.byKey[key]; rs.last == nil {
			rs.last = &Row{Key: key}
			rs.byKey[key] = rs.last
		}
	}
	return rs.last
}

func (rs *rows) sorted(order func(a, b *Row) int) []*Row {
	all := slices.AppendSeq(make([]*Row, 0, len(rs.byKey)), maps.Values(rs.byKey))
	for _, row := range all {
		row.PeakContext, row.CostPerRequest, row.Last = cmp.Or(row.PeakContext, row.sidePeak), row.PerRequest(), localTime(row.last)
	}
	slices.SortFunc(all, func(a, b *Row) int {
		if first := order(a, b); first != 0 {
			return first
		}
		return cmp.Compare(a.Key, b.Key)
	})
	return all
}

func dearestFirst(a, b *Row) int { return cmp.Compare(b.USD, a.USD) }
func oldestFirst(a, b *Row) int  { return cmp.Compare(a.last, b.last) }
