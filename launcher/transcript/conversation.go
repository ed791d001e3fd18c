package transcript

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Conversation is one session's main thread, in order. What a prune wrote into
// the transcript a second time is left out. It holds sizes, in bytes, and no text.
type Conversation struct {
	// Cwd is the folder in which the session started.
	Cwd   string
	Steps []Step
	// Prompts and Calls hold those of every step, and any after the last.
	Prompts []Prompt
	Calls   []Call
	// Compactions includes the prunes.
	Compactions []Compaction
}

// Step is one request and its response.
type Step struct {
	Time  time.Time
	Model string
	Usage Usage
	// Prompts came since the step before, and Calls are this response's.
	Prompts []Prompt
	Calls   []Call
	// Text and Thinking are the size of what the model wrote.
	Text, Thinking int
	// Compaction is the one that came just before this request, or nil.
	Compaction *Compaction

	id     uint64
	thread Thread
	// The lengths of the conversation's lists when the step began.
	prompts, calls int
}

// Prompt is a message on the user's side, other than a tool result or a summary.
type Prompt struct{ Size, Images int }

// Call is one use of a tool, with its result.
type Call struct {
	Tool string
	// Command is only the start of a long one.
	File, Command string
	InputSize     int
	// Answered is false while there is no result.
	Answered, Failed   bool
	ResultSize, Images int
}

// Compaction is a replacement of the history: a summary, or else a prune.
type Compaction struct {
	// Step is the index of the first request after it.
	Step int
	// At is in Unix milliseconds.
	At int64
	// Before and After are Claude Code's own token counts, or 0. After leaves
	// out the system prompt and the tools.
	Before, After int
	// Summary is the size of the summary.
	Summary int
	// Calls counts the tool calls since the compaction before.
	Calls         int
	Prune, Manual bool
	// Repeat marks, in an Archive, a fork's copy of another session's.
	Repeat bool

	id uint64
}

// Read follows the main conversation in one session's file.
func Read(path string) (*Conversation, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var r reader
	b := newBuilder(true)
	_, _, err = r.stream(f, b.add)
	b.finish()
	return &b.Conversation, err
}

// Edits reports whether the call changes its File.
func (c *Call) Edits() bool {
	return c.File != "" && slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, c.Tool)
}

// describe copies what it keeps, so that the input itself can be freed.
func (c *Call) describe(input []byte) {
	const longest = 300
	fields := gjson.GetManyBytes(input, "file_path", "notebook_path", "command", "cmd")
	c.File = cmp.Or(fields[0].Str, fields[1].Str)
	if command := cmp.Or(fields[2].Str, fields[3].Str); c.Tool == "Bash" || c.Tool == "PowerShell" || c.Tool == "mcp__sh__sh" {
		c.Command = strings.ToValidUTF8(strings.Clone(command[:min(len(command), longest)]), "")
	}
}
