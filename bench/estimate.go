package bench

import (
	"context"
	"math"
	"slices"
	"time"

	"claudecut/bench/standin"
	"claudecut/launcher/prune"
)

// What Claude Code does around a summary, in bytes. A test holds the estimate
// that rests on these against the CLI itself.
const (
	summaryRequest = 5_600
	summaryFrame   = 700
	// It then attaches the files that its own tools saw last.
	restoredFiles, restoredFileLimit, restoredFrame = 5, 20_000, 300
)

// unit is the bytes in a token of a prune.History, which is sized by estimate.
const unit = 4

// Estimate is Play with no CLI: the same model's part and the same pruning
// policy, on sizes alone.
func (rig Rig) Estimate(ctx context.Context, script Script, arm Arm) (Result, error) {
	e := &estimate{rig: rig, shape: arm.shape(), density: script.Density, actor: newActor(script), at: map[origin]int{}, now: time.Unix(0, 0)}
	for !e.actor.done() && ctx.Err() == nil {
		coming := e.actor.coming()
		if coming.Prompt > 0 {
			e.add(prune.Block{Kind: prune.Text}, coming.Prompt)
		}
		if e.now = e.now.Add(coming.Pause); coming.Pause >= rig.Lifetime {
			e.cached = 0
		}
		e.compact(arm.Prune)
		e.request()
	}
	e.result.Rereads = e.actor.rereads
	return e.result, context.Cause(ctx)
}

type estimate struct {
	rig     Rig
	shape   shape
	density float64
	actor   *actor
	result  Result

	history prune.History
	// at finds the block that shows a file.
	at map[origin]int
	// files has the size of each file that Claude Code's own tools saw.
	files []int
	// cached is the tokens that the next request will read.
	cached  int
	now     time.Time
	session prune.Session
}

func (e *estimate) tokens(bytes int) int { return int(math.Ceil(float64(bytes) / e.density)) }

func (e *estimate) context() int {
	return e.tokens(e.shape.fixed + e.shape.notes + unit*e.history.Tokens())
}

func (e *estimate) add(b prune.Block, bytes int) {
	b.Tokens, b.Request = (bytes+unit/2)/unit, e.actor.requests
	e.history = append(e.history, b)
}

// compact does what a live session does before a request: it looks at the history
// when the policy asks for a look, or when the window is full.
func (e *estimate) compact(pruning bool) {
	f := prune.Figures{
		Context: e.context(), Fixed: e.tokens(e.shape.fixed), Limit: e.shape.limit, Price: e.rig.Price,
	}
	plan := prune.Plan{Summarise: f.Context >= f.Limit}
	if pruning && (e.session.Advance(prune.Request{Now: e.now, Context: f.Context, Lifetime: e.rig.Lifetime}) || plan.Summarise) {
		plan = e.session.Look(e.history, f)
	}
	switch {
	case plan.Reason != "":
		e.history = e.session.Pruned(e.history, f, plan)
		e.result.Prunes++
	case plan.Summarise:
		e.summarise()
	default:
		return
	}
	e.cached = min(e.cached, f.Fixed)
}

// summarise keeps the latest reply and what follows it, and replaces the rest.
func (e *estimate) summarise() {
	latest := slices.IndexFunc(e.history, func(b prune.Block) bool { return b.Request == e.actor.requests })
	tail := slices.Clone(e.history[latest:])
	e.history = e.history[:latest]
	e.charge(e.tokens(summaryRequest), summaryBytes)
	e.result.Summaries++

	restored := 0
	for _, size := range e.files[max(0, len(e.files)-restoredFiles):] {
		if restored += restoredFrame; size < restoredFileLimit {
			restored += size
		}
	}
	// Blocks keep their places, for the sake of at.
	for i := range e.history {
		e.history[i] = prune.Block{Pinned: true, Request: e.history[i].Request}
	}
	e.history[0].Tokens, e.files = (summaryBytes+summaryFrame+restored)/unit, nil
	e.history = append(e.history, tail...)
}

// charge pays for a request of the history and that many tokens more, uncached.
func (e *estimate) charge(uncached, replyBytes int) {
	u := standin.Usage{Input: uncached, Output: e.tokens(replyBytes), CacheRead: e.cached}
	if written := e.context() - e.cached; e.rig.Lifetime == standin.LongLife {
		u.CacheWrite1h = written
	} else {
		u.CacheWrite5m = written
	}
	if e.cached = e.context(); !e.actor.copied {
		e.result.charge(e.rig.Price, u)
	}
}

func (e *estimate) request() {
	step := e.actor.next(func(o origin) bool { return !e.history[e.at[o]].Pinned })
	reply := step.Thinking + step.Text
	for _, c := range step.Calls {
		reply += standin.Frame + c.Input
	}
	e.charge(0, reply)
	e.add(prune.Block{Kind: prune.Thinking}, step.Thinking)
	e.add(prune.Block{Kind: prune.Text}, step.Text)
	var results []origin
	for i, c := range step.Calls {
		o := origin{c, e.actor.requests, i}
		call := o.call(e.shape.tools)
		if call.Name == o.Tool && o.Tool != toolShell {
			e.files = append(e.files, o.content())
		}
		e.at[o], results = len(e.history), append(results, o)
		e.add(prune.Block{Kind: prune.Input, Tool: call.Name, Bulk: prune.Bulk(call.Input) / unit}, standin.Frame+c.Input)
	}
	for _, o := range results {
		tool := e.history[e.at[o]].Tool
		e.add(prune.Block{Kind: prune.Text}, standin.Frame)
		if o.Tool != toolWrite {
			e.at[o] = len(e.history)
		}
		e.add(prune.Block{Kind: prune.Result, Tool: tool}, o.Result)
	}
}
