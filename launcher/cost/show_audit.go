package cost

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

const (
	chartHeight = 4
	chartWidth  = 60
)

// Overview is a report by day, shown on one screen.
type Overview struct{ *Report }

func (o Overview) String() string {
	if o.Totals.Requests == 0 {
		return o.heading()
	}
	sessions := ui.NewTable("dearest sessions", "last used", ">requests", ">peak", ">cost", "project")
	for _, row := range o.Dearest[:min(3, len(o.Dearest))] {
		sessions.Row(o.shortID(row.Key), date(row.Last), ui.Count(row.Requests), ui.Tokens(row.PeakContext), row.dollars(), shortPath(row.Project, 24))
	}
	return paragraphs(o.heading()+o.chart(), o.kinds(), sessions.String(), showCauses(o.Causes, o.Totals.USD), o.Pruning.String()+notABill)
}

func (r *Report) heading() string {
	span := "In all"
	switch last := r.Until.Add(-time.Millisecond); {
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

// chart draws the cost of each day as a column, or of several when there are many.
func (o Overview) chart() string {
	rows := slices.DeleteFunc(slices.Clone(o.Rows), func(row *Row) bool { return row.Key == undated })
	if len(rows) == 0 {
		return ""
	}
	first, last := rows[0].Last, rows[len(rows)-1].Last
	if !o.Since.IsZero() && o.Since.After(first.AddDate(0, 0, -chartWidth)) {
		first = o.Since
	}
	if now := time.Now(); o.Until.IsZero() && last.Before(now) && now.Before(first.AddDate(0, 0, chartWidth)) {
		last = now
	}
	day := func(t time.Time) int {
		return int(midnight(t, 0).Unix()-midnight(first, 0).Unix()+12*3600) / (24 * 3600)
	}
	each := day(last)/chartWidth + 1
	columns := make([]float64, day(last)/each+1)
	for _, row := range rows {
		columns[day(row.Last)/each] += row.USD
	}
	top, width := slices.Max(columns), min(2, chartWidth/len(columns))
	if top == 0 || len(columns) == 1 {
		return ""
	}
	var out strings.Builder
	for line := chartHeight - 1; line >= 0; line-- {
		var bars string
		for _, usd := range columns {
			eighths := int(math.Ceil(usd/top*chartHeight*8)) - line*8
			bars += string([]rune(" ▁▂▃▄▅▆▇█")[min(max(eighths, 0), 8)]) + strings.Repeat(" ", width-1)
		}
		if line == chartHeight-1 {
			bars += " " + ui.Dollars(top) + " in " + plural(each, "day")
		}
		out.WriteString(strings.TrimRight(bars, " ") + "\n")
	}
	from, to := first.Local().Format("Jan 2"), last.Local().Format("Jan 2")
	return out.String() + from + " " + strings.Repeat("─", max(1, len(columns)*width-len(from+to)-3)) + " " + to + "\n"
}

func (p Pruning) String() string {
	if p.Prunes == 0 {
		return ""
	}
	return fmt.Sprintf("%s took out %s tokens, which has saved an estimated %s so far.\n", plural(p.Prunes, "prune"), ui.Tokens(p.Freed), ui.Dollars(p.SavedUSD))
}

// String is the table of rows.
func (r *Report) String() string {
	if r.Totals.Requests == 0 {
		return r.heading()
	}
	if r.By == "session" {
		table := ui.NewTable("session", "last used", ">requests", ">peak context", ">cost", ">a request", "project")
		for _, row := range r.Rows {
			table.Row(r.shortID(row.Key), date(row.Last), ui.Count(row.Requests), ui.Count(row.PeakContext), row.dollars(), ui.Dollars(row.CostPerRequest), shortPath(row.Project, 40))
		}
		table.Row("total", "", ui.Count(r.Totals.Requests), "", r.Totals.dollars(), ui.Dollars(r.Totals.PerRequest()))
		return paragraphs(table.String(), r.heading()+notABill)
	}
	table := ui.NewTable(r.By, ">requests", ">input", ">output", ">cache read", ">cache write", ">cost")
	for _, row := range append(slices.Clip(r.Rows), &Row{Key: "total", Tally: r.Totals}) {
		table.Row(shortPath(row.Key, 60), ui.Count(row.Requests), ui.Count(row.Input), ui.Count(row.Output), ui.Count(row.CacheRead), ui.Count(row.CacheWrite), row.dollars())
	}
	return paragraphs(table.String(), r.heading()+notABill)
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

// shortPath keeps a path's end, which is what tells projects apart.
func shortPath(path string, width int) string {
	if rest, ok := strings.CutPrefix(path, state.Home()+"/"); ok {
		path = "~/" + rest
	}
	if letters := []rune(path); len(letters) > width {
		return "…" + string(letters[len(letters)-width+1:])
	}
	return path
}

func date(t time.Time) string {
	if t.IsZero() {
		return undated
	}
	return t.Local().Format(time.DateOnly)
}
