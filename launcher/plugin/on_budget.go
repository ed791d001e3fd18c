package plugin

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/cost"
	"claudecut/launcher/state"
)

// Within a turn, a budget of the user's own is measured no more often than this.
const budgetInterval = 30 * time.Second

func init() {
	on("prompt.submit", budgetAtPrompt)
	on("PostToolBatch", budgetAfterResponse)
	on("turn.complete", budgetAfterResponse)
}

// budgetAtPrompt goes by the latest reading of any session, since this one's
// may be hours old.
func budgetAtPrompt(e *Event, a *Answer) error {
	if a.Blocked() {
		return nil
	}
	plan, _ := cost.LoadPlan()
	// A notification or a command that is dropped cannot simply be sent again.
	typed := slices.Contains([]string{"", "composer", "bridge", "sdk"}, e.Get("origin.kind").Str) && !e.Get("command").Exists()
	return warnOfBudget(e, a, cost.Check(&e.Config.Costs, plan, true, time.Now()), typed)
}

func budgetAfterResponse(e *Event, a *Answer) (err error) {
	plan := cost.Plan{ReadAt: time.Now()}
	for _, l := range e.Usage.RateLimits {
		plan.Limits = append(plan.Limits, cost.Limit(l))
	}
	if len(plan.Limits) > 0 {
		err = plan.Record()
	}
	own := cost.HasBudget(&e.Config.Budget) && (e.Name == "turn.complete" || budgetIsDue(e.Session))
	return errors.Join(err, warnOfBudget(e, a, cost.Check(&e.Config.Costs, plan, own, plan.ReadAt), false))
}

func budgetIsDue(session string) bool {
	mark := state.Path("sessions", session, "budget-measured")
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < budgetInterval {
		return false
	}
	return state.Write(mark, nil) == nil
}

func warnOfBudget(e *Event, a *Answer, warnings []cost.Warning, mayHold bool) error {
	if !mayHold {
		for i := range warnings {
			warnings[i].Level = min(warnings[i].Level, cost.Alert)
		}
	}
	// Each -p run is a new session, and would be held every time.
	listener := "print"
	if e.Interactive {
		listener = e.Session
	}
	news, err := cost.Unheard(warnings, listener, time.Now())
	var held []string
	for _, w := range news {
		decision := state.Decision{Session: e.Session, Kind: "warning", Reason: "budget", Tokens: e.Usage.Context.Tokens}
		if w.Level == cost.Hold {
			decision.Kind, held = "refusal", append(held, w.Text)
		} else {
			a.Tellf("%s", w.Text)
		}
		state.Log(decision)
	}
	if held != nil {
		a.Blockf("%s. The prompt was held: send it again to go on.", strings.Join(held, ". "))
	}
	return err
}
