package cost

import (
	"fmt"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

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
			marks = append(marks, "cold: now "+strings.TrimPrefix(Canonical(r.Model), "claude-"))
		case causeTexts[otherMiss].id:
			marks = append(marks, "cold")
		}
		if i == 0 && r.CacheRead <= r.PeakContext/2 {
			marks = append(marks, "cold start")
		}
		chart.Row(r.Key, r.Last.Format(layout), ui.Count(r.PeakContext), r.dollars(), ui.Bar(float64(r.PeakContext), float64(peak), 16), strings.Join(marks, ", "))
		before = r.Last
	}
	title := fmt.Sprintf("Session %s\nin %s\n", ui.Text(s.ID), ui.ClipStart(ui.Text(fromHome(s.Project)), 76))
	if others := s.Totals.Requests - len(s.Requests); others > 0 {
		title += fmt.Sprintf("The chart leaves out %s by subagents or for summaries.\n", plural(others, "request"))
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
		table.Row(toolName(r.Tool), ui.Count(r.Request), ui.Count(r.Bytes), fromHome(r.Of))
	}
	return table.Shorten(3, clipSubject).String()
}

// clipSubject keeps the end of a path, and the start of a command.
func clipSubject(s string, width int) string {
	if strings.IndexAny(s, "/~") == 0 {
		return ui.ClipStart(s, width)
	}
	return ui.Clip(s, width)
}
