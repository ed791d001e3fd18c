package standin

import (
	"encoding/json"
	"errors"
	"hash/maphash"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// Request is one call to the Messages API.
type Request struct {
	Model    string
	Stream   bool
	System   Content
	Tools    []Tool
	Messages []Message

	// Body is nil in the older requests of a very long session.
	Body   []byte
	Header http.Header
	Time   time.Time
	// Usage is what the request is charged for its input.
	Usage Usage
	// Refusal is why the request was refused. The model never saw it.
	Refusal error

	size int
}

// parser reads requests. Each repeats the history of the one before, so a
// message is decoded once and shared by all that hold it.
type parser struct {
	seed           maphash.Seed
	messages, sets sync.Map
}

func (p *parser) parse(body []byte) (*Request, error) {
	r := &Request{Body: body, Time: time.Now()}
	root := gjson.ParseBytes(body)
	if !root.IsObject() {
		return nil, errors.New("the body is not a JSON object")
	}
	var errs []error
	for key, value := range root.ForEach {
		switch key.Str {
		case "model":
			r.Model = strings.Clone(value.Str)
		case "stream":
			r.Stream = value.Bool()
		case "system":
			r.size += len(value.Raw)
			errs = append(errs, json.Unmarshal([]byte(value.Raw), &r.System))
		case "tools":
			r.size += len(value.Raw)
			errs = append(errs, shared(&p.sets, p.seed, value.Raw, &r.Tools))
		case "messages":
			r.size += len(value.Raw)
			for _, raw := range value.ForEach {
				var m Message
				errs = append(errs, shared(&p.messages, p.seed, raw.Raw, &m))
				r.Messages = append(r.Messages, m)
			}
		}
	}
	return r, errors.Join(errs...)
}

func shared[T any](known *sync.Map, seed maphash.Seed, raw string, v *T) error {
	key := maphash.String(seed, raw)
	if old, ok := known.Load(key); ok {
		*v = old.(T)
		return nil
	}
	err := json.Unmarshal([]byte(raw), v)
	if err == nil {
		known.Store(key, *v)
	}
	return err
}

// Size is the bytes of the tools, system prompt and messages as they were sent.
func (r *Request) Size() int { return r.size }

// ToolNames lists the tools on offer.
func (r *Request) ToolNames() []string {
	var names []string
	for _, t := range r.Tools {
		names = append(names, t.Name)
	}
	return names
}

// Text is all the text that the model sees in the system prompt and the history.
func (r *Request) Text() string {
	parts := []string{r.System.String()}
	for _, m := range r.Messages {
		parts = append(parts, m.Content.String())
	}
	return strings.Join(parts, "\n")
}

// Results lists the tool results in the history, oldest first.
func (r *Request) Results() []Block {
	var results []Block
	for _, m := range r.Messages {
		for _, b := range m.Content {
			if b.Type == "tool_result" {
				results = append(results, b)
			}
		}
	}
	return results
}

// IsSummary reports whether the CLI is asking for a compaction summary.
func (r *Request) IsSummary() bool {
	for i := len(r.Messages) - 1; i >= 0 && r.Messages[i].Role != "assistant"; i-- {
		for _, b := range r.Messages[i].Content {
			if strings.HasPrefix(b.Text, "CRITICAL: Respond with TEXT ONLY") {
				return true
			}
		}
	}
	return false
}
