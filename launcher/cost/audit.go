package cost

import (
	"cmp"
	"slices"
	"time"

	"claudecut/launcher/transcript"
)

// Groupings are the values of Query.By. The first three are spans of time.
var Groupings = []string{"day", "week", "month", "project", "model", "session"}

// Query chooses the requests of an audit, and how they are grouped.
type Query struct {
	Period
	By string
	// Recent keeps the last days, weeks or months in use when By is one of
	// those, and otherwise the last sessions.
	Recent int
}

func (q *Query) byTime() bool { return slices.Contains(Groupings[:3], q.By) }

// Report is an audit.
type Report struct {
	Period
	Totals Tally `json:"totals"`
	Cost   Split `json:"cost_usd_by_kind"`
	// Sessions counts them, and Dearest holds the first few.
	Sessions int     `json:"sessions"`
	By       string  `json:"by"`
	Rows     []*Row  `json:"rows"`
	Dearest  []*Row  `json:"dearest_sessions"`
	Causes   []Cause `json:"causes"`
	Pruning  Pruning `json:"pruning"`
	Gaps

	// sessions is oldest first, and starts counts them by how their ids begin.
	sessions []*Row
	starts   map[string]int
	// recent says that only the last few days or sessions are counted.
	recent bool
}

// Pruning is what the prunes of a report did.
type Pruning struct {
	Prunes   int     `json:"prunes"`
	Freed    int     `json:"tokens_freed"`
	SavedUSD float64 `json:"saved_usd_estimate"`
}

// auditor is one pass over an archive.
type auditor struct {
	*Report
	query    Query
	prices   *priced
	calendar calendar
	projects map[string]string
	ledger   ledger
	thread   thread

	groups, bySession rows
	// only, if it is set, holds the sessions to count.
	only map[string]bool
	// watch, if it is set, sees each request of a main thread that is counted.
	watch func(f *transcript.File, request int, t *Tally, cold cause)
	// compactions is those that are counted.
	compactions []Compaction
}

func newAuditor(a *transcript.Archive, prices Prices, q Query) *auditor {
	return &auditor{
		Report: &Report{Period: q.Period, By: q.By, Gaps: gapsOf(a), recent: q.Recent > 0}, query: q, prices: prices.lookup(),
		calendar: calendar{unit: q.By}, projects: projectNames(a), ledger: ledger{tools: map[string]float64{}},
		groups: rows{byKey: map[string]*Row{}}, bySession: rows{byKey: make(map[string]*Row, len(a.Files))},
	}
}

// Audit counts the requests that q chooses, and says what caused their cost.
func Audit(a *transcript.Archive, prices Prices, q Query) *Report {
	first := newAuditor(a, prices, q)
	if first.run(a); q.Recent == 0 {
		return first.Report
	}
	second := newAuditor(a, prices, q)
	if !q.byTime() {
		second.only = map[string]bool{}
		for _, row := range first.sessions[max(0, len(first.sessions)-q.Recent):] {
			second.only[row.Key] = true
		}
	} else if extra := len(first.Rows) - q.Recent; extra > 0 {
		second.Since = first.Rows[extra-1].Last.Add(time.Millisecond)
	}
	second.run(a)
	return second.Report
}

func (au *auditor) run(a *transcript.Archive) {
	for _, f := range a.Files {
		if len(f.Requests) > 0 && (au.only == nil || au.only[f.Session()]) {
			au.file(f, cmp.Or(au.projects[f.Folder], f.Folder), f.Session())
		}
	}
	au.sessions = au.bySession.sorted(oldestFirst)
	switch {
	case au.By == "session":
		au.Rows = au.sessions
	case au.query.byTime():
		au.Rows = au.groups.sorted(oldestFirst)
	default:
		au.Rows = au.groups.sorted(dearestFirst)
	}
	for _, row := range au.sessions {
		au.Totals.add(&row.Tally)
	}
	au.Dearest = slices.Clone(au.sessions)
	slices.SortStableFunc(au.Dearest, dearestFirst)
	au.Sessions, au.Dearest, au.Causes = len(au.sessions), au.Dearest[:min(5, len(au.Dearest))], au.ledger.causes()
	for i := range au.compactions {
		if c := &au.compactions[i]; c.Kind == "prune" {
			au.Pruning = Pruning{au.Pruning.Prunes + 1, au.Pruning.Freed + c.Freed(), au.Pruning.SavedUSD + c.SavedUSD}
		}
	}
}

func (au *auditor) file(f *transcript.File, project, session string) {
	var t Tally
	var split Split
	from, to := au.milliseconds()
	au.thread.reset(f)
	for i := range f.Requests {
		r := &f.Requests[i]
		model := f.Names[r.Model]
		price := au.prices.of(model)
		t.charge(&r.Usage, price, &split)
		if r.Repeat || r.At < from || r.At >= to {
			if r.At == 0 && !r.Repeat {
				au.UndatedLeftOut++
			}
			if r.Thread == transcript.Main {
				au.thread.step(i, price, &split, nil)
			}
			continue
		}
		switch r.Thread {
		case transcript.Main:
			if cold := au.thread.step(i, price, &split, &au.ledger); au.watch != nil {
				au.watch(f, i, &t, cold)
			}
		case transcript.Subagent:
			au.ledger.dollars[subagents] += t.USD
		case transcript.Summary:
			au.ledger.dollars[compaction] += t.USD
		}
		if price == nil {
			au.unpriced(model)
		}
		au.Cost.add(&split)
		row := au.bySession.get(session)
		row.count(r, &t)
		switch row.Project = project; au.By {
		case "session":
		case "project":
			au.groups.get(project).count(r, &t)
		case "model":
			au.groups.get(modelName(model)).count(r, &t)
		default:
			au.groups.get(au.calendar.of(r.At)).count(r, &t)
		}
	}
	au.thread.close(&au.ledger)
	for i, c := range au.thread.compactions {
		if at := c.Time.UnixMilli(); i >= au.thread.next {
			c.counted, c.Request = at >= from && at < to, au.thread.counted+1
		}
		if c.counted && !f.Compactions[i].Repeat {
			au.compactions = append(au.compactions, c)
		}
	}
}
