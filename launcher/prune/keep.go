package prune

import "slices"

const (
	// The results of this many requests stay, up to this many tokens.
	recentRequests = 10
	recentTokens   = 16_000
	// A large input is on disk or has run, so it stays for fewer requests.
	largeInput, largeInputRequests = 500, 3
	// NoteTokens is about the size of a note.
	NoteTokens = 20
	// leastCut is what a block must lose to be worth a file and a look-up.
	leastCut = 10
)

// Cut is one block that a prune shrinks.
type Cut struct {
	Index int // in the History
	Freed int
}

// Lasting reports whether a tool's calls hold instructions or the user's words,
// and not output that can be had again.
func Lasting(tool string) bool {
	switch tool {
	case "Skill", "ToolSearch", "AskUserQuestion", "ExitPlanMode", "EnterPlanMode":
		return true
	}
	return false
}

// firstRecent is the number of the oldest request whose calls are recent. The
// reply that ends a turn makes no call, and takes no place among them.
func (h History) firstRecent() int {
	latest := h.Requests()
	if !slices.ContainsFunc(h.latest(), func(b Block) bool { return b.Kind == Result }) {
		latest--
	}
	return latest - recentRequests + 1
}

// cuts lists what a prune of h takes out, oldest first.
func (h History) cuts() []Cut {
	var cuts []Cut
	latest, first, room := h.Requests(), h.firstRecent(), recentTokens
	// Results have the first claim on the room, and recent inputs get what is left.
	for _, kind := range []Kind{Thinking, Result, Input} {
		for i, b := range slices.Backward(h) {
			size := b.Tokens
			if kind == Input {
				size = b.Bulk
			}
			switch {
			case b.Kind != kind || size == 0:
			case kind == Thinking:
				cuts = append(cuts, Cut{i, size})
			case b.Pinned || Lasting(b.Tool) || b.Request == latest:
			case b.Request >= first && size <= room && (kind == Result || size < largeInput || latest-b.Request < largeInputRequests):
				room -= size
			case size-NoteTokens >= leastCut:
				cuts = append(cuts, Cut{i, size - NoteTokens})
			}
		}
	}
	slices.SortFunc(cuts, func(a, b Cut) int { return a.Index - b.Index })
	return cuts
}

// Apply returns h as it is after the plan. Blocks keep their places, so thinking
// stays as a block of no tokens.
func (p Plan) Apply(h History) History {
	h = slices.Clone(h)
	for _, c := range p.Cuts {
		h[c.Index].Tokens -= c.Freed
		h[c.Index].Pinned = true
	}
	return h
}
