package transcript

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Thread says on whose behalf a request was made.
type Thread uint8

// The threads of a session.
const (
	Main Thread = iota
	// Subagent includes an advisor.
	Subagent
	// Summary is the request that writes a compaction's summary.
	Summary
	// Side is any other request that Claude Code makes for itself.
	Side
)

// builder folds one file's records into a Conversation.
type builder struct {
	Conversation
	// exact measures text less its JSON escapes, and notes what each call was
	// about. An audit of everything has no time for either.
	exact bool
	// others holds the requests outside the main thread.
	others []Step
	// session is the last session id that a record gave, and began the first time.
	session   string
	began     time.Time
	inherited bool

	// responses maps an id to its index in Steps, or in others as ^index.
	responses map[uint64]int
	calls     map[uint64]int
	said      map[uint64]bool
	names     map[string]string
	// sent is the model of the model call whose answer is still to come.
	sent string
	// counted is the number of calls at the last compaction.
	counted int
}

func newBuilder(exact bool) *builder {
	return &builder{exact: exact, responses: map[uint64]int{}, calls: map[uint64]int{}, said: map[uint64]bool{}, names: map[string]string{}}
}

// reset readies the builder for another file, keeping its memory.
func (b *builder) reset() {
	clear(b.responses)
	clear(b.calls)
	clear(b.said)
	*b = builder{
		Conversation: Conversation{Steps: b.Steps[:0], Prompts: b.Prompts[:0], Calls: b.Calls[:0]},
		others:       b.others[:0], responses: b.responses, calls: b.calls, said: b.said, names: b.names,
	}
}

// name decodes a string that recurs, such as a model's or a tool's name.
func (b *builder) name(raw []byte) string {
	name, ok := b.names[string(raw)]
	if !ok {
		name = unescape(raw)
		b.names[string(raw)] = name
	}
	return name
}

func (b *builder) add(r *record) {
	if b.Cwd == "" && r.cwd != nil {
		b.Cwd = b.name(r.cwd)
	}
	if b.began.IsZero() && r.timestamp != nil {
		b.began = r.time()
	}
	switch {
	case r.isResponse() || string(r.kind) == "assistant":
		b.response(r)
	case string(r.attachment) == "model_call":
		b.sent = b.name(r.model)
	case r.sidechain:
	case r.isBoundary():
		b.Compactions = append(b.Compactions, Compaction{
			Step: len(b.Steps), At: r.time().UnixMilli(), Before: r.before, After: r.after,
			Calls: len(b.Calls) - b.counted, Manual: string(r.trigger) == "manual", id: r.identity() + uint64(r.before),
		})
		b.counted = len(b.Calls)
	case string(r.kind) == "user" || string(r.attachment) == "queued_command":
		b.user(r)
	}
}

// pending is the compaction that no request has followed yet, or nil.
func (b *builder) pending() *Compaction {
	if n := len(b.Compactions); n > 0 && b.Compactions[n-1].Step == len(b.Steps) {
		return &b.Compactions[n-1]
	}
	return nil
}

func (b *builder) response(r *record) {
	if !r.isResponse() {
		// A prune writes the replies again with no usage, and no summary before them.
		if c := b.pending(); c != nil && !r.sidechain && c.Summary == 0 && b.name(r.model) == "<synthetic>" {
			c.Prune = true
		}
		return
	}
	id, thread, model := r.identity(), Main, b.name(r.model)
	switch {
	case string(r.attachment) == "model_call":
		if thread, model = Side, cmp.Or(model, b.sent); string(r.source) == "compact" {
			thread = Summary
		}
	case r.sidechain:
		thread = Subagent
	}
	step := b.step(r, id, thread, model)
	step.Usage.merge(&r.usage)
	if n := len(b.Steps); n > 0 && step == &b.Steps[n-1] && b.pending() == nil {
		b.reply(step, r.blocks)
	}
	for i := range r.advice {
		b.step(r, bits.RotateLeft64(id, 32)+uint64(i), Subagent, b.name(r.advice[i].model)).Usage.merge(&r.advice[i].Usage)
	}
}

