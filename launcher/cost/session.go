package cost

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// Session is the audit of one session. Its Report includes the subagents.
type Session struct {
	ID      string `json:"session"`
	Project string `json:"project"`
	*Report
	// Requests is the main conversation.
	Requests    []Request    `json:"requests"`
	Compactions []Compaction `json:"compactions"`
	Largest     []Result     `json:"largest_results"`
}

// Request is one request of a main conversation, with its number as its key.
type Request struct {
	Row
	Model string `json:"model"`
	// Cold is the id of the cause for which the cache had little of the request.
	Cold string `json:"cold,omitempty"`
}

// Result is one tool result.
type Result struct {
	// Request is the number of the request that asked for it.
	Request int    `json:"request"`
	Tool    string `json:"tool"`
	Of      string `json:"of"`
	Bytes   int    `json:"bytes"`
	Images  int    `json:"images"`
}

// AuditSession looks into the session that name stands for: its id or the start
// of it, the path of its transcript, or "last".
func AuditSession(name string, prices Prices) (*Session, error) {
	archive, id, err := findSession(name, prices)
	if err != nil {
		return nil, err
	}
	au := newAuditor(archive, prices, Query{By: "model"})
	s := &Session{ID: id, Report: au.Report, Requests: []Request{}, Largest: []Result{}}
	numbers, paths := map[int64]int{}, []string{}
	au.only = map[string]bool{id: true}
	au.watch = func(f *transcript.File, r *transcript.Request, t *Tally, cold cause) {
		row := Row{Key: fmt.Sprint(len(s.Requests) + 1), Tally: *t, PeakContext: r.Context(), CostPerRequest: t.USD, Last: localTime(r.At)}
		s.Requests = append(s.Requests, Request{row, f.Names[r.Model], causeTexts[cold].id})
		if numbers[r.At] = len(s.Requests); !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	au.run(archive)
	if s.Compactions = append([]Compaction{}, au.compactions...); len(au.sessions) > 0 {
		s.Project = au.sessions[0].Project
	}
	for _, path := range paths {
		conversation, err := transcript.Read(path)
		if err != nil {
			return nil, err
		}
		for _, step := range conversation.Steps {
			for _, call := range step.Calls {
				if n := numbers[max(0, step.Time.UnixMilli())]; n > 0 && call.Answered {
					s.Largest = append(s.Largest, Result{n, call.Tool, ui.Clip(cmp.Or(call.File, call.Command), 200), call.ResultSize, call.Images})
				}
			}
		}
	}
	slices.SortStableFunc(s.Largest, func(a, b Result) int { return cmp.Compare(b.Bytes, a.Bytes) })
	s.Largest = s.Largest[:min(5, len(s.Largest))]
	return s, nil
}

func findSession(name string, prices Prices) (archive *transcript.Archive, id string, err error) {
	missing := fmt.Sprintf("found no requests of the session %q", name)
	if strings.HasSuffix(name, ".jsonl") {
		if _, err := os.Stat(name); err != nil {
			return nil, "", ui.Errorf("%w", err).Hint("give the path of a transcript, or a session's id")
		}
		archive, name = transcript.ScanSession(name), "last"
	} else {
		archive = transcript.Scan(transcript.Roots())
	}
	var ids []string
	all := Audit(archive, prices, Query{By: "session"})
	for _, row := range slices.Backward(all.Rows) {
		if row.Key == name || name == "last" {
			return archive, row.Key, nil
		} else if strings.HasPrefix(row.Key, strings.ToLower(name)) {
			ids = append(ids, row.Key)
		}
	}
	switch len(ids) {
	case 0:
		return nil, "", ui.Errorf("%s", strings.Join(append([]string{missing}, all.Warnings()...), "; ")).Hint("claudecut audit --by session lists the sessions")
	case 1:
		return archive, ids[0], nil
	}
	return nil, "", ui.Errorf("%d sessions start with %q", len(ids), name).Hint("give more of the id, such as %s", ids[0])
}

func (s *Session) String() string {
	peak, pending := 0, s.Compactions
	for i := range s.Requests {
		peak = max(peak, s.Requests[i].PeakContext)
	}
	chart := ui.NewTable(">#", "time", ">context", ">cost", "", "")
	var before time.Time
	for i := range s.Requests {
		r, layout := &s.Requests[i], "15:04"
		var marks []string
		if date(r.Last) != date(before) {
			layout = "15:04 Jan 2"
		}
		for ; len(pending) > 0 && pending[0].Request == i+1; pending = pending[1:] {
			marks = append(marks, pending[0].title())
		}
		switch r.Cold {
		case causeTexts[expired].id:
			marks = append(marks, "cold after "+ui.Span(r.Last.Sub(before)))
		case causeTexts[modelChange].id:
			marks = append(marks, "cold: now "+r.Model)
		case causeTexts[otherMiss].id:
			marks = append(marks, "cold")
		}
		if i == 0 && r.CacheRead <= r.PeakContext/2 {
			marks = append(marks, "cold start")
		}
		chart.Row(r.Key, r.Last.Format(layout), ui.Count(r.PeakContext), r.dollars(), ui.Bar(float64(r.PeakContext), float64(peak), 24), strings.Join(marks, ", "))
		before = r.Last
	}
	title := fmt.Sprintf("Session %s in %s\n", ui.Text(s.ID), ui.Text(shortPath(s.Project, 60)))
	if others := s.Totals.Requests - len(s.Requests); others > 0 {
		title += fmt.Sprintf("Its totals include %s by subagents or for summaries, which the chart leaves out.\n", plural(others, "request"))
	}
	return paragraphs(chart.String(), s.compactionTable(), s.resultTable(), title+s.heading()+s.kinds(), showCauses(s.Causes, s.Totals.USD), s.Pruning.String()+notABill)
}

func (c *Compaction) title() string {
	if c.Kind == "prune" {
		return "prune"
	}
	return "compaction"
}

func (s *Session) compactionTable() string {
	if len(s.Compactions) == 0 {
		return ""
	}
	size := func(tokens int) string {
		if tokens == 0 {
			return "unknown"
		}
		return ui.Count(tokens)
	}
	headings := []string{"", ">at #", "trigger", ">before", ">after", ">tool calls", ""}
	if s.Pruning.Prunes > 0 {
		headings[6] = ">saved (estimate)"
	}
	table := ui.NewTable(headings...)
	for _, c := range s.Compactions {
		trigger, saved := "auto", ""
		if c.Manual {
			trigger = "manual"
		}
		if c.Kind == "prune" {
			saved = ui.Dollars(c.SavedUSD)
		}
		table.Row(c.title(), ui.Count(c.Request), trigger, size(c.Before), size(c.After), ui.Count(c.ToolCalls), saved)
	}
	return table.String()
}

func (s *Session) resultTable() string {
	if len(s.Largest) == 0 {
		return ""
	}
	table := ui.NewTable("largest results", ">at #", ">bytes", "")
	for _, r := range s.Largest {
		table.Row(ui.Clip(r.Tool, 30), ui.Count(r.Request), ui.Count(r.Bytes), ui.Clip(shortPath(r.Of, 200), 50))
	}
	return table.String()
}
