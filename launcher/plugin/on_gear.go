package plugin

import (
	"fmt"
	"strings"
	"unicode"

	"claudecut/launcher/guard"
	"claudecut/launcher/ui"
)

func init() {
	on("claudecut:gear", gearCommand)
	on("claudecut:profile", profileCommand)
	on("prompt.submit", gearShift)
	on("turn.complete", gearBack)
}

// splitCommand parts a slash command's name, less our prefix, from its arguments. Any other prompt has no name.
func splitCommand(prompt string) (name, args string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(prompt), "/")
	if !ok {
		return "", ""
	}
	at := strings.IndexFunc(rest+" ", unicode.IsSpace)
	return strings.TrimPrefix(rest[:at], "claudecut:"), rest[at:]
}

// answerCommand ends a slash command with text for the user alone, and no request.
func answerCommand(a *Answer, text string, err error) {
	status := 0
	if err != nil {
		var hint string
		hint, status = ui.Explain(err)
		if text = err.Error(); hint != "" {
			text = fmt.Sprintf("%v\nhint: %s", err, hint)
		}
	}
	a.Set("reply", map[string]any{"text": ui.Lines(text), "exitCode": status})
}

func gearCommand(e *Event, a *Answer) error {
	level, prompt, err := guard.ParseGear(e.Get("args").Str)
	text := ""
	if err == nil {
		err = decide(e, a, func(g *guard.Guard) { text = g.Arm(level) })
	}
	if err != nil || prompt == "" {
		answerCommand(a, text, err)
	} else {
		a.Set("gearText", guard.GearText(prompt))
	}
	return nil
}

func gearShift(e *Event, a *Answer) error {
	// A prompt typed during a turn joins that turn, in its gear.
	if a.Blocked() || e.Get("turnId").Exists() {
		return nil
	}
	gear := ""
	err := decide(e, a, func(g *guard.Guard) {
		g.Shift(typedPrompt(e))
		gear = g.Session.Gear
	})
	if err == nil {
		a.Set("gear", gear)
	}
	return err
}

func gearBack(e *Event, _ *Answer) error {
	if e.Agent != "" {
		return nil
	}
	return amend(guard.SessionOf(e.Session), func(s *guard.Session) { s.Gear = "" })
}

func profileCommand(e *Event, a *Answer) error {
	profile, text, err := guard.RunProfile(e.Config, e.Root, e.Get("args").Str)
	session, _ := guard.SessionOf(e.Session).Load()
	answerCommand(a, text+profile.Pending(session), err)
	return nil
}
