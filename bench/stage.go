package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"claudecut/bench/standin"
)

const (
	words    = "the quick brown fox jumps over the lazy dog and "
	lineSize = 48
)

// filler is n bytes of text that nothing trims and JSON does not escape.
func filler(n int) string {
	if n <= 0 {
		return ""
	}
	return strings.Repeat(words, n/len(words)+1)[:n-1] + "."
}

// listing is lines that come to n bytes, with their numbers if they are to get some.
func listing(n int, numbered bool) string {
	var lines []string
	for n > 0 {
		if numbered {
			n -= len(strconv.Itoa(len(lines)+1)) + len("\t")
		}
		lines = append(lines, filler(max(1, min(n, lineSize))))
		n -= lineSize + len("\n")
	}
	return strings.Join(lines, "\n")
}

func replyID(request int) string { return fmt.Sprintf("bench%017d", request) }

func (o origin) id() string { return standin.CallID(replyID(o.request), o.index) }

// stage makes a real call of the scripted size, with one of the tools on offer,
// and lays out the file that gives it its result. No file is used twice, since
// Claude Code treats a second read of a file differently from a shell.
func (o origin) stage(project string, offered []string) (standin.Call, error) {
	call := o.call(offered)
	name, content := o.name(), ""
	switch call.Name {
	case toolWrite:
		return call, nil
	case toolEdit:
		content = call.Input["old_string"].(string)
	case toolRead:
		name, content = call.Input["file_path"].(string), listing(o.Result, true)
	default:
		content = listing(o.Result, false)
	}
	return call, os.WriteFile(filepath.Join(project, name), []byte(content), 0o600)
}

func (o origin) name() string { return fmt.Sprintf("%d-%d", o.request, o.index) }

// call uses the script's own tool if that is on offer, and otherwise the shell.
func (o origin) call(offered []string) standin.Call {
	switch name, native := o.name(), slices.Contains(offered, o.Tool); {
	case native && o.Tool == toolRead:
		return o.padded(o.Tool, "file_path", map[string]any{"file_path": name + "-"})
	case native && o.Tool == toolWrite:
		return o.padded(o.Tool, "content", map[string]any{"file_path": name, "content": "x"})
	case native && o.Tool == toolEdit:
		old := "old" + filler(o.Input/2-minInput)
		return o.padded(o.Tool, "new_string", map[string]any{"file_path": name, "old_string": old, "new_string": "new", "replace_all": false})
	case slices.Contains(offered, toolShell):
		return o.padded(toolShell, "command", map[string]any{"command": "cat " + name + " #"})
	default:
		return o.padded("mcp__sh__sh", "cmd", map[string]any{"cmd": "cat " + name + " #"})
	}
}

func (c Call) padded(tool, key string, input map[string]any) standin.Call {
	bare, _ := json.Marshal(input)
	input[key] = input[key].(string) + filler(c.Input-len(bare))
	return standin.Call{Name: tool, Input: input}
}

// inView reports whether r still shows the file that the call read or wrote,
// and not a note or a summary in its place.
func (o origin) inView(r *standin.Request) bool {
	id := o.id()
	for _, m := range r.Messages {
		for _, b := range m.Content {
			if o.Tool == toolWrite && b.ID == id || o.Tool != toolWrite && b.ToolUseID == id {
				return b.Weight()-standin.Frame >= o.content()*9/10
			}
		}
	}
	return false
}
