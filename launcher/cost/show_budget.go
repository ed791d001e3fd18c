package cost

import (
	"fmt"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

func (b *Budget) String() string {
	use := ui.NewTable("", ">requests", ">tokens", ">cost")
	use.Row("last "+ui.Span(time.Duration(b.WindowSeconds)*time.Second), ui.Count(b.Window.Requests), ui.Count(b.Window.Tokens()), b.Window.dollars())
	use.Row("last week", ui.Count(b.Week.Requests), ui.Count(b.Week.Tokens()), b.Week.dollars())
	use.Row("burn rate, an hour", "", ui.Count(int(b.TokensPerHour)), ui.Dollars(b.USDPerHour))
	if len(b.Gauges) == 0 {
		return paragraphs(use.String(), "No limit is known. A plan's own appears here once a claudecut session has run on it.\n"+
			"To set a budget: claudecut config set budget.window_usd 20\n", notABill)
	}
	limits := ui.NewTable("limit", ">used", "", ">an hour", "at that rate", "resets")
	age := ""
	for _, g := range b.Gauges {
		outlook, resets := "not reached", ""
		switch {
		case g.Percent+slack >= 100:
			outlook = "reached"
		case !g.FullAt.IsZero():
			outlook = "reached " + b.when(g.FullAt)
		case g.PercentPerHour == 0:
			outlook = ""
		}
		if !g.ResetsAt.IsZero() {
			resets = b.when(g.ResetsAt)
		}
		if !g.ReadAt.IsZero() {
			age = fmt.Sprintf("The plan's figures are its own, read %s ago. Their rate is the mean since each window opened.\n", ui.Span(max(0, b.Now.Sub(g.ReadAt))))
		}
		limits.Row(g.Name, percent(g.Percent), ui.Bar(g.Percent, 100, 10), fmt.Sprintf("%.1f%%", g.PercentPerHour), outlook, resets)
	}
	return paragraphs(use.String(), limits.String(), age+notABill)
}

func (b *Budget) when(t time.Time) string {
	layout := "15:04"
	if t.Sub(b.Now) > 12*time.Hour {
		layout = "Mon 15:04"
	}
	return fmt.Sprintf("in %s (%s)", ui.Span(t.Sub(b.Now)), t.Local().Format(layout))
}

const notABill = "Dollars are at API prices. On a subscription they measure traffic and are not a bill.\n"

// dollars marks a cost that leaves out a model with no price.
func (t *Tally) dollars() string {
	if t.Incomplete {
		return ui.Dollars(t.USD) + "+"
	}
	return ui.Dollars(t.USD)
}

// paragraphs joins the parts that are not empty with a blank line.
func paragraphs(parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(part)
	}
	return out.String()
}
