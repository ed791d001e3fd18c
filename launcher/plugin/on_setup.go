package plugin

import "claudecut/launcher/guard"

func init() {
	on("SessionStart", func(*Event, *Answer) error { return refresh() })
	for _, event := range []string{"model.picked", "SessionEnd"} {
		on(event, pin)
	}
}

func pin(e *Event, a *Answer) error {
	if e.Config.PinModel == "" {
		return nil
	}
	if err := guard.Pin(e.Config.PinModel); err != nil {
		a.Tellf("pin_model could not put %s back: %v", e.Config.PinModel, err)
	}
	return nil
}
