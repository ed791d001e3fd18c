// Package guard tells a user where a session stands, and decides when to warn,
// refuse or shift gear. A decision is a method of Guard: it reads figures,
// changes the session's state and adds verdicts, and touches nothing else.
package guard

import (
	"fmt"

	"claudecut/launcher/state"
)

// Session is what the guard remembers of one session.
type Session struct {
	Deep bool `json:"deep,omitempty"`
	// Near, Reached and Stopped hold the ceiling at which each was last said.
	Near    int `json:"near,omitempty"`
	Reached int `json:"reached,omitempty"`
	Stopped int `json:"stopped,omitempty"`
	// Cold is the context at the last warning of a cold cache.
	Cold int `json:"cold,omitempty"`
	// Failures counts a run of failing calls, of which Failing was the last tool.
	Failures int    `json:"failures,omitempty"`
	Failing  string `json:"failing,omitempty"`
	// Armed is the gear for the next turn, and Gear that of the running one.
	Armed    string `json:"armed,omitempty"`
	Gear     string `json:"gear,omitempty"`
	MaxTurns int    `json:"max_turns,omitempty"`

	RefusedCompact bool     `json:"refused_compact,omitempty"`
	RefusedReads   []string `json:"refused_reads,omitempty"`
	// Instruction is the profile's text that the model was last given.
	Instruction string `json:"instruction,omitempty"`
	// Problem is the fault in the config that the user was last told of.
	Problem string `json:"problem,omitempty"`
}

// SessionOf is the record of a session's state.
func SessionOf(id string) state.Record[Session] {
	return state.Record[Session]{Path: state.Path("sessions", id, "guard.json"), Version: 1}
}

// Figures are the facts of the moment. One that is not known is zero.
type Figures struct {
	Context int
	// Limit is the size at which Claude Code compacts.
	Limit  int
	Model  string
	Effort string
	// Warm says that the prompt cache holds the context.
	Warm bool
	// PlainAPI says that no message can carry its own effort, as on Bedrock and Google Cloud.
	PlainAPI bool
	Rates    Rates
}

// Rates are the model's prices, in dollars a token.
type Rates struct{ Read, Write, Output float64 }

// Verdict is one decision and what follows from it.
type Verdict struct {
	// Kind and Reason go to the log of decisions, if Kind is set.
	Kind, Reason string
	// Tell is for the user, Context is for the model, and Refuse stops the event.
	Tell, Context, Refuse string
}

// Guard decides for one event of one session.
type Guard struct {
	Profile
	Figures
	Session  *Session
	Verdicts []Verdict
}

func (g *Guard) add(v Verdict) { g.Verdicts = append(g.Verdicts, v) }

func (g *Guard) warnf(reason, format string, args ...any) {
	g.add(Verdict{Kind: "warning", Reason: reason, Tell: fmt.Sprintf(format, args...)})
}

func (g *Guard) silent() bool    { return g.Guard.Mode == "off" }
func (g *Guard) enforcing() bool { return g.Guard.Mode == "enforce" }
