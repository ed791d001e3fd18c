package cost

import (
	"maps"
	"slices"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// told is the highest level that somebody has heard about one gauge.
type told struct {
	Level Level     `json:"level"`
	Until time.Time `json:"until"`
}

func toldRecord() state.Record[map[string]told] {
	return state.Record[map[string]told]{Path: state.Path("budget", "told.json"), Version: 1}
}

// Unheard returns the warnings that are news to listener, and notes them as
// heard until their window has passed. If it cannot note them it returns none,
// or a prompt would be held for ever.
func Unheard(warnings []Warning, listener string, now time.Time) ([]Warning, error) {
	var news []Warning
	sift := func(heard map[string]told) {
		news = nil
		for _, w := range warnings {
			if t := heard[listener+" "+w.gauge.Name]; w.Level > t.Level || !t.Until.After(now) {
				news = append(news, w)
			}
		}
	}
	if len(warnings) > 0 {
		heard, _ := toldRecord().Load()
		sift(heard)
	}
	if len(news) == 0 {
		return nil, nil
	}
	err := toldRecord().Update(func(heard *map[string]told) error {
		if sift(*heard); *heard == nil {
			*heard = map[string]told{}
		}
		maps.DeleteFunc(*heard, func(_ string, t told) bool { return !t.Until.After(now) })
		for _, w := range news {
			(*heard)[listener+" "+w.gauge.Name] = told{w.Level, w.gauge.until}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return news, nil
}

// Unattended is the listener of all -p runs. Each is a new session, and would
// otherwise be held every time.
const Unattended = "print"

// Held is what the user is told when warnings hold a prompt, or "" if none does.
func Held(warnings []Warning) string {
	var text string
	for _, w := range warnings {
		if w.Level == Hold {
			text += w.Text + ". "
		}
	}
	if text == "" {
		return ""
	}
	return text + "The prompt was held: send it again to go on."
}

// HoldRun fails for a -p run that the budget holds. Once Claude Code has started,
// a prompt can only be dropped with status 0, which a script takes for success.
func HoldRun(cfg *config.Config) error {
	if !cfg.Budget.Block {
		return nil
	}
	holds := slices.DeleteFunc(CheckBudget(cfg), func(w Warning) bool { return w.Level < Hold })
	news, _ := Unheard(holds, Unattended, time.Now())
	if len(news) == 0 {
		return nil
	}
	state.Log(state.Decision{Kind: "refusal", Reason: "budget"})
	return ui.Errorf("%s", Held(news))
}
