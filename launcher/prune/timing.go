package prune

import (
	"time"

	"claudecut/launcher/cost"
)

// Figures is what the timing rests on, just before a request.
type Figures struct {
	// Context is the size of the coming request, with its system prompt and tools.
	Context int
	// Fixed is the size of the system prompt and tools, which stay cached through a prune.
	Fixed int
	// Limit is the size at which Claude Code compacts, or 0 if that is not known.
	Limit int
	// Lifetime is the cache's as it is billed: 5 minutes or an hour.
	Lifetime time.Duration
	// Expired says that the coming request will find nothing cached.
	Expired bool
	// Price is the model's. Without it, a write is as dear beside a read as on Opus 5.6.
	Price cost.Price
	// LastPrune is what History.Requests was at the last prune, or 0.
	LastPrune int
	// Asked says that the user typed /prune.
	Asked bool
}

// Reason is why a prune is due.
type Reason string

// The reasons, as the log of decisions spells them.
const (
	Asked   Reason = "asked"
	Full    Reason = "full"
	Expired Reason = "expired"
	Repays  Reason = "repays"
)

// Plan is a verdict. Without a Reason, the history stays as it is.
type Plan struct {
	Reason Reason
	Cuts   []Cut
	Freed  int
	// Summarise says that the window is full and a prune would free too little.
	Summarise bool
	// Lacking is about how many more tokens a prune must free to repay its rewrite.
	Lacking int
}

const (
	// Claude Code ends a turn that compacts again and again with fewer requests between.
	spacing = 4
	// leastFreed keeps a small session whole, since its notes would save nothing.
	leastFreed = 1_000
	// A prune of a full window must free this share of it. With less, the window stays
	// nearly full of notes, and each request and each next prune pays for them all.
	leastShare = 1.0 / 3
)

// Decide says whether to prune h before the coming request, and what goes.
func Decide(h History, f Figures) Plan {
	p := Plan{Cuts: h.cuts()}
	for _, c := range p.Cuts {
		p.Freed += c.Freed
	}
	// The blocks' sizes may be estimates, where Context is a count.
	scale := float64(max(f.Context-f.Fixed, 1)) / float64(max(h.Tokens(), 1))
	p.Freed = int(float64(p.Freed) * scale)
	rewritten := float64(f.Context - f.Fixed - p.Freed)
	for _, b := range h.latest() {
		if b.Kind != Thinking {
			rewritten -= float64(b.Tokens) * scale
		}
	}
	wait := Plan{Lacking: f.breakEven(rewritten, h.Requests()+recentRequests) - p.Freed}
	midTurn := len(h) > 0 && h[len(h)-1].Kind == Result
	switch {
	case f.Asked && p.Freed > 0:
		p.Reason = Asked
	case f.Limit > 0 && f.Context >= f.Limit:
		if float64(f.Context-p.Freed) > float64(f.Limit)*(1-leastShare) {
			return Plan{Summarise: true}
		}
		p.Reason = Full
	case midTurn && f.LastPrune > 0 && h.Requests()-f.LastPrune < spacing:
		return wait
	case f.Expired && p.Freed >= leastFreed:
		p.Reason = Expired
	case p.Freed >= f.breakEven(rewritten, h.Requests()):
		p.Reason = Repays
	default:
		return wait
	}
	return p
}

// breakEven is how much a prune must free for the reads that it saves to repay
// the writing again of what was cached.
func (f Figures) breakEven(rewritten float64, requests int) int {
	horizon, ratio, write := 20.0, 25.0, f.Price.CacheWrite5m
	if f.Lifetime >= time.Hour {
		horizon, ratio, write = 28, 40, f.Price.CacheWrite1h
	}
	// A session is likely to last about as long again as it has.
	horizon = min(horizon, float64(max(requests, 1)))
	if f.Price.CacheRead > 0 {
		ratio = write / f.Price.CacheRead
	}
	return max(int(rewritten*(ratio-1)/horizon), leastFreed)
}
