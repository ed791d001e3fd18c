// Package prune takes old tool output out of a conversation, and leaves a note
// and a saved copy in its place.
//
// The policy is Decide: a pure function of a History of sizes and a few Figures,
// so that a replay and a live session run the same code.
package prune

// Kind says what a Block holds.
type Kind uint8

// The kinds of block.
const (
	Text     Kind = iota // a prompt, a reply or a reminder, which always stays
	Thinking             // goes in every prune, since the API refuses it after an edit
	Input                // a call's arguments
	Result               // a call's output
)

// Block is one part of a conversation, by size alone.
type Block struct {
	Kind   Kind
	Tokens int
	// Request numbers the response that made the block or asked for it, from 1.
	// A prompt has the number of the response before it.
	Request int
	// Bulk is the part of an Input that a note may stand for: see Bulk.
	Bulk int
	// Pinned marks a block that must stay as it is, or that is already a note.
	Pinned bool
	// Tool names the call, on its Input and on its Result.
	Tool string
}

// History is a conversation, oldest first, without its system prompt and tools.
type History []Block

// Tokens is the size of the history.
func (h History) Tokens() (sum int) {
	for _, b := range h {
		sum += b.Tokens
	}
	return sum
}

// Requests is the number of the latest response.
func (h History) Requests() int {
	if len(h) == 0 {
		return 0
	}
	return h[len(h)-1].Request
}

// latest is the latest response and all that follows it, which no request has carried yet.
func (h History) latest() History {
	i := len(h)
	for i > 0 && h[i-1].Request == h.Requests() {
		i--
	}
	return h[i:]
}
