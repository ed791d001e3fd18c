package predict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/ui"
)

// Cells is the three figures, for a table.
func (a Accuracy) Cells() []string {
	return []string{fmt.Sprintf("%.3f", a.Hit), fmt.Sprintf("%.3f", a.Recall), fmt.Sprintf("%.3f", a.MRR)}
}

// Overview is the size of the index, and the project's conventions.
func (s Stats) Overview() string {
	t := ui.NewTable("", "")
	t.Row("project", s.Root)
	t.Row("files", ui.Count(s.Files))
	t.Row("commits", ui.Count(s.Commits))
	t.Row("tasks", ui.Count(s.Tasks))
	t.Row("starter packs", cmp.Or(strings.Join(s.Packs, ", "), "none"))
	label := "conventions"
	for _, convention := range s.Conventions {
		t.Row(label, convention)
		label = ""
	}
	return t.String()
}

// Learned is the weights, the thresholds and the files that go together.
func (s Stats) Learned() string {
	columns := defaultFirst(s.Weights)
	headings := []string{"signal"}
	for _, column := range columns {
		headings = append(headings, ">"+column)
	}
	headings[1] = ">default weight"
	weights := ui.NewTable(headings...)
	for signal := range Signals {
		row := []string{signal.String()}
		for _, column := range columns {
			row = append(row, fmt.Sprintf("%.2f", s.Weights[column][signal.String()]))
		}
		weights.Row(row...)
	}
	thresholds := ui.NewTable("type of task", ">confident from")
	for _, taskType := range defaultFirst(s.Thresholds) {
		thresholds.Row(taskType, fmt.Sprintf("%.2f", s.Thresholds[taskType]))
	}
	patterns := ui.NewTable("changes", "with", ">tasks", ">commits")
	for _, p := range s.Patterns {
		patterns.Row(p.Files[0], p.Files[1], ui.Count(p.Tasks), ui.Count(p.Commits))
	}
	return section(weights, 1) + section(thresholds, 1) + section(patterns, len(s.Patterns))
}

func defaultFirst[V any](m map[string]V) []string {
	return append([]string{"default"}, slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key string) bool { return key == "default" })...)
}

func section(t *ui.Table, rows int) string {
	if rows == 0 {
		return ""
	}
	return "\n" + t.String()
}

// Results is the accuracy by week, what was spent, and the latest tasks.
func (s Stats) Results() string {
	weeks := ui.NewTable("week of", ">tasks", ">hit@5", ">recall@5", ">MRR")
	for _, p := range s.Accuracy {
		weeks.Row(append([]string{p.Week, ui.Count(p.Queries)}, p.Cells()...)...)
	}
	use := ui.NewTable("model", "type of task", ">tasks", ">tokens", ">cost")
	for _, u := range s.Use {
		use.Row(u.Model, u.Type, ui.Count(u.Tasks), ui.Tokens(u.Tokens), ui.Dollars(u.USD))
	}
	latest := ui.NewTable(">task", ">age", "type", "model", ">edited", ">in top 5", "prompt")
	for _, t := range s.Latest {
		found := "-"
		if t.scored() {
			found = ui.Count(len(slices.DeleteFunc(t.places(), func(place int) bool { return place >= 5 })))
		}
		model := strings.TrimSpace(strings.TrimPrefix(t.Model, "claude-") + " " + string(t.ModelVerdict))
		latest.Row(fmt.Sprint(t.ID), ui.Span(time.Since(t.Time)), t.Type, model, ui.Count(len(t.Edited)), found, ui.Clip(t.Prompt, max(ui.Columns()-60, 20)))
	}
	return section(weeks, len(s.Accuracy)) + section(use, len(s.Use)) + section(latest, len(s.Latest))
}
