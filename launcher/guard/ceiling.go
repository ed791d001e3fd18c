package guard

import (
	"cmp"
	"fmt"

	"claudecut/launcher/handoff"
	"claudecut/launcher/ui"
)

const (
	// headroom is kept below the point of compaction, to finish a step and write a handoff in.
	headroom = 10_000
	// nearShare of the ceiling is where the warning starts.
	nearShare = 0.8
)

// Tier is "routine" or "deep".
func (g *Guard) Tier() string {
	if g.Session.Deep {
		return "deep"
	}
	return "routine"
}

// Ceiling is the size at which a fresh start is due, or 0 if there is none.
func (g *Guard) Ceiling() int {
	own := int(g.Guard.Routine)
	if g.Session.Deep && own > 0 {
		own = max(own, int(g.Guard.Deep))
	}
	if g.Limit == 0 {
		return own
	}
	held := max(g.Limit-headroom, g.Limit*4/5)
	return min(cmp.Or(own, held), held)
}

func (g *Guard) near() bool {
	return g.Ceiling() > 0 && float64(g.Context) >= nearShare*float64(g.Ceiling())
}

func (g *Guard) over() bool { return g.Ceiling() > 0 && g.Context >= g.Ceiling() }

// RaiseTier moves to the deep tier when the user's prompt signals large work.
func (g *Guard) RaiseTier(prompt string) {
	if g.silent() || g.Session.Deep || !mentions(prompt, g.Guard.DeepWords) {
		return
	}
	before := g.Ceiling()
	g.Session.Deep = true
	v := Verdict{Kind: "tier", Reason: "deep"}
	if g.Ceiling() != before {
		v.Tell = fmt.Sprintf("this reads as large work, so the ceiling is now %s (deep tier)", ui.Tokens(g.Ceiling()))
	}
	g.add(v)
}

// Measure tells the user once near the ceiling, and once at it.
func (g *Guard) Measure() {
	s, ceiling := g.Session, g.Ceiling()
	switch {
	case g.silent():
	case g.over() && s.Reached != ceiling:
		s.Near, s.Reached = ceiling, ceiling
		g.warnf("ceiling", "the context is %s, at its ceiling of %s. /wrap, then /clear, goes on in a small session", ui.Tokens(g.Context), ui.Tokens(ceiling))
	case g.near() && s.Near != ceiling:
		s.Near = ceiling
		g.warnf("near", "the context is %s, near its ceiling of %s. At the next good stop: /wrap, then /clear", ui.Tokens(g.Context), ui.Tokens(ceiling))
	}
}

// Stop tells the model, once, to finish and write a handoff.
func (g *Guard) Stop() {
	if !g.enforcing() || !bool(g.Guard.StopAtCeiling) || !g.over() || g.Session.Stopped == g.Ceiling() {
		return
	}
	g.Session.Stopped = g.Ceiling()
	g.add(Verdict{
		Kind: "warning", Reason: "stop",
		Tell: "the model was told to finish this step and write a handoff",
		Context: "This session has reached the size limit that the user set. Finish the step in hand and start no other. " +
			"End your reply with a handoff for a fresh session, under 400 words, in this form:\n" + handoff.Format,
	})
}

// Compact refuses the first summary that the user asks for. Any other goes
// ahead, and the session's warnings start afresh.
func (g *Guard) Compact(manual bool) {
	s := g.Session
	if manual && g.enforcing() && bool(g.Guard.RefuseCompact) && !s.RefusedCompact {
		s.RefusedCompact = true
		g.add(Verdict{Kind: "refusal", Reason: "compact", Refuse: "/wrap, then /clear, starts smaller than a summary does. To compact anyway, run /compact again"})
		return
	}
	s.Near, s.Reached, s.Stopped, s.Cold, s.Instruction = 0, 0, 0, 0, ""
}
