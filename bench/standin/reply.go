package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// Model decides the reply to a request. Calls may overlap.
type Model func(*Request) Reply

// Reply is what the model says and does.
type Reply struct {
	Thinking string
	Text     string
	Calls    []Call
	// ID names the response, and its calls through CallID. It is made up if empty.
	ID string
	// Pause moves the cache's clock on, as if the next request came that much later.
	Pause time.Duration
	// Usage replaces what the stand-in would count.
	Usage *Usage
	// Header is added to the response.
	Header http.Header
	// Status answers with that HTTP error instead, with Text as its message.
	Status int
	// Drop cuts the stream before its end.
	Drop bool
}

// Call is one use of a tool.
type Call struct {
	Name  string
	Input map[string]any
}

// Usage is the tokens that a response is charged.
type Usage struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h int
}

// Context is the tokens of the whole request.
func (u Usage) Context() int { return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h }

// CallID is the id of call i of the reply with that ID.
func CallID(reply string, i int) string { return fmt.Sprintf("toolu_%s_%d", reply, i) }

// Weight is the bytes that the reply is charged for.
func (r Reply) Weight() int {
	n := len(r.Thinking) + len(r.Text)
	for _, call := range r.Calls {
		n += Frame + len(call.input())
	}
	return n
}

func (c Call) input() []byte {
	if c.Input == nil {
		return []byte("{}")
	}
	input, _ := json.Marshal(c.Input)
	return input
}

// Use is a reply that calls one tool.
func Use(name string, input map[string]any) Reply { return Reply{Calls: []Call{{name, input}}} }

// Shell is a reply that runs command with whichever shell tool r offers.
func Shell(r *Request, command string) Reply {
	for _, t := range r.Tools {
		if t.Name == "mcp__sh__sh" {
			return Use(t.Name, object{"cmd": command})
		}
	}
	return Use("Bash", object{"command": command})
}

// Script is a model that gives the replies in order, and then says "done".
// Summaries and side requests, which offer no tool, take no step.
func Script(replies ...Reply) Model {
	return Steps(len(replies), func(step int, _ *Request) Reply { return replies[step] })
}

// Commands is Script for shell commands.
func Commands(commands ...string) Model {
	return Steps(len(commands), func(step int, r *Request) Reply { return Shell(r, commands[step]) })
}

// Steps is Script for n replies that are made as they are needed.
func Steps(n int, reply func(step int, r *Request) Reply) Model {
	var mu sync.Mutex
	step := 0
	return func(r *Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case r.IsSummary():
			return Reply{Text: "<summary>The work so far.</summary>"}
		case len(r.Tools) == 0 || step == n:
			return Reply{Text: "done"}
		}
		step++
		return reply(step-1, r)
	}
}

// part is a content block, whole and as it is streamed.
type part struct {
	whole, start object
	deltas       []object
}

func (r Reply) parts(req *Request) []part {
	var parts []part
	if r.Thinking != "" {
		signature := sign(req.history(), r.Thinking)
		parts = append(parts, part{
			object{"type": "thinking", "thinking": r.Thinking, "signature": signature},
			object{"type": "thinking", "thinking": "", "signature": ""},
			[]object{{"type": "thinking_delta", "thinking": r.Thinking}, {"type": "signature_delta", "signature": signature}},
		})
	}
	if r.Text != "" {
		parts = append(parts, part{
			object{"type": "text", "text": r.Text}, object{"type": "text", "text": ""},
			[]object{{"type": "text_delta", "text": r.Text}},
		})
	}
	for i, call := range r.Calls {
		callID, input := CallID(r.ID, i), call.input()
		parts = append(parts, part{
			object{"type": "tool_use", "id": callID, "name": call.Name, "input": json.RawMessage(input)},
			object{"type": "tool_use", "id": callID, "name": call.Name, "input": object{}},
			[]object{{"type": "input_json_delta", "partial_json": string(input)}},
		})
	}
	return parts
}

func (u Usage) object() object {
	return object{
		"input_tokens": u.Input, "output_tokens": u.Output,
		"cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite5m + u.CacheWrite1h,
		"cache_creation": object{"ephemeral_5m_input_tokens": u.CacheWrite5m, "ephemeral_1h_input_tokens": u.CacheWrite1h},
	}
}

func (r Reply) write(w http.ResponseWriter, req *Request) {
	parts, content, stop := r.parts(req), []object{}, "end_turn"
	for _, p := range parts {
		content = append(content, p.whole)
	}
	if len(r.Calls) > 0 {
		stop = "tool_use"
	}
	for name, values := range r.Header {
		w.Header()[name] = values
	}
	w.Header().Set("Request-Id", "req_"+r.ID)
	message := object{"id": "msg_" + r.ID, "type": "message", "role": "assistant", "model": req.Model, "content": content, "stop_reason": stop, "usage": r.Usage.object()}
	if !req.Stream {
		writeJSON(w, http.StatusOK, message)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind string, fields object) {
		fields["type"] = kind
		data, _ := json.Marshal(fields)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	message["content"], message["stop_reason"] = []object{}, nil
	event("message_start", object{"message": message})
	for i, p := range parts {
		event("content_block_start", object{"index": i, "content_block": p.start})
		if r.Drop {
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		for _, delta := range p.deltas {
			event("content_block_delta", object{"index": i, "delta": delta})
		}
		event("content_block_stop", object{"index": i})
	}
	event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": r.Usage.object()})
	event("message_stop", object{})
}
