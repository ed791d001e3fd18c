package cost

import (
	"math"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

const (
	chartHeight = 4
	chartWidth  = 60
)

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
