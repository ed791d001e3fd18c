// Package transcript is the only reader of Claude Code's JSONL. Scan counts
// every response on the machine once, Read follows one session's conversation,
// and Tail finds a session's size from the end of its file.
package transcript

// Usage is what one response was charged.
type Usage struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h int
	// Searches is the number of web searches, which have a price of their own.
	Searches int32
	// Fast is fast mode, and US is inference kept in the United States.
	Fast, US bool
}

// CacheWrite is the tokens written to the cache, at either lifetime.
func (u *Usage) CacheWrite() int { return u.CacheWrite5m + u.CacheWrite1h }

// Context is the size of the request: all the tokens that the model read.
func (u *Usage) Context() int { return u.Input + u.CacheRead + u.CacheWrite() }

// Tokens is the tokens of every kind.
func (u *Usage) Tokens() int { return u.Context() + u.Output }

// merge takes in another record of the same response. Its lines are written as
// it streams, so each figure's largest value is the final one.
func (u *Usage) merge(v *Usage) {
	// A record that does not split its writes calls them all 5m.
	written := max(u.CacheWrite(), v.CacheWrite())
	u.CacheWrite1h = max(u.CacheWrite1h, v.CacheWrite1h)
	u.CacheWrite5m = written - u.CacheWrite1h
	u.Input, u.Output, u.CacheRead = max(u.Input, v.Input), max(u.Output, v.Output), max(u.CacheRead, v.CacheRead)
	u.Searches, u.Fast, u.US = max(u.Searches, v.Searches), u.Fast || v.Fast, u.US || v.US
}
