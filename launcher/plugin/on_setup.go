package plugin

import (
	"errors"
	"maps"
	"time"

	"claudecut/launcher/guard"
	"claudecut/launcher/predict"
	"claudecut/launcher/state"
)

func init() {
	on("SessionStart", upkeep)
	// A key can open the picker with no command, and a busy exit can skip its hooks.
	for _, event := range []string{"SessionStart", "model.picked", "prompt.submit", "SessionEnd"} {
		on(event, pin)
	}
}

// pin changes no running session, since Claude Code reads the default once, at its start.
func pin(e *Event, a *Answer) error {
	if e.Config.PinModel == "" {
		return nil
	}
	err := guard.Pin(e.Config.PinModel)
	if err != nil && e.Name != "prompt.submit" {
		a.Tellf("pin_model could not put %s back: %v", e.Config.PinModel, err)
	}
	return err
}

func upkeep(e *Event, a *Answer) error {
	if e.Agent != "" || e.Get("source").Str == "compact" {
		return nil
	}
	err, root := refresh(), state.ProjectRoot(e.Root)
	// A mention that nobody sees must not use up the day's.
	seen := e.Interactive || !e.Get("claudecut").Exists()
	if !bool(e.Config.Learn) || !seen && e.Config.Repair != "auto" {
		return err
	}
	for _, f := range predict.Findings(root) {
		if f.Safe && e.Config.Repair == "auto" {
			failed := f.Repair()
			if err = errors.Join(err, failed); failed == nil {
				state.Log(state.Decision{Session: e.Session, Kind: "repair", Reason: f.ID})
				continue
			}
		}
		if seen && firstToday(state.Key(root, f.ID)) {
			a.Tellf("%s; to %s, run: claudecut checkup --fix", f.Text, f.Fix)
		}
	}
	return err
}

// firstToday is false too when it cannot remember, or a finding would come at every start.
func firstToday(key string) (first bool) {
	record := state.Record[map[string]time.Time]{Path: state.Path("mentioned.json"), Version: 1}
	err := record.Update(func(last *map[string]time.Time) error {
		maps.DeleteFunc(*last, func(_ string, at time.Time) bool { return time.Since(at) >= 24*time.Hour })
		if first = (*last)[key].IsZero(); first {
			fresh := map[string]time.Time{key: time.Now()}
			maps.Copy(fresh, *last)
			*last = fresh
		}
		return nil
	})
	return first && err == nil
}
