package prune

import "slices"

const (
	// The results of this many requests stay, up to this many tokens.
	recentRequests = 10
	recentTokens   = 16_000
	// NoteTokens is about the size of a note.
	NoteTokens = 30
	// bulkBytes is the least that an argument must hold to be worth a note.
	bulkBytes = 300
)

// Cut is one block that a prune shrinks.
type Cut struct {
	Index int // in the History
	Freed int
}

// Bulk is how many of the bytes of a call's arguments a note may stand for.
func Bulk(input map[string]any) (bytes int) {
	for _, v := range input {
		if s, ok := v.(string); ok && len(s) >= bulkBytes {
			bytes += len(s)
		}
	}
	return bytes
}

// lasting reports whether a tool's calls hold instructions or the user's words,
// and not output that can be had again.
func lasting(tool string) bool {
	switch tool {
	case "Skill", "ToolSearch", "AskUserQuestion", "ExitPlanMode", "EnterPlanMode":
		return true
	}
	return false
}

// cuts lists what a prune of h takes out, oldest first.
func (h History) cuts() []Cut {
	var cuts []Cut
	latest, room := h.Requests(), recentTokens
	for i, b := range slices.Backward(h) {
		freed, recent := 0, b.Request > latest-recentRequests
		switch {
		case b.Kind == Thinking:
			freed = b.Tokens
		case b.Kind == Text || b.Pinned || lasting(b.Tool):
		case b.Kind == Input:
			if !recent {
				freed = b.Bulk - NoteTokens
			}
		case b.Request == latest:
			// The model has not seen it yet.
		case recent && b.Tokens <= room:
			room -= b.Tokens
		default:
			freed = b.Tokens - NoteTokens
		}
		if freed > 0 {
			cuts = append(cuts, Cut{i, freed})
		}
	}
	slices.Reverse(cuts)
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
