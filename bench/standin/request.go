package standin

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Request is one call to the Messages API.
type Request struct {
	Model    string    `json:"model"`
	Stream   bool      `json:"stream"`
	System   Content   `json:"system"`
	Tools    []Tool    `json:"tools"`
	Messages []Message `json:"messages"`

	Body   []byte      `json:"-"`
	Header http.Header `json:"-"`
	Time   time.Time   `json:"-"`
	// Usage is what the request is charged for its input.
	Usage Usage `json:"-"`
}

// Tool is a tool on offer.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

// Message is one turn of the history.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Block is one part of a message.
type Block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   Content         `json:"content"`
	IsError   bool            `json:"is_error"`
}

// Content is a list of blocks. A plain string reads as one text block.
type Content []Block

// UnmarshalJSON takes either form.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = Content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]Block)(c))
}

// String joins the text of the blocks, that of tool results included.
func (c Content) String() string {
	var parts []string
	for _, b := range c {
		if text := b.Text + b.Content.String(); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// Size is the bytes of the tools, system prompt and messages as compact JSON.
func (r *Request) Size() int {
	var compact bytes.Buffer
	for _, part := range gjson.GetManyBytes(r.Body, "tools", "system", "messages") {
		_ = json.Compact(&compact, []byte(part.Raw))
	}
	return compact.Len()
}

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
