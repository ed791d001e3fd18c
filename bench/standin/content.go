package standin

import (
	"crypto/sha256"
	"encoding/json"
	"strings"
)

// Tool is a tool on offer.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
	// Deferred tools are sent, but are not in the model's context.
	Deferred bool  `json:"defer_loading"`
	Mark     *Mark `json:"cache_control"`
}

// Mark asks for all up to here to be cached.
type Mark struct {
	TTL string `json:"ttl"`
}

// Message is one turn of the history.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`

	spans []span
}

// UnmarshalJSON also weighs the message, once for all the requests that repeat it.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	err := json.Unmarshal(data, (*plain)(m))
	m.spans = m.Content.spans(m.Role)
	return err
}

// Block is one part of a message.
type Block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	Signature string          `json:"signature"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   Content         `json:"content"`
	IsError   bool            `json:"is_error"`
	Source    json.RawMessage `json:"source"`
	Mark      *Mark           `json:"cache_control"`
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

// What a block weighs beyond its text, in bytes.
const (
	// Frame is the markup around a tool call, and that around its result.
	Frame = 80
	// Image is a picture of the size to which the API scales large ones.
	Image = 1600 * BytesPerToken
)

// BytesPerToken is how the stand-in counts unless told otherwise.
const BytesPerToken = 4

// Weight is the bytes that the block is charged for.
func (b Block) Weight() int {
	n := len(b.Text) + len(b.Thinking) + len(b.Input)
	switch b.Type {
	case "tool_use", "tool_result":
		n += Frame
	case "image", "document":
		n += Image
	}
	for _, inner := range b.Content {
		n += inner.Weight()
	}
	return n
}

// Weight is the bytes that the tool is charged for.
func (t Tool) Weight() int {
	if t.Deferred {
		return 0
	}
	return len(t.Name) + len(t.Description) + len(t.Schema)
}

// digest stands for a text, or for a whole prefix of a request.
type digest [sha256.Size]byte

func hash(parts ...string) digest { return sha256.Sum256([]byte(strings.Join(parts, "\x00"))) }

func (d digest) then(next digest) digest { return sha256.Sum256(append(d[:], next[:]...)) }

// digest leaves out the mark, which moves from request to request.
func (b Block) digest(role string) digest {
	if b.IsError {
		role += " error"
	}
	d := hash(role, b.Type, b.Text, b.Thinking, b.Signature, b.ID, b.Name, string(b.Input), b.ToolUseID, string(b.Source))
	for _, inner := range b.Content {
		d = d.then(inner.digest(""))
	}
	return d
}

// span is a tool or a block as the cache sees it.
type span struct {
	digest digest
	weight int
	mark   *Mark
}

func (c Content) spans(role string) []span {
	spans := make([]span, len(c))
	for i, b := range c {
		spans[i] = span{b.digest(role), b.Weight(), b.Mark}
	}
	return spans
}
