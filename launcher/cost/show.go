package cost

import (
	"fmt"
	"strings"
	"time"

	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

const notABill = "Dollars are API prices: on a subscription they measure traffic, not a bill.\n"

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

func fromHome(path string) string {
	if rest, ok := strings.CutPrefix(path, state.Home()+"/"); ok {
		return "~/" + rest
	}
	return path
}

// toolName leaves out the server of an MCP tool, which can fill a line.
func toolName(tool string) string {
	if parts := strings.SplitN(tool, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		tool = parts[2]
	}
	return ui.Clip(tool, 24)
}

func date(t time.Time) string {
	if t.IsZero() {
		return undated
	}
	return t.Local().Format(time.DateOnly)
}

func share(part, whole float64) string {
	if whole <= 0 {
		return ""
	}
	return fmt.Sprintf("%.0f%%", 100*part/whole)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return ui.Count(n) + " " + noun
}
