package plugin

import (
	"errors"
	"math"
	"os"
	"slices"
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
	// Reading transcripts delays the prompt, which is worth it only for a hold or at
	// a session's start. Any later warning can wait for the first response.
	set := &e.Config.Budget
	own := cost.HasBudget(set) && (bool(set.Block) || budgetIsDue(e.Session, math.MaxInt64))
	return warnOfBudget(e, a, cost.Check(&e.Config.Costs, plan, own, time.Now()), typed)
}

func budgetAfterResponse(e *Event, a *Answer) (err error) {
	plan := cost.Plan{ReadAt: time.Now()}
	for _, l := range e.Usage.RateLimits {
		plan.Limits = append(plan.Limits, cost.Limit(l))
	}
	if len(plan.Limits) > 0 {
		err = plan.Record(e.Name == "turn.complete" && e.Get("usage").Exists())
	}
	own := cost.HasBudget(&e.Config.Budget) && (e.Name == "turn.complete" && e.Agent == "" || budgetIsDue(e.Session, budgetInterval))
	return errors.Join(err, warnOfBudget(e, a, cost.Check(&e.Config.Costs, plan, own, plan.ReadAt), false))
}

func budgetIsDue(session string, interval time.Duration) bool {
	mark := state.Path("sessions", session, "budget-measured")
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < interval {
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
	listener := cost.Unattended
	if e.Interactive {
		listener = e.Session
	}
	news, err := cost.Unheard(warnings, listener, time.Now())
	for _, w := range news {
		decision := state.Decision{Session: e.Session, Kind: "warning", Reason: "budget", Tokens: e.Usage.Context.Tokens}
		if w.Level == cost.Hold {
			decision.Kind = "refusal"
		} else {
			a.Tellf("%s", w.Text)
		}
		state.Log(decision)
	}
	if held := cost.Held(news); held != "" {
		a.Blockf("%s", held)
	}
	return err
}
