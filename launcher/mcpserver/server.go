// Package mcpserver offers prediction and its learning as eight MCP tools, for
// the project in the working directory.
package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"claudecut/launcher/ui"
)

// New makes the server. Each call opens the project afresh, so that it follows edits.
func New(version string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "claudecut", Version: version}, nil)
	add(s, "classify", "Gives a task's type, domain and complexity.", true, classify)
	add(s, "predict", "Ranks the files that a task will touch.", true, predictFiles)
	add(s, "suggest_model", "Names the cheapest model likely to do a task.", true, suggestModel)
	add(s, "compress", "Outlines a task's files as symbol:line, within a token budget.", true, compress)
	add(s, "stats", "Gives prediction accuracy, and tokens by model and type of task.", true, stats)
	add(s, "scan", "Updates the index, and gives the project's conventions.", false, scan)
	add(s, "feedback", "Marks a past task's files or model right or wrong, or records a new task's files.", false, feedback)
	add(s, "check_index", "Says whether the index is current, and what is amiss in what was learned.", true, checkIndex)
	return s
}

// add answers in plain text, which costs the model fewer tokens than JSON.
func add[In any](s *mcp.Server, name, description string, readOnly bool, run func(In) (string, error)) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
	mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, _ any, err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("%s failed: %v", name, p)
			}
		}()
		text, err := run(in)
		if hint, _ := ui.Explain(err); hint != "" {
			err = fmt.Errorf("%w; %s", err, hint)
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}
