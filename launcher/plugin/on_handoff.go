package plugin

import (
	"errors"
	"fmt"
	"time"

	"claudecut/launcher/guard"
	"claudecut/launcher/handoff"
	"claudecut/launcher/predict"
	"claudecut/launcher/ui"
)

func init() {
	on("SessionStart", loadHandoff)
	on("claudecut:wrap", wrapCommand)
	on("prompt.submit", trailPrompt)
	on("PostToolBatch", trailBatch)
	on("turn.complete", trailTurn)
	on("SessionEnd", releaseHandoff)
}

func loadHandoff(e *Event, a *Answer) (err error) {
	store, me := handoff.In(e.Root), handoff.Caller(e.Session)
	var h *handoff.Handoff
	escape := "type /clear"
	switch source := e.Get("source").Str; {
	case source == "clear":
		h, err = store.TakeOwn(me)
		escape += " again"
	case source == "resume":
		err = store.Resume(me)
	case source == "startup" && e.Interactive:
		h, err = store.Take(me, time.Duration(e.Config.Handoff.MaxAge))
	}
	if err != nil {
		a.Tellf("cannot load a handoff: %v\nclaudecut handoff show prints the newest", err)
	}
	if h == nil {
		return err
	}
	age := ui.Span(time.Since(h.Time))
	a.AddContext(fmt.Sprintf("An earlier session in this folder left this handoff %s ago. It is background: act on it when the user asks.\n\n%s", age, h.Text))
	a.Tellf("loaded the handoff from %s ago: %s\n%s to start without it", age, handoff.Goal(h.Text), escape)
	return amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) { t.Loaded = true })
}

func wrapCommand(e *Event, a *Answer) error {
	if err := amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) { t.Wrapping = true }); err != nil {
		answerCommand(a, "", ui.Errorf("a handoff could not be stored: %w", err).Hint("make room, or make that folder writable, and /wrap again"))
	}
	return nil
}

func trailPrompt(e *Event, _ *Answer) error {
	prompt, _ := predict.Detach(typedPrompt(e))
	name, _ := splitCommand(prompt)
	return amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) {
		if !e.Get("turnId").Exists() {
			// A /wrap that some hook stopped must not make a handoff of the next reply.
			t.Since, t.Wrapping = time.Now(), t.Wrapping && name == "wrap"
		}
		if e.Config.Notes.Vault != "" {
			t.Ask(prompt)
		}
	})
}

func trailBatch(e *Event, _ *Answer) error {
	if e.Agent != "" {
		return nil
	}
	calls := e.Get("tool_calls").Array()
	return amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) {
		for _, call := range calls {
			if command := shellCommand(call.Get("tool_name").Str, call.Get("tool_input")); command != "" {
				t.Command(command, callFailed(call))
			}
		}
	})
}

func trailTurn(e *Event, a *Answer) (err error) {
	if e.Agent != "" {
		return nil
	}
	trail, _ := handoff.TrailOf(e.Session).Load()
	store, reply, answered := handoff.In(e.Root), e.Get("answer").Str, e.Get("reason").Str == "answer"
	if trail.Loaded && answered {
		err = store.Use(e.Session)
	}
	var replies []string
	for _, r := range e.Get("replies").Array() {
		replies = append(replies, r.Str)
	}
	text, titled := handoff.Extract(append(replies, reply))
	asked := trail.Wrapping
	if titled && !asked {
		session, _ := guard.SessionOf(e.Session).Load()
		asked = session.Stopped > 0
	}
	saved := false
	if asked && (answered || len(replies) > 0) && text != "" {
		h, err := store.Save(handoff.Caller(e.Session), handoff.Compose(text, handoff.Gather(e.Root, trail)))
		if saved = err == nil; saved {
			a.Tellf("saved handoff %s: /clear goes on from it, and so does the next session in this folder", h.ID())
		} else {
			a.Tellf("the handoff was not saved, so copy it before you /clear: %v", err)
		}
	} else if trail.Wrapping {
		a.Tellf("no handoff was saved, since the model gave no reply; /wrap tries again")
	}
	return errors.Join(err, amend(handoff.TrailOf(e.Session), func(t *handoff.Trail) {
		t.Wrapping, t.Wrapped, t.Loaded = false, saved, t.Loaded && !answered
		if e.Config.Notes.Vault != "" && answered {
			t.Say(reply)
		}
	}))
}

func releaseHandoff(e *Event, _ *Answer) error {
	store := handoff.In(e.Root)
	// After a /clear the process keeps the session's own handoff, for the next one.
	// It is tied afresh, since a laptop's name changes with its network.
	if e.Get("reason").Str == "clear" {
		return errors.Join(store.Use(e.Session), store.Resume(handoff.Caller(e.Session)))
	}
	return store.Release(e.Session)
}
