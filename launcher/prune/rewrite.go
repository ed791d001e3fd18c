package prune

import (
	"errors"
	"slices"
	"strings"
)

// FirstToResumeWhole is the first release known to resume rightly after a prune
// that kept a result or a reply whole. In 2.1.287 such a result leads back into the
// old history, and such a reply is loaded once for each prune.
const FirstToResumeWhole = "2.1.358"

// Obstacle says why c cannot be pruned safely, if it cannot.
func (c *Conversation) Obstacle() error {
	for i, p := range c.parts {
		if c.RebuildAll && (c.History[i].Kind == Result || p.reply) && p.whole {
			return errors.New("this Claude Code cannot keep an image, a skill, a hook's words or a mid-turn message through it: update to " + FirstToResumeWhole)
		}
	}
	return nil
}

// Row is one message as Claude Code hands it to a compaction. Thinking, text and
// each call are rows of their own.
type Row struct {
	Role string `json:"role"`
	// Text is given for the assistant's rows alone.
	Text    string   `json:"text"`
	Calls   []string `json:"calls"`
	Results []string `json:"results"`
}

// Rewrite is what a prune changes. It holds no text that stays, so that it is
// small however long the history is.
type Rewrite struct {
	// Whole lists the rows that stand as Claude Code has them, with their images
	// and all that rides on them. The others are built again from text and calls.
	Whole []int `json:"whole"`
	// Inputs and Results hold the new content, by the id of the call.
	Inputs  map[string]map[string]any `json:"inputs"`
	Results map[string]string         `json:"results"`
}

// Rewrite carries out a plan for c.History. save stores one copy and returns its path.
func (c *Conversation) Rewrite(plan Plan, rows []Row, save func(text string) (string, error)) (*Rewrite, error) {
	w := &Rewrite{Whole: []int{}, Inputs: map[string]map[string]any{}, Results: map[string]string{}}
	for _, cut := range plan.Cuts {
		p, kind := c.parts[cut.Index], c.History[cut.Index].Kind
		if kind == Thinking {
			continue
		}
		kept, bulk := splitInput(p.input)
		text := joinBulk(bulk)
		if kind == Result {
			text = withReminders(p.text, p.reminders)
		}
		path, err := save(text)
		if err != nil {
			return nil, err
		}
		if kind == Result {
			w.Results[p.id] = note(len(p.text), p.failed, path)
		} else {
			kept[noteKey] = note(len(text), false, path)
			w.Inputs[p.id] = kept
		}
	}
	rebuilt, replies := c.rebuildResults(w), c.replies()
	for i, row := range rows {
		if row.Role == "assistant" && replies.whole(rows, i, c.RebuildAll) ||
			row.Role != "assistant" && (len(row.Results) == 0 || slices.ContainsFunc(row.Results, func(id string) bool { return !rebuilt[id] })) {
			w.Whole = append(w.Whole, i)
		}
	}
	return w, nil
}

// rebuildResults says which results can be built again from text, and adds to w
// the reminders that those must carry: the latest of each, unless it is stale.
func (c *Conversation) rebuildResults(w *Rewrite) map[string]bool {
	rebuilt, carried := map[string]bool{}, map[string]bool{}
	first := c.History.firstRecent()
	for i, p := range slices.Backward(c.parts) {
		if c.History[i].Kind != Result {
			continue
		}
		text, cut := w.Results[p.id]
		reminders := slices.DeleteFunc(slices.Clone(p.reminders), func(r string) bool {
			repeat := carried[r]
			carried[r] = true
			return repeat || stale(r)
		})
		recent := !cut && c.History[i].Request >= first
		switch {
		case p.whole || recent && !c.RebuildAll:
			continue
		case cut:
			w.Results[p.id] = withReminders(text, reminders)
		case recent && len(p.reminders) > 0:
			w.Results[p.id] = withReminders(p.text, p.reminders)
		// The row's own text lacks the reminders, those in an unknown form too.
		case len(p.reminders) > 0 || strings.Contains(p.text, reminderTag):
			w.Results[p.id] = withReminders(p.text, reminders)
		}
		rebuilt[p.id] = true
	}
	return rebuilt
}

func withReminders(output string, reminders []string) string {
	return strings.Join(append([]string{output}, reminders...), reminderOpen)
}

// replies finds the assistant's texts that the API is sent, those that are alike in their order.
type replies map[string][]part

func (c *Conversation) replies() replies {
	r := replies{}
	for i, p := range c.parts {
		if p.reply && c.History[i].Kind == Text {
			text := strings.TrimSpace(p.text)
			r[text] = append(r[text], p)
		}
	}
	return r
}

// whole reports whether the assistant's row i would lose something by being built
// again: an error that is only shown would be sent, or a message that rides on it,
// such as a hook's, would go. A row that may hold thinking never stays whole.
// It must be asked about each row once, in order.
func (r replies) whole(rows []Row, i int, rebuildAll bool) bool {
	text := strings.TrimSpace(rows[i].Text)
	if len(r[text]) == 0 {
		return text != "" && len(rows[i].Calls) == 0 && !r.joined(text)
	}
	p := r[text][0]
	r[text] = r[text][1:]
	carries := p.followed || p.final && i+1 < len(rows) && rows[i+1].Role == "assistant"
	thinkingApart := i > 0 && rows[i-1].Role == "assistant" && rows[i-1].Text == "" && len(rows[i-1].Calls) == 0
	return carries && !rebuildAll && len(rows[i].Calls) == 0 && (!p.thought || thinkingApart)
}

// joined reports whether text is several replies in one row, as a response that was not streamed has them.
func (r replies) joined(text string) bool {
	starts, ends := false, false
	for reply := range r {
		starts, ends = starts || strings.HasPrefix(text, reply), ends || strings.HasSuffix(text, reply)
	}
	return starts && ends
}
