// Package route picks the cheapest model that is likely to do a task.
package route

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/predict"
)

// families is cheapest first. Each is also an alias that Claude Code takes.
var families = [...]string{"haiku", "sonnet", "opus", "fable"}

const (
	// enough is the chance of success that a cheaper model needs.
	enough = .8
	// ruleWeight is how many of the user's own verdicts the starting rule is worth.
	ruleWeight = 3
)

// Figures is all that a choice depends on.
type Figures struct {
	Class predict.Class
	// Located is set when the task's files are known.
	Located bool
	// Own is the model that the session would otherwise use, or "" for Claude Code's default.
	Own string
	// Allowed lists the models that may be used. Empty allows all.
	Allowed []string
	Past    []predict.Task
	Now     time.Time
}

// Choice is a model, or "" to keep the user's own.
type Choice struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
}

// tier is a model's place in families, or -1.
func tier(model string) int {
	return slices.IndexFunc(families[:], func(family string) bool { return strings.Contains(strings.ToLower(model), family) })
}

// Choose never picks a model as dear as the user's own, and keeps theirs when unsure.
func Choose(f Figures) Choice {
	own := tier(f.Own)
	switch {
	case f.Own == "" || f.Own == "default":
		own = tier("opus")
	case own < 0 || f.Own == "opusplan":
		return Choice{Reason: "its price cannot be compared"}
	case own == 0:
		return Choice{Reason: "it is the cheapest"}
	}
	keep := Choice{Reason: "a cheaper one is not known to be enough"}
	for t, family := range families[:own] {
		if len(f.Allowed) > 0 && !slices.Contains(f.Allowed, family) {
			continue
		}
		rule := f.rule(t)
		good, bad := f.evidence(t)
		switch chance := (rule*ruleWeight + good) / (ruleWeight + good + bad); {
		case chance >= enough && rule >= enough:
			return Choice{family, fmt.Sprintf("enough for complexity %d", f.Class.Complexity)}
		case chance >= enough:
			return Choice{family, fmt.Sprintf("it has been enough for your %s tasks", f.Class.Type)}
		case rule >= enough:
			keep.Reason = fmt.Sprintf("%s has fallen short on your %s tasks", family, f.Class.Type)
		}
	}
	return keep
}

// rule is the chance that a tier is enough, before any evidence.
func (f Figures) rule(tier int) float64 {
	spare := tier + 1 - f.Class.Complexity
	if !f.Located && f.Class.Type != "docs" {
		spare--
	}
	switch {
	case spare >= 0 && tier < 2 && f.Class.Type != predict.OtherType:
		return .85
	case spare >= -2:
		return .5
	}
	return .2
}

// evidence counts successes on tasks at least as hard by a model no dearer,
// and failures on tasks no harder by a model at least as dear.
func (f Figures) evidence(t int) (good, bad float64) {
	for _, past := range f.Past {
		used := tier(past.Model)
		if past.Type != f.Class.Type || used < 0 {
			continue
		}
		// Silence says half as much as a verdict.
		var worth float64
		switch {
		case past.ModelVerdict == predict.Right:
			worth = 1
		case past.ModelVerdict == predict.Wrong:
			worth = -2
		case past.Complaint || tier(past.Later) > used:
			worth = -1
		case len(past.Edited) > 0:
			worth = .5
		}
		if worth *= past.Weight(f.Now); worth > 0 && used <= t && past.Complexity >= f.Class.Complexity {
			good += worth
		} else if worth < 0 && used >= t && past.Complexity <= f.Class.Complexity {
			bad -= worth
		}
	}
	return good, bad
}
