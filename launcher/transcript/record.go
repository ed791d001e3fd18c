package transcript

import (
	"bytes"
	"time"
)

// record is what we need of one JSONL record. Its slices point into the line,
// with their escapes left in.
type record struct {
	kind, subtype, timestamp, session, cwd, uuid, requestID []byte

	sidechain, summary bool
	// copied marks a message that a prune wrote again, and inherited a response
	// that a fork took from another session.
	copied, inherited bool

	id, model []byte
	usage     Usage
	blocks    []block
	// advice is what other models were asked within the response, and charged beside it.
	advice []charge

	// attachment is the kind of an attachment, and source what a model call was for.
	attachment, source []byte

	trigger       []byte
	before, after int
}

// charge is a usage, or one of its iterations, which name their kind and model.
type charge struct {
	kind, model []byte
	Usage
}

// block is a piece of a message's content.
type block struct {
	kind, id, name []byte
	// text is the words of a text or thinking block, and input a call's JSON.
	text, input []byte
	// inner is the content of a tool result.
	inner  []block
	failed bool
}

func (r *record) time() time.Time {
	t, _ := time.Parse(time.RFC3339, string(r.timestamp))
	return t
}

// isResponse tells the API's replies from those that Claude Code makes up.
func (r *record) isResponse() bool {
	return r.usage.Tokens() > 0 && string(r.kind) != "user"
}

func (r *record) isBoundary() bool { return string(r.subtype) == "compact_boundary" }

// parser turns lines into records, and reuses its memory from one to the next.
type parser struct {
	cursor
	record record
	inner  []block
}

// line visits each record of a line, and reports whether the line was whole.
// Records that share a line are all read, also behind one that a crash cut short.
func (p *parser) line(line []byte, visit func(*record)) (whole bool) {
	p.cursor = cursor{b: bytes.TrimPrefix(line, []byte("\ufeff"))}
	for p.peek(); p.i < len(p.b); p.peek() {
		rest := p.b[p.i:]
		if !p.parse() {
			if at := lastObject(bytes.TrimSpace(rest)); at > 0 {
				if p.cursor = (cursor{b: rest[at:]}); p.parse() && p.record.timestamp != nil {
					visit(&p.record)
				}
			}
			return false
		}
		visit(&p.record)
	}
	return true
}

func (p *parser) parse() bool {
	if p.peek() != '{' {
		return false
	}
	p.record, p.inner = record{blocks: p.record.blocks[:0]}, p.inner[:0]
	r := &p.record
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "type":
			r.kind = p.str()
		case "subtype":
			r.subtype = p.str()
		case "timestamp":
			r.timestamp = p.str()
		case "sessionId":
			r.session = p.str()
		case "cwd":
			r.cwd = p.str()
		case "uuid":
			r.uuid = p.str()
		case "requestId":
			r.requestID = p.str()
		case "isSidechain":
			r.sidechain = p.isTrue() || r.sidechain
		case "isCompactSummary":
			r.summary = p.isTrue()
		case "copyOf":
			r.copied = p.str() != nil
		case "requestSessionId":
			r.inherited = p.str() != nil
		case "message":
			p.message()
		case "data":
			p.progress()
		case "attachment":
			p.attachment()
		case "compactMetadata":
			p.compaction()
		default:
			p.skip()
		}
	}
	return !p.bad
}

// progress reads data.message.message, the only trace of some subagents' requests.
func (p *parser) progress() {
	for key := p.first(); key != nil; key = p.next() {
		if string(key) != "message" {
			p.skip()
			continue
		}
		for key := p.first(); key != nil; key = p.next() {
			if string(key) == "message" {
				p.record.sidechain = true
				p.message()
			} else {
				p.skip()
			}
		}
	}
}

func (p *parser) message() {
	r := &p.record
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "id":
			r.id = p.str()
		case "requestId":
			r.requestID = p.str()
		case "model":
			r.model = p.str()
		case "usage":
			r.usage = p.charge(false).Usage
		case "content":
			p.content(&r.blocks)
		default:
			p.skip()
		}
	}
}

func (p *parser) attachment() {
	r := &p.record
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "type":
			r.attachment = p.str()
		case "source":
			r.source = p.str()
		case "sent", "came":
			p.message()
		case "prompt":
			p.content(&r.blocks)
		default:
			p.skip()
		}
	}
}

func (p *parser) compaction() {
	r := &p.record
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "trigger":
			r.trigger = p.str()
		case "preTokens":
			r.before = p.count()
		case "postTokens":
			r.after = p.count()
		default:
			p.skip()
		}
	}
}

func (p *parser) charge(iteration bool) (u charge) {
	written := 0
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "input_tokens":
			u.Input = p.count()
		case "output_tokens":
			u.Output = p.count()
		case "cache_read_input_tokens":
			u.CacheRead = p.count()
		case "cache_creation_input_tokens":
			written = p.count()
		case "cache_creation", "server_tool_use":
			p.usageDetail(&u.Usage)
		case "speed":
			u.Fast = string(p.str()) == "fast"
		case "inference_geo":
			u.US = string(p.str()) == "us"
		case "type":
			u.kind = p.str()
		case "model":
			u.model = p.str()
		case "iterations":
			p.iterations(iteration)
		default:
			p.skip()
		}
	}
	if written > 0 {
		u.CacheWrite1h = min(u.CacheWrite1h, written)
		u.CacheWrite5m = written - u.CacheWrite1h
	}
	return u
}

// iterations keeps an advisor's. The others are already in the usage around them.
func (p *parser) iterations(nested bool) {
	if nested || p.peek() != '[' {
		p.skip()
		return
	}
	for ok := p.items(); ok; ok = p.more() {
		if c := p.charge(true); string(c.kind) == "advisor_message" && c.Tokens() > 0 {
			p.record.advice = append(p.record.advice, c)
		}
	}
}

func (p *parser) usageDetail(u *Usage) {
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "ephemeral_5m_input_tokens":
			u.CacheWrite5m = p.count()
		case "ephemeral_1h_input_tokens":
			u.CacheWrite1h = p.count()
		case "web_search_requests":
			u.Searches = int32(min(p.count(), 1<<30))
		default:
			p.skip()
		}
	}
}

var textKind = []byte("text")

// content reads a string or a list of blocks.
func (p *parser) content(into *[]block) {
	if p.peek() != '[' {
		if text := p.str(); text != nil {
			*into = append(*into, block{kind: textKind, text: text})
		}
		return
	}
	for ok := p.items(); ok; ok = p.more() {
		*into = append(*into, block{})
		p.block(&(*into)[len(*into)-1], into == &p.inner)
	}
}

func (p *parser) block(b *block, nested bool) {
	for key := p.first(); key != nil; key = p.next() {
		switch string(key) {
		case "type":
			b.kind = p.str()
		case "id", "tool_use_id":
			b.id = p.str()
		case "name":
			b.name = p.str()
		case "text", "thinking":
			b.text = p.str()
		case "input":
			b.input = p.raw()
		case "is_error":
			b.failed = p.isTrue()
		case "content":
			if nested {
				p.skip()
				continue
			}
			start := len(p.inner)
			p.content(&p.inner)
			b.inner = p.inner[start:]
		default:
			p.skip()
		}
	}
}
