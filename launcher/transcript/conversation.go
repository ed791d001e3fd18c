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
// the transcript a second time is left out. Sizes are in bytes.
type Conversation struct {
	// Cwd is the folder in which the session started.
	Cwd   string
	Steps []Step
	// Prompts and Calls hold those of every step, and any after the last.
	Prompts []Prompt
	Calls   []Call
	// Compactions includes the prunes.
	Compactions []Compaction
	// Damaged counts the lines that could not be read.
	Damaged int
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
type Prompt struct {
	Time         time.Time
	Text         string
	Size, Images int
	// Typed tells the user's own words from what Claude Code adds in their name.
	Typed bool
}

// Call is one use of a tool, with its result.
type Call struct {
	Tool string
	// Input is the call's JSON. File and Command are taken from it.
	Input, File, Command string
	InputSize            int
	// Answered is false while there is no result.
	Answered, Failed   bool
	ResultSize, Images int
	// Error is the result of a call that failed.
	Error string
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
func Read(path string) (*Conversation, error) { return read(path, verbatim) }

func read(path string, keep detail) (*Conversation, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var r reader
	b := newBuilder(keep)
	b.Damaged, _, err = r.stream(f, b.add)
	b.finish()
	return &b.Conversation, err
}

// FirstPrompt is the first thing that the user typed, or "".
func (c *Conversation) FirstPrompt() string {
	for _, p := range c.Prompts {
		if p.Typed {
			return p.Text
		}
	}
	return ""
}

// Edits reports whether the call changes its File.
func (c *Call) Edits() bool {
	return c.File != "" && slices.Contains([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"}, c.Tool)
}

// Edited lists the files that the edit tools changed, in the order of their first change.
func (c *Conversation) Edited() []string {
	var files []string
	seen := map[string]bool{}
	for _, call := range c.Calls {
		if call.Edits() && call.Answered && !call.Failed && !seen[call.File] {
			files, seen[call.File] = append(files, call.File), true
		}
	}
	return files
}

// LastFailure is the last shell command that failed and has not passed since, or nil.
func (c *Conversation) LastFailure() *Call {
	passed := map[string]bool{}
	for i, call := range slices.Backward(c.Calls) {
		if call.Command != "" && call.Failed && !passed[call.Command] {
			return &c.Calls[i]
		}
		passed[call.Command] = passed[call.Command] || call.Answered
	}
	return nil
}

func (c *Call) describe(input []byte) {
	c.Input = string(input)
	fields := gjson.GetMany(c.Input, "file_path", "notebook_path", "command", "cmd")
	c.File = cmp.Or(fields[0].Str, fields[1].Str)
	if c.Tool == "Bash" || c.Tool == "PowerShell" || c.Tool == "mcp__sh__sh" {
		c.Command = cmp.Or(fields[2].Str, fields[3].Str)
	}
}

// isTyped tells the user's words from the notes that Claude Code files as theirs.
func isTyped(text string) bool {
	return strings.TrimSpace(text) != "" && !slices.ContainsFunc([]string{
		"<command-", "<local-command-", "<bash-", "<task-notification>", "<system-reminder>",
		"<ide_", "<user-prompt-submit-hook>", "[Request interrupted", "Caveat: The messages below",
	}, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
