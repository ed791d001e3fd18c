package cost

import (
	"fmt"
	"math"
	"time"

	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// Figures is what two stretches of work are compared by.
type Figures struct {
	By   string `json:"by"`
	Rows int    `json:"rows"`
	// PeakContext is the largest of any row, and MeanPeak their mean.
	PeakContext         int       `json:"peak_context"`
	MeanPeak            float64   `json:"mean_peak_context"`
	Requests            int       `json:"requests"`
	CacheRead           int       `json:"cache_read"`
	CacheReadPerRequest float64   `json:"cache_read_per_request"`
	USD                 float64   `json:"cost_usd"`
	CostPerRequest      float64   `json:"cost_per_request"`
	Incomplete          bool      `json:"incomplete"`
	Last                time.Time `json:"last,omitzero"`
}

func figuresOf(by string, rows []*Row) Figures {
	var sum Tally
	f, peaks := Figures{By: by, Rows: len(rows)}, 0
	for _, row := range rows {
		sum.add(&row.Tally)
		f.PeakContext, peaks = max(f.PeakContext, row.PeakContext), peaks+row.PeakContext
		if row.Last.After(f.Last) {
			f.Last = row.Last
		}
	}
	f.Requests, f.CacheRead, f.USD, f.Incomplete = sum.Requests, sum.CacheRead, sum.USD, sum.Incomplete
	f.MeanPeak = float64(peaks) / float64(max(1, len(rows)))
	f.CacheReadPerRequest, f.CostPerRequest = float64(sum.CacheRead)/float64(max(1, sum.Requests)), sum.PerRequest()
	return f
}

// Comparison sets an earlier stretch of work beside a later one.
type Comparison struct {
	Before Figures `json:"before"`
	After  Figures `json:"after"`
	// AfterIs says which requests After covers.
	AfterIs string `json:"after_is"`
	*Report `json:"report"`
}

// Compare sets a baseline beside what q chooses. A q that chooses nothing means
// what has come since the baseline, so that no request is on both sides.
func Compare(before Figures, a *transcript.Archive, prices Prices, q Query) *Comparison {
	q.By = before.By
	c := &Comparison{Before: before, AfterIs: "the requests that you chose"}
	if q.IsAll() && q.Recent == 0 {
		c.AfterIs = "every request, since the baseline has no last_unix"
		if !before.Last.IsZero() {
			c.AfterIs = "every request, since there is none newer than the baseline"
			if later := Audit(a, prices, Query{Period: Period{Since: before.Last.Add(time.Second)}, By: q.By}); later.Totals.Requests > 0 {
				c.Report, c.AfterIs = later, "the requests since the baseline's last, on "+date(before.Last)
			}
		}
	}
	if c.Report == nil {
		c.Report = Audit(a, prices, q)
	}
	c.After = figuresOf(q.By, c.Rows)
	return c
}

func (c *Comparison) String() string {
	return paragraphs(sideBySide("before", "after", c.Before, c.After), "After is "+c.AfterIs+".\n"+notABill)
}

func sideBySide(first, second string, before, after Figures) string {
	table := ui.NewTable("", ">"+first, ">"+second, ">change")
	row := func(name string, x, y float64, show func(float64) string) {
		change := ""
		if x > 0 && after.Requests > 0 {
			change = fmt.Sprintf("%+d%%", int(math.Round(100*(y-x)/x)))
		}
		table.Row(name, show(x), show(y), change)
	}
	count := func(v float64) string { return ui.Count(int(v + 0.5)) }
	row("peak context", float64(before.PeakContext), float64(after.PeakContext), count)
	row("mean peak of a "+before.By, before.MeanPeak, after.MeanPeak, count)
	row("cache read a request", before.CacheReadPerRequest, after.CacheReadPerRequest, count)
	row("cost a request", before.CostPerRequest, after.CostPerRequest, func(v float64) string { return fmt.Sprintf("$%.4f", v) })
	table.Row("requests", ui.Count(before.Requests), ui.Count(after.Requests))
	table.Row("cache read", ui.Count(before.CacheRead), ui.Count(after.CacheRead))
	table.Row("cost", ui.Dollars(before.USD), ui.Dollars(after.USD))
	if before.Incomplete || after.Incomplete {
		return table.String() + "The costs are incomplete: a model has no price.\n"
	}
	return table.String()
}