// identity is the same for every record of one response.
func (r *record) identity() uint64 {
	for _, id := range [][]byte{r.id, r.requestID, r.uuid} {
		if len(id) > 0 {
			return xxhash.Sum64(id)
		}
	}
	return xxhash.Sum64(r.timestamp) ^ xxhash.Sum64(r.session)<<1 ^ uint64(r.usage.Context())<<24 ^ uint64(r.usage.Output)
}

// step finds the response with the given id, or begins it at record r.
func (b *builder) step(r *record, id uint64, thread Thread, model string) *Step {
	if at, seen := b.responses[id]; seen && at < 0 {
		return &b.others[^at]
	} else if seen {
		return &b.Steps[at]
	}
	if r.session != nil && string(r.session) != b.session {
		b.inherited = b.inherited || b.session != ""
		b.session = string(r.session)
	}
	b.inherited = b.inherited || r.inherited
	step := Step{Time: r.time(), Model: model, id: id, thread: thread, prompts: len(b.Prompts), calls: len(b.Calls)}
	if step.Time.IsZero() {
		step.Time = b.began
	}
	if thread == Main {
		b.responses[id], b.Steps = len(b.Steps), append(b.Steps, step)
		return &b.Steps[len(b.Steps)-1]
	}
	b.responses[id], b.others = ^len(b.others), append(b.others, step)
	return &b.others[len(b.others)-1]
}

func (b *builder) reply(step *Step, blocks []block) {
	for i := range blocks {
		switch block := &blocks[i]; string(block.kind) {
		case "text":
			step.Text += b.size(block.text)
		case "thinking":
			step.Thinking += b.size(block.text)
		case "tool_use":
			id := xxhash.Sum64(block.id)
			if at, seen := b.calls[id]; seen && at >= step.calls && block.id != nil {
				continue
			}
			call := Call{Tool: b.name(block.name), InputSize: len(block.input)}
			if b.exact {
				call.describe(block.input)
			}
			b.calls[id], b.Calls = len(b.Calls), append(b.Calls, call)
		}
	}
}

func (b *builder) size(raw []byte) int {
	if b.exact {
		return len(unescape(raw))
	}
	return len(raw)
}

// measure sums the text and the images among blocks.
func (b *builder) measure(blocks []block) (size, images int) {
	for i := range blocks {
		size += b.size(blocks[i].text)
		if kind := string(blocks[i].kind); kind == "image" || kind == "document" {
			images++
		}
	}
	return size, images
}

func (b *builder) user(r *record) {
	for i := range r.blocks {
		if block := &r.blocks[i]; string(block.kind) == "tool_result" {
			b.result(block)
		}
	}
	size, images := b.measure(r.blocks)
	if size+images == 0 {
		return
	}
	// A prune's copy of a message keeps its time.
	key := xxhash.Sum64(r.timestamp) + uint64(size)
	compaction, again := b.pending(), b.said[key]
	b.said[key] = true
	switch {
	case compaction != nil && again:
	case r.summary:
		if compaction != nil && !r.copied {
			compaction.Summary, compaction.Prune = size, false
		}
	default:
		b.Prompts = append(b.Prompts, Prompt{size, images})
	}
}

func (b *builder) result(block *block) {
	at, ok := b.calls[xxhash.Sum64(block.id)]
	if !ok || b.Calls[at].Answered {
		return
	}
	call := &b.Calls[at]
	call.Answered, call.Failed = true, block.failed
	call.ResultSize, call.Images = b.measure(block.inner)
}

// finish gives each step its part of the lists, which have now stopped moving.
func (b *builder) finish() {
	prompts := 0
	for i := range b.Steps {
		step, calls := &b.Steps[i], len(b.Calls)
		if i+1 < len(b.Steps) {
			calls = b.Steps[i+1].calls
		}
		step.Prompts, step.Calls = slices.Clip(b.Prompts[prompts:step.prompts]), slices.Clip(b.Calls[step.calls:calls])
		prompts = step.prompts
	}
	for i, c := range b.Compactions {
		if c.Step < len(b.Steps) {
			b.Steps[c.Step].Compaction = &b.Compactions[i]
		}
	}
}
