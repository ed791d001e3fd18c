package cost

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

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

const shownResults = 5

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
	// numbers holds each request's number in the session, by its file and its index there.
	numbers := map[*transcript.File]map[int]int{}
	au.only = map[string]bool{id: true}
	au.watch = func(f *transcript.File, i int, t *Tally, cold cause) {
		r := &f.Requests[i]
		row := Row{Key: fmt.Sprint(len(s.Requests) + 1), Tally: *t, PeakContext: r.Context(), CostPerRequest: t.USD, Last: localTime(r.At)}
		s.Requests = append(s.Requests, Request{row, f.Names[r.Model], causeTexts[cold].id})
		if numbers[f] == nil {
			numbers[f] = map[int]int{}
		}
		numbers[f][i] = len(s.Requests)
	}
	au.run(archive)
	if s.Compactions = append([]Compaction{}, au.compactions...); len(au.sessions) > 0 {
		s.Project = au.sessions[0].Project
	}
	for _, f := range archive.Files {
		if numbers[f] == nil {
			continue
		}
		conversation, err := transcript.Read(f.Path)
		if err != nil {
			return nil, err
		}
		for i, step := range conversation.Steps {
			for _, call := range step.Calls {
				if n := numbers[f][i]; n > 0 && call.Answered {
					s.Largest = append(s.Largest, Result{n, call.Tool, cmp.Or(call.File, call.Command), call.ResultSize, call.Images})
				}
			}
		}
	}
	slices.SortStableFunc(s.Largest, func(a, b Result) int { return cmp.Compare(b.Bytes, a.Bytes) })
	s.Largest = s.Largest[:min(shownResults, len(s.Largest))]
	for i, r := range s.Largest {
		s.Largest[i].Of = ui.Clip(ui.Mask(r.Of), 200)
	}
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
