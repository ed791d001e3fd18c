package cost

import (
	"fmt"
	"time"

	"claudecut/launcher/ui"
)

func (b *Budget) String() string {
	use := ui.NewTable("", ">requests", ">tokens", ">cost")
	use.Row("last "+ui.Span(time.Duration(b.WindowSeconds)*time.Second), ui.Count(b.Window.Requests), ui.Count(b.Window.Tokens()), b.Window.dollars())
	use.Row("last 7d", ui.Count(b.Week.Requests), ui.Count(b.Week.Tokens()), b.Week.dollars())
	use.Row("burn rate, an hour", "", ui.Count(int(b.TokensPerHour)), ui.Dollars(b.USDPerHour))
	if len(b.Gauges) == 0 {
		return paragraphs(use.String(), "No limit is known. A plan's own appears once a claudecut session has run on it.\n"+
			"To set a budget: claudecut config set budget.window_usd 20\n", notABill)
	}
	limits := ui.NewTable("limit", ">used", "")
	age := ""
	for _, g := range b.Gauges {
		outlook := fmt.Sprintf("at %.1f%% an hour, ", g.PercentPerHour)
		switch {
		case g.Percent+slack >= 100:
			outlook = "reached"
		case !g.FullAt.IsZero():
			outlook += "reached " + b.when(g.FullAt)
		default:
			outlook += "not reached"
		}
		limits.Row(g.Name, percent(g.Percent), ui.Bar(g.Percent, 100, 20))
		limits.Row("  " + outlook)
		if !g.ResetsAt.IsZero() {
			limits.Row("  resets " + b.when(g.ResetsAt))
		}
		if !g.ReadAt.IsZero() {
			age = fmt.Sprintf("The plan's figures are its own, read %s ago.\nTheir rate is the mean since each window opened.\n", ui.Span(max(0, b.Now.Sub(g.ReadAt))))
		}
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
