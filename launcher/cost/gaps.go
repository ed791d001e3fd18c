package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// Gaps is what a report could not count.
type Gaps struct {
	UnpricedModels []string `json:"unpriced_models"`
	DamagedLines   int      `json:"damaged_lines"`
	Unreadable     []string `json:"unreadable"`
	UndatedLeftOut int      `json:"undated_left_out,omitempty"`

	damagedFile string
}

func gapsOf(a *transcript.Archive) Gaps {
	g := Gaps{UnpricedModels: []string{}, Unreadable: []string{}}
	for _, f := range a.Files {
		if f.Damaged > 0 {
			g.DamagedLines, g.damagedFile = g.DamagedLines+f.Damaged, f.Path
		}
	}
	for _, err := range a.Problems {
		g.Unreadable = append(g.Unreadable, err.Error())
	}
	return g
}

func (g *Gaps) unpriced(model string) {
	model = modelName(model)
	if at, found := slices.BinarySearch(g.UnpricedModels, model); !found {
		g.UnpricedModels = slices.Insert(g.UnpricedModels, at, model)
	}
}

func modelName(model string) string { return cmp.Or(model, "unknown") }

// Warnings puts the gaps into words.
func (g *Gaps) Warnings() []string {
	var all []string
	if len(g.UnpricedModels) > 0 {
		all = append(all, fmt.Sprintf("no price for %s: the tokens are counted, but the cost is incomplete", ui.Text(strings.Join(g.UnpricedModels, ", "))),
			"hint: give its input and output prices under prices in the config")
	}
	if g.DamagedLines == 1 {
		all = append(all, "skipped 1 damaged or half-written line, in "+ui.Text(g.damagedFile))
	} else if g.DamagedLines > 1 {
		all = append(all, fmt.Sprintf("skipped %s damaged or half-written lines, the last in %s", ui.Count(g.DamagedLines), ui.Text(g.damagedFile)))
	}
	if g.UndatedLeftOut > 0 {
		all = append(all, fmt.Sprintf("the period leaves out %s with no readable time", plural(g.UndatedLeftOut, "request")))
	}
	if len(g.Unreadable) > 0 {
		all = append(all, fmt.Sprintf("the figures leave out %s that could not be read: %s", plural(len(g.Unreadable), "path"), ui.Text(g.Unreadable[0])))
	}
	return all
}
