package cost

import (
	"cmp"
	"time"

	"claudecut/launcher/transcript"
)

const (
	// Text is taken to have about this many bytes a token, and never fewer than leastBytes.
	typicalBytes, leastBytes = 4, 2
	smallWindow, largeWindow = 200_000, 1_000_000
)

// Compaction is one summary or prune.
type Compaction struct {
	// Kind is "summary" or "prune".
	Kind   string    `json:"kind"`
	Manual bool      `json:"manual"`
	Time   time.Time `json:"time,omitzero"`
	// Request is the number, in the session's own requests, of the first after it.
	Request int `json:"request"`
	// Before and After are the context's size, or 0 if that is not known.
	Before int `json:"before"`
	After  int `json:"after"`
	// ToolCalls counts those since the compaction before.
	ToolCalls int `json:"tool_calls"`
	// SavedUSD estimates the reads that a prune has spared, less its rewrite of the cache.
	SavedUSD float64 `json:"saved_usd_estimate"`

	// step is the index of the first request after it.
	step int
	// counted says that the report covers it.
	counted bool
}

// Freed is the tokens that it took out of the context, if that is known.
func (c *Compaction) Freed() int {
	if c.After == 0 {
		return 0
	}
	return max(0, c.Before-c.After)
}

// thread follows one file's main conversation. It knows what the context is made
// of, and so what each request paid for.
type thread struct {
	file        *transcript.File
	compactions []Compaction
	// next indexes the first compaction still to come, and credited the oldest
	// that may still be saving anything.
	next, credited int
	// counted is the number of requests so far that the report covers.
	counted int

	start float64
	// tokens and dollars are those of old results, by the tool's index in the file's names.
	tokens, dollars []float64
	lifetime        time.Duration
	window          int
}

func (t *thread) reset(f *transcript.File) {
	zeros := make([]float64, 2*len(f.Names))
	*t = thread{file: f, tokens: zeros[:len(f.Names)], dollars: zeros[len(f.Names):], lifetime: 5 * time.Minute, window: smallWindow}
	for _, c := range f.Compactions {
		next := Compaction{Kind: "summary", Manual: c.Manual, Time: localTime(c.At), Before: c.Before, After: c.After, ToolCalls: c.Calls, step: c.Step}
		if c.Prune {
			next.Kind = "prune"
		}
		// A request's own size is exact, and has the system prompt in it.
		if c.Step < len(f.Requests) && f.Requests[c.Step].Thread == transcript.Main && !followed(f.Compactions, len(t.compactions)) {
			next.After = f.Requests[c.Step].Context()
		}
		if c.Step > 0 {
			next.Before = cmp.Or(next.Before, f.Requests[c.Step-1].Context())
		}
		t.compactions = append(t.compactions, next)
	}
}

// followed reports whether another compaction comes after all[i] before any request does.
func followed(all []transcript.Compaction, i int) bool {
	return i+1 < len(all) && all[i+1].Step == all[i].Step
}

