package standin

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// SummaryOpening starts the message that holds a summary made by Claude Code.
const SummaryOpening = "This session is being continued from a previous conversation"

const (
	maxMarks = 4
	window   = 1_000_000
)

// fault is why the API would refuse the request. The wording is the API's where
// Claude Code looks for it in order to recover.
func (r *Request) fault(spans []span, tokens int) error {
	switch {
	case len(r.Messages) == 0 || r.Messages[0].Role == "assistant":
		return errors.New("messages: the first message must be the user's")
	case r.Messages[len(r.Messages)-1].Role == "assistant":
		return errors.New("messages: the conversation must end with a user message")
	case tokens > window:
		return fmt.Errorf("prompt is too long: %d tokens > %d maximum", tokens, window)
	}
	return errors.Join(marksFault(spans), pairingFault(r.Messages), blocksFault(r.Messages))
}

func marksFault(spans []span) error {
	marks, life := 0, LongLife
	for _, s := range spans {
		if s.mark == nil {
			continue
		}
		if s.mark.life() > life {
			return errors.New("cache_control: a 1h mark must not come after a 5m mark")
		}
		marks, life = marks+1, s.mark.life()
	}
	if marks > maxMarks {
		return fmt.Errorf("a maximum of %d blocks with cache_control may be provided, found %d", maxMarks, marks)
	}
	return nil
}

// pairingFault wants each call answered once, before anything else is said.
func pairingFault(messages []Message) error {
	seen, open, answering := map[string]bool{}, map[string]bool{}, false
	unanswered := func(i int) error {
		return fmt.Errorf("messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after: %s",
			i, strings.Join(slices.Sorted(maps.Keys(open)), ", "))
	}
	for i, m := range messages {
		for _, b := range m.Content {
			switch {
			case b.Type == "tool_result" && !open[b.ToolUseID]:
				return fmt.Errorf("messages.%d: unexpected `tool_use_id` found in `tool_result` blocks: %s", i, b.ToolUseID)
			case b.Type == "tool_result":
				delete(open, b.ToolUseID)
			case len(open) > 0 && (answering || m.Role != "assistant"):
				return unanswered(i)
			case b.Type == "tool_use" && seen[b.ID]:
				return fmt.Errorf("messages.%d: `tool_use` ids must be unique: %s", i, b.ID)
			case b.Type == "tool_use":
				seen[b.ID], open[b.ID] = true, true
			}
			answering = m.Role != "assistant"
		}
	}
	if len(open) > 0 {
		return unanswered(len(messages))
	}
	return nil
}

func blocksFault(messages []Message) error {
	// asked is the history as it stood when the latest reply was asked for.
	var history, asked digest
	// Claude Code's own summary is followed by the last reply, thinking and all.
	carried := strings.Contains(messages[0].Content.String(), SummaryOpening)
	for i, m := range messages {
		if len(m.Content) == 0 && m.Role != "system" {
			return fmt.Errorf("messages.%d: all messages must have non-empty content", i)
		}
		for j, b := range m.Content {
			switch {
			case b.Type == "text" && m.Role != "system" && strings.TrimSpace(b.Text) == "":
				return fmt.Errorf("messages.%d.content.%d: text content blocks must be non-empty", i, j)
			case b.Type == "tool_use" && !strings.HasPrefix(string(b.Input), "{"):
				return fmt.Errorf("messages.%d.content.%d.tool_use.input: Input should be a valid dictionary", i, j)
			case b.Type == "thinking" && !carried && b.Signature != sign(asked, b.Thinking):
				return fmt.Errorf("messages.%d.content.%d: Invalid `signature` in `thinking` block: it, or the history before it, has changed", i, j)
			}
			history = history.then(m.spans[j].digest)
		}
		if m.Role != "assistant" {
			asked, carried = history, carried && (i == 0 || messages[i-1].Role != "assistant")
		}
	}
	return nil
}

// history stands for every message of the request.
func (r *Request) history() (d digest) {
	for _, m := range r.Messages {
		for _, s := range m.spans {
			d = d.then(s.digest)
		}
	}
	return d
}

// sign needs no memory, so a session can be resumed at another stand-in.
func sign(history digest, thinking string) string {
	d := history.then(hash(thinking))
	return base64.StdEncoding.EncodeToString(d[:])
}
