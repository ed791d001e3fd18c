package bench

import (
	"fmt"
	"math"
	"strings"

	"claudecut/launcher/ui"
)

// Report is what a mode of the bench found.
type Report struct {
	// Mode is offline, replay or live.
	Mode     string `json:"mode"`
	Estimate bool   `json:"estimate"`
	Model    string `json:"model"`
	Effort   string `json:"effort,omitempty"`
	// Cache is the lifetime, where the bench chose it.
	Cache string `json:"cache,omitempty"`
	// Claude is the version of the CLI, where it ran.
	Claude      string       `json:"claude_version,omitempty"`
	Comparisons []Comparison `json:"comparisons"`
	// Method says how the figures came about.
	Method string `json:"method"`
}

// Comparison is the same work under each arm.
type Comparison struct {
	Name string `json:"name"`
	Rows []Row  `json:"arms"`
}

// Row is one arm's result. For live runs, that is the mean of the runs.
type Row struct {
	Arm string `json:"arm"`
	Result
	Runs []Run `json:"runs,omitempty"`
}

const barWidth = 16

func (r *Report) String() string {
	if len(r.Comparisons) == 0 {
		return ""
	}
	var out strings.Builder
	for _, c := range r.Comparisons {
		fmt.Fprintf(&out, "%s\n%s\n", ui.Bold.Paint(ui.Text(c.Name)), c.table())
	}
	return out.String() + ui.Lines(r.Method) + "\n"
}

func (c Comparison) table() *ui.Table {
	headings, cells := []string{">requests", ">first", ">peak", ">prunes", ">summaries"}, Row.scripted
	if len(c.Rows[0].Runs) > 0 {
		headings, cells = []string{">spread", ">turns", ">time", ">tokens", ">prunes", ">right"}, Row.live
	}
	table := ui.NewTable(append([]string{"arm", "", ">cost", ">saved"}, headings...)...)
	most := 0.0
	for _, row := range c.Rows {
		most = max(most, row.Dollars)
	}
	for i, row := range c.Rows {
		saved := "-"
		if first := c.Rows[0].Dollars; i > 0 && first > 0 {
			saved = fmt.Sprintf("%d%%", int(math.Round(100*(1-row.Dollars/first))))
		}
		table.Row(append([]string{row.Arm, ui.Bar(row.Dollars, most, barWidth), ui.Dollars(row.Dollars), saved}, cells(row)...)...)
	}
	return table
}

func (r Row) scripted() []string {
	return []string{ui.Count(r.Requests), ui.Tokens(r.First), ui.Tokens(r.Peak), ui.Count(r.Prunes), ui.Count(r.Summaries)}
}

func (r Row) live() []string {
	least, most, seconds, right, checked := math.Inf(1), 0.0, 0.0, 0, 0
	for _, run := range r.Runs {
		least, most, seconds = min(least, run.Dollars), max(most, run.Dollars), seconds+run.Seconds
		if run.Right != nil {
			if checked++; *run.Right {
				right++
			}
		}
	}
	spread, score := "-", "-"
	if len(r.Runs) > 1 {
		spread = ui.Dollars(least) + " to " + ui.Dollars(most)
	}
	if checked > 0 {
		score = fmt.Sprintf("%d of %d", right, checked)
	}
	return []string{
		spread, ui.Count(r.Requests), fmt.Sprintf("%.1fs", seconds/float64(len(r.Runs))),
		ui.Tokens(r.Input + r.CacheRead + r.CacheWrite + r.Output), ui.Count(r.Prunes), score,
	}
}