func localTime(milliseconds int64) time.Time {
	if milliseconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// step takes in the file's request i, which cost split, and enters its causes
// in l unless that is nil. It returns why the request started cold, if it did.
//
// What was in the context before is charged to its content at the price of a
// read. If the cache did not have it, the rest of its price goes to the reason
// for that. What is new in the request, and the output, has no cause.
func (t *thread) step(i int, price *Price, split *Split, l *ledger) (cold cause) {
	r, replaced := &t.file.Requests[i], noCause
	for ; t.next < len(t.compactions) && t.compactions[t.next].step <= i; t.next++ {
		c := &t.compactions[t.next]
		if c.counted, c.Request = l != nil, t.counted+1; c.Kind == "summary" {
			replaced, t.credited = compaction, t.next+1
		} else {
			replaced = cmp.Or(replaced, prune)
		}
	}
	if l != nil {
		t.counted++
	}
	size := r.Context()
	if size > smallWindow {
		t.window = largeWindow
	}
	if i == 0 {
		t.open(r, split, l)
		return noCause
	}
	before := &t.file.Requests[i-1]
	if before.CacheWrite1h > 0 {
		t.lifetime = time.Hour
	} else if before.CacheWrite5m > 0 {
		t.lifetime = 5 * time.Minute
	}
	old := min(before.Context(), size)
	if replaced == prune {
		// What came since the last request is new, although the context has shrunk.
		old = min(old, max(0, size-(t.compactions[t.next-1].Before-before.Context())))
	}
	t.shrink(before.Context(), old, replaced)
	missed, why := max(0, old-r.CacheRead), noCause
	if missed > 0 {
		why = t.explain(before, r, replaced)
	}
	if l != nil && price != nil && old > 0 {
		read := price.CacheRead * price.scale(&r.Usage)
		paid := read
		if missed > 0 {
			paid = (split.Input + split.CacheWrite) / float64(r.Input+r.CacheWrite())
			read = min(read, paid)
		}
		rewrite := float64(missed) * (paid - read)
		l.dollars[why] += rewrite
		t.charge(l, float64(old), read)
		t.credit(size, why, missed > old/2, read, paid, rewrite)
	}
	t.grow(i, size-old)
	if missed > old/2 {
		return why
	}
	return noCause
}

// open takes the fixed start from the first request, less what was said in it.
func (t *thread) open(r *transcript.Request, split *Split, l *ledger) {
	said := int(r.Prompt) / typicalBytes
	if t.next > 0 {
		c := t.file.Compactions[t.next-1]
		said = max(said+c.Summary/typicalBytes, c.After)
	}
	t.start, t.credited = float64(max(0, r.Context()-said)), t.next
	if l != nil && t.start > 0 {
		l.dollars[fixedStart] += (split.Input + split.CacheRead + split.CacheWrite) * t.start / float64(r.Context())
	}
}

func (t *thread) explain(before, r *transcript.Request, replaced cause) cause {
	switch {
	case replaced == compaction:
		return compaction
	case r.Model != before.Model:
		return modelChange
	case r.At-before.At > t.lifetime.Milliseconds():
		return expired
	}
	return cmp.Or(replaced, otherMiss)
}

// shrink takes out of the old results their part of what has left the context.
func (t *thread) shrink(before, size int, replaced cause) {
	if size >= before && replaced != compaction {
		return
	}
	t.start = min(t.start, float64(size))
	results := 0.0
	for _, tokens := range t.tokens {
		results += tokens
	}
	kept := 0.0
	switch {
	case results == 0 || replaced == compaction:
	case replaced == prune:
		kept = max(0, 1-float64(before-size)/results)
	default:
		kept = (float64(size) - t.start) / (float64(before) - t.start)
	}
	for tool := range t.tokens {
		t.tokens[tool] *= kept
	}
}

// charge divides the reading of old tokens among what they hold.
func (t *thread) charge(l *ledger, old, rate float64) {
	results := 0.0
	for tool, tokens := range t.tokens {
		t.dollars[tool] += tokens * rate
		results += tokens
	}
	l.dollars[fixedStart] += t.start * rate
	l.dollars[toolOutput] += results * rate
	l.dollars[conversation] += (old - t.start - results) * rate
}

// credit gives each prune what this request would have paid for the tokens that
// it freed. That ends where the unpruned session would have been summarised.
func (t *thread) credit(size int, why cause, cold bool, read, paid, rewrite float64) {
	prunes := t.compactions[t.credited:t.next]
	for i := range prunes {
		size += prunes[i].Freed()
	}
	if size > t.window {
		t.credited = t.next
		return
	}
	rate := read
	if cold && why != prune {
		rate = paid
	}
	for i := range prunes {
		prunes[i].SavedUSD += float64(prunes[i].Freed()) * rate
	}
	if why == prune && len(prunes) > 0 {
		prunes[len(prunes)-1].SavedUSD -= rewrite
	}
}

// grow gives the results that request i was the first to read their share, by
// size, of the context's growth.
func (t *thread) grow(i, growth int) {
	if growth <= 0 {
		return
	}
	requests, first := t.file.Requests, uint32(0)
	if i > 1 {
		first = requests[i-2].Results
	}
	results := t.file.Results[first:requests[i-1].Results]
	bytes := int(requests[i-1].Reply) + int(requests[i].Prompt)
	for _, result := range results {
		bytes += int(result.Size)
	}
	perByte := float64(growth) / float64(max(bytes, growth*leastBytes))
	for _, result := range results {
		t.tokens[result.Tool] += float64(result.Size) * perByte
	}
}

// close enters the file's dollars by tool.
func (t *thread) close(l *ledger) {
	for tool, dollars := range t.dollars {
		if dollars > 0 {
			l.tools[t.file.Names[tool]] += dollars
		}
	}
}
