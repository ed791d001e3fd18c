// Package bench measures what a session costs under each preset: with scripted
// sessions through the real Claude Code, by estimate, or on the user's account.
package bench

import (
	"maps"
	"slices"
	"time"
)

// Script is a session by its sizes, in bytes, and its pauses. Every arm is given
// the same one, so arms differ only in what they keep and send again.
type Script struct {
	Name string
	// Density is the bytes in a token.
	Density float64
	Steps   []Step
	// Requests is how many the recorded session had.
	Requests int
}

// Step is one request and its reply. It has a prompt exactly when the step
// before it has no calls.
type Step struct {
	// Pause is the time since the request before.
	Pause                  time.Duration
	Prompt, Thinking, Text int
	Calls                  []Call
	// Copied marks what a fork took over from a session that has paid for it.
	Copied bool
}

// Call is one use of a tool.
type Call struct {
	// Tool is one of the four below. An arm that lacks it uses its shell.
	Tool          string
	File          string
	Input, Result int
}

const (
	toolShell = "Bash"
	toolRead  = "Read"
	toolEdit  = "Edit"
	toolWrite = "Write"
)

const (
	// summaryBytes is the mean of the 28 summaries in the public transcripts.
	summaryBytes = 12_400
	// maxResult is under every tool's limit, so that no arm has output clipped.
	maxResult = 28_000
	// confirmation is the result of Claude Code's own Edit and Write, near enough.
	confirmation = 130
	// minInput has room for the shortest form of any call.
	minInput = 60
	// maxReadInput is what a file's name can be stretched to.
	maxReadInput = 200
)

// add appends a step, mended so that every arm can play it at the same size.
func (s *Script) add(step Step) {
	if n := len(s.Steps); n == 0 || len(s.Steps[n-1].Calls) == 0 {
		step.Prompt = max(step.Prompt, 1)
	} else if step.Prompt > 0 {
		// Words typed during a turn would race with it, so the turn ends first.
		s.Steps = append(s.Steps, Step{Text: 1, Copied: step.Copied})
	}
	var calls []Call
	for _, c := range step.Calls {
		calls = append(calls, c.playable()...)
	}
	if step.Calls = calls; len(calls) == 0 {
		step.Text = max(step.Text, 1)
	}
	s.Steps = append(s.Steps, step)
}

// end closes the last turn.
func (s *Script) end() {
	if n := len(s.Steps); n > 0 && len(s.Steps[n-1].Calls) > 0 {
		s.add(Step{Copied: s.Steps[n-1].Copied})
	}
}

// playable fits a call to what the tools allow. A long result takes several calls.
func (c Call) playable() []Call {
	c.Input, c.Result = max(c.Input, minInput), max(c.Result, 1)
	switch c.Tool {
	case toolEdit, toolWrite:
		c.Result = confirmation
	case toolRead:
		c.Input = min(c.Input, maxReadInput)
	}
	parts := (c.Result + maxResult - 1) / maxResult
	c.Result /= parts
	return slices.Repeat([]Call{c}, parts)
}

// origin is a call that was played: its request, from 1, and its place in the reply.
type origin struct {
	Call
	request, index int
}

// actor plays the model's part. It follows the script, except that it reads a
// file again before editing it if what it knew of the file has left the context.
type actor struct {
	steps             []Step
	requests, rereads int
	// copied is that of the latest step.
	copied bool
	// known has the calls of the latest request that read or wrote each file.
	known map[string][]origin
}

func newActor(s Script) *actor {
	return &actor{steps: slices.Clone(s.Steps), known: map[string][]origin{}}
}

func (a *actor) done() bool { return len(a.steps) == 0 }

// coming has the pause and the prompt that go before the next request.
func (a *actor) coming() Step {
	if a.done() {
		return Step{}
	}
	return a.steps[0]
}

// next is the reply to a request in which inView tells what is still there.
func (a *actor) next(inView func(origin) bool) Step {
	step := a.steps[0]
	a.copied = step.Copied
	if reads := a.forgotten(step, inView); len(reads) > 0 {
		a.steps[0].Pause, a.steps[0].Prompt = 0, 0
		step = Step{Calls: reads}
		a.rereads++
	} else {
		a.steps = a.steps[1:]
	}
	a.requests++
	seen := map[string][]origin{}
	for i, c := range step.Calls {
		if c.Tool == toolRead || c.Tool == toolWrite {
			seen[c.File] = append(seen[c.File], origin{c, a.requests, i})
		}
	}
	maps.Copy(a.known, seen)
	return step
}

func (a *actor) forgotten(step Step, inView func(origin) bool) (reads []Call) {
	for _, c := range step.Calls {
		known := a.known[c.File]
		if c.Tool != toolEdit || !slices.ContainsFunc(known, func(o origin) bool { return !inView(o) }) {
			continue
		}
		for _, o := range known {
			reads = append(reads, Call{Tool: toolRead, File: o.File, Result: o.content()}.playable()...)
		}
		delete(a.known, c.File)
	}
	return reads
}

// content is the bytes of its file that the call showed.
func (c Call) content() int {
	if c.Tool == toolWrite {
		return c.Input
	}
	return c.Result
}
