package prune

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Sizes are estimated from bytes, and Decide scales them to the API's own count.
const (
	bytesPerToken = 4
	mediaTokens   = 1_500
	framingTokens = 20 // of a result: its id and brackets
)

// Conversation is a live session's history: its sizes, and what a prune needs of its content.
type Conversation struct {
	History History
	// RebuildAll is set for a release before FirstToResumeWhole.
	RebuildAll bool
	// parts[i] goes with History[i].
	parts []part
}

type part struct {
	id        string
	text      string
	reminders []string
	input     map[string]any
	failed    bool
	// whole marks a result or a reply that holds more than can be rebuilt from text,
	// and spoken a result that carries the user's words.
	whole, spoken bool
	// reply marks the assistant's blocks, thought one that came with thinking, and
	// final one that ends its response.
	reply, thought, final bool
	// followed marks a reply before a lasting reminder, which may ride on it or on the next prompt.
	followed bool
}

// Read takes a conversation in the form of the Messages API.
func Read(messages gjson.Result) *Conversation {
	c, calls := &Conversation{}, map[string]Block{}
	request, all := 0, messages.Array()
	// A response that a prune has built again is several messages in a row.
	isReply := func(n int) bool { return n >= 0 && n < len(all) && all[n].Get("role").Str == "assistant" }
	for n, m := range all {
		role, blocks := m.Get("role").Str, m.Get("content").Array()
		// Claude Code's own filler after an interrupted turn shows the model nothing.
		if isReply(n) && !isReply(n-1) && (len(blocks) != 1 || blocks[0].Get("text").Str != "No response requested.") {
			request++
		}
		start, thought, ridden := len(c.History), false, false
		for i, raw := range blocks {
			b, p := readBlock(raw, calls)
			b.Request, thought = request, thought || b.Kind == Thinking
			p.reply, p.thought, p.final = role == "assistant", thought, i == len(blocks)-1 && !isReply(n+1)
			if b.Kind == Result {
				c.add(Block{Request: request, Tokens: framingTokens + len(strings.Join(p.reminders, ""))/bytesPerToken}, part{})
			}
			c.add(b, p)
			reminder, isReminder := strings.CutPrefix(p.text, reminderTag)
			lasts := role != "assistant" && b.Kind == Text && !stale(reminder)
			if lasts && start > 0 {
				before := &c.parts[start-1]
				before.whole = before.whole || followsAReply(reminder)
				before.followed = before.followed || isReminder
			}
			ridden = ridden || p.spoken || lasts
		}
		// The user's words, or a skill's text, ride on one of the results beside them.
		for i := start; ridden && i < len(c.History); i++ {
			c.History[i].Pinned, c.parts[i].whole = true, true
		}
	}
	return c
}

func (c *Conversation) add(b Block, p part) {
	c.History, c.parts = append(c.History, b), append(c.parts, p)
}

func readBlock(raw gjson.Result, calls map[string]Block) (Block, part) {
	b := Block{Tokens: len(raw.Raw) / bytesPerToken}
	switch raw.Get("type").Str {
	case "thinking", "redacted_thinking":
		b.Kind = Thinking
	case "image", "document":
		b.Tokens = mediaTokens
	case "tool_use":
		p := part{id: raw.Get("id").Str}
		// Numbers stay as they were written.
		dec := json.NewDecoder(strings.NewReader(raw.Get("input").Raw))
		dec.UseNumber()
		_ = dec.Decode(&p.input)
		b.Kind, b.Tool, b.Bulk = Input, raw.Get("name").Str, Bulk(p.input)/bytesPerToken
		calls[p.id] = Block{Kind: Result, Tool: b.Tool, Pinned: readsInstructions(b.Tool, p.input)}
		return b, p
	case "tool_result":
		return readResult(raw, calls)
	}
	return b, part{text: raw.Get("text").Str}
}

// readsInstructions reports whether a call looks like the reading of a CLAUDE.md or a skill.
func readsInstructions(tool string, input map[string]any) bool {
	if tool == "Edit" || tool == "Write" {
		return false
	}
	return slices.ContainsFunc([]string{"file_path", "command", "cmd"}, func(key string) bool {
		text, _ := input[key].(string)
		return len(text) < labelBytes && (strings.HasSuffix(text, "CLAUDE.md") || strings.HasSuffix(text, "SKILL.md"))
	})
}

func readResult(raw gjson.Result, calls map[string]Block) (Block, part) {
	p := part{id: raw.Get("tool_use_id").Str, failed: raw.Get("is_error").Bool()}
	b, content := calls[p.id], raw.Get("content")
	b.Kind, p.text = Result, content.Str
	if content.IsArray() {
		var texts []string
		for _, inner := range content.Array() {
			if inner.Get("type").Str == "text" {
				texts = append(texts, inner.Get("text").Str)
			} else {
				p.whole, b.Tokens = true, b.Tokens+mediaTokens
			}
		}
		p.text = strings.Join(texts, "\n\n")
	}
	p.whole, p.spoken = p.whole || Lasting(b.Tool), spoken(p.text)
	p.text, p.reminders = splitReminders(p.text)
	b.Tokens += len(p.text) / bytesPerToken
	b.Pinned = b.Pinned || p.whole || isNote(p.text)
	return b, p
}
