package cost

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

// Overview is a report by day, shown on one screen.
type Overview struct{ *Report }

func (o Overview) String() string { return ui.Screen(o.spaced()) }

func (o Overview) spaced() string {
	if o.Totals.Requests == 0 {
		return o.heading()
	}
	sessions := ui.NewTable("dearest sessions", "last used", ">requests", ">peak", ">cost", "project")
	for _, row := range o.Dearest[:min(3, len(o.Dearest))] {
		sessions.Row(o.shortID(row.Key), date(row.Last), ui.Count(row.Requests), ui.Tokens(row.PeakContext), row.dollars(), fromHome(row.Project))
	}
	return paragraphs(o.heading()+o.chart(), o.kinds(), sessions.Shorten(5, ui.ClipStart).String(), showCauses(o.Causes, o.Totals.USD), o.Pruning.String()+notABill)
}

func (r *Report) heading() string {
	span := "In all"
	switch last := r.Until.Add(-time.Millisecond); {
	case r.recent:
		span = "The most recent"
	case !r.Since.IsZero() && !r.Until.IsZero():
		span = date(r.Since) + " to " + date(last)
	case !r.Since.IsZero():
		span = "Since " + date(r.Since)
	case !r.Until.IsZero():
		span = "Up to " + date(last)
	}
	if r.Totals.Requests == 0 {
		return span + ": no requests\n"
	}
	total := ui.Dollars(r.Totals.USD)
	if r.Totals.Incomplete {
		total += " (incomplete)"
	}
	return fmt.Sprintf("%s: %s, %s in %s\n", span, total, plural(r.Totals.Requests, "request"), plural(r.Sessions, "session"))
}

func (r *Report) kinds() string {
	table := ui.NewTable("", ">tokens", ">cost", ">", "")
	row := func(name, tokens string, usd float64) {
		table.Row(name, tokens, ui.Dollars(usd), share(usd, r.Totals.USD), ui.Bar(usd, r.Totals.USD, 24))
	}
	row("cache read", ui.Count(r.Totals.CacheRead), r.Cost.CacheRead)
	row("cache write", ui.Count(r.Totals.CacheWrite), r.Cost.CacheWrite)
	row("output", ui.Count(r.Totals.Output), r.Cost.Output)
	row("input", ui.Count(r.Totals.Input), r.Cost.Input)
	if r.Cost.Searches > 0 {
		row("web searches", "", r.Cost.Searches)
	}
	return table.String()
}

func (p Pruning) String() string {
	if p.Prunes == 0 {
		return ""
	}
	return fmt.Sprintf("%s took out %s tokens, and saved an estimated %s so far.\n", plural(p.Prunes, "prune"), ui.Tokens(p.Freed), ui.Dollars(p.SavedUSD))
}

// String is the table of rows.
func (r *Report) String() string {
	if r.Totals.Requests == 0 {
		return r.heading()
	}
	if r.By == "session" {
		table := ui.NewTable("session", "last used", ">requests", ">peak", ">cost", ">a request", "project")
		for _, row := range r.Rows {
			table.Row(r.shortID(row.Key), date(row.Last), ui.Count(row.Requests), ui.Count(row.PeakContext), row.dollars(), ui.Dollars(row.CostPerRequest), fromHome(row.Project))
		}
		table.Row("total", "", ui.Count(r.Totals.Requests), "", r.Totals.dollars(), ui.Dollars(r.Totals.PerRequest()))
		return paragraphs(table.Shorten(6, ui.ClipStart).String(), r.heading()+notABill)
	}
	table, legend := r.tokenTable(ui.Count, "cache "), ""
	if table.Excess() > 0 {
		table, legend = r.tokenTable(ui.Tokens, "").Shorten(0, ui.ClipStart), "Read and write are the cache's. A wider window or --json has exact figures.\n"
	}
	return paragraphs(table.String(), r.heading()+legend+notABill)
}

func (r *Report) tokenTable(tokens func(int) string, cache string) *ui.Table {
	table := ui.NewTable(r.By, ">requests", ">input", ">output", ">"+cache+"read", ">"+cache+"write", ">cost")
	for _, row := range append(slices.Clip(r.Rows), &Row{Key: "total", Tally: r.Totals}) {
		table.Row(fromHome(row.Key), ui.Count(row.Requests), tokens(row.Input), tokens(row.Output), tokens(row.CacheRead), tokens(row.CacheWrite), row.dollars())
	}
	return table
}

// shortID is a session's id as far as its first dash, if that tells it from the report's others.
func (r *Report) shortID(id string) string {
	const length = 8
	if r.starts == nil {
		r.starts = map[string]int{}
		for _, row := range r.sessions {
			r.starts[row.Key[:min(length, len(row.Key))]]++
		}
	}
	if len(id) > length && id[length] == '-' && r.starts[id[:length]] == 1 {
		return id[:length]
	}
	return id
}

func showCauses(causes []Cause, total float64) string {
	if len(causes) == 0 {
		return ""
	}
	table := ui.NewTable(">", ">", "")
	for _, c := range causes[:min(3, len(causes))] {
		dollars := ui.Dollars(c.USD)
		if c.Estimate {
			dollars = "~" + dollars
		}
		title, joint := c.Title, ": "
		for _, t := range c.Tools[:min(3, len(c.Tools))] {
			title, joint = title+joint+toolName(t.Tool)+" "+ui.Dollars(t.USD), ", "
		}
		table.Row(dollars, share(c.USD, total), title)
		table.Row("", "", "→ "+c.Advice)
	}
	return "What cost most (~ is an estimate)\n" + table.Shorten(2, clipList).String()
}

// clipList drops whole items, since half of an amount would read as another.
func clipList(s string, width int) string {
	for ui.Width(s) > width && strings.Count(s, "$") > 1 && strings.Contains(s, ", ") {
		s = s[:strings.LastIndex(s, ", ")]
	}
	return s
}
