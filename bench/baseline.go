package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// bareShell serves the Baseline's one tool, and returns the flags that make that
// launcher. The tool runs nothing: a scripted command only ever prints one file.
func bareShell(project fs.FS) (flags []string, stop func()) {
	server := mcp.NewServer(&mcp.Implementation{Name: "sh", Version: "1"}, nil)
	server.AddTool(&mcp.Tool{
		Name: "sh", Description: "Run a shell command.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"cmd":{"type":"string"}},"required":["cmd"]}`),
	}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		name, _, _ := strings.Cut(strings.TrimPrefix(gjson.GetBytes(r.Params.Arguments, "cmd").Str, "cat "), " ")
		text, err := fs.ReadFile(project, name)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, err
	})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	return []string{
		"--tools=", "--strict-mcp-config", "--allowedTools=mcp__sh__sh", "--autocompact=200000",
		"--system-prompt=You are a coding agent. Use the shell, and be brief.",
		fmt.Sprintf(`--mcp-config={"mcpServers":{"sh":{"type":"http","url":%q,"alwaysLoad":true}}}`, web.URL),
	}, web.Close
}
