package mcpserver

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"claudecut/launcher/predict/index/indextest"
)

func TestTheEightTools(t *testing.T) {
	p := indextest.New(t, "auth/session.go", "package auth\n\nfunc Login() {}\n", "vault/login.go", "func Login() {}\n", "mail.go", "package mail\n",
		".claude/settings.json", `{"permissions":{"deny":["Read(vault/**)"]}}`)
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := New("test").Connect(t.Context(), ours, nil)
	p.Must(err)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
	p.Must(err)
	defer func() { _ = client.Close() }()
	if list, err := client.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 8 {
		t.Fatalf("tools: %v, %v", list, err)
	}
	call := func(tool, input, want string) {
		t.Helper()
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
		p.Must(err)
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			text = "error: " + text
		}
		if !strings.HasPrefix(text, want) || strings.Contains(text, "vault/login") {
			t.Errorf("%s %s: got %q, want %q", tool, input, text, want)
		}
	}
	call("check_index", `{}`, "there is no index")
	call("scan", `{"rebuild":true}`, "project")
	call("check_index", `{}`, "the index of 4 files")
	call("classify", `{"task":"fix the login"}`, "fix, security")
	call("predict", `{"task":"fix the login"}`, "auth/session.go")
	call("suggest_model", `{"task":"fix a typo"}`, "haiku")
	call("compress", `{"task":"fix session login"}`, "auth/session.go (1-3) Login:3")
	call("compress", `{"task":"","files":["auth/session.go"]}`, "auth/session.go (1-3) Login:3")
	call("feedback", `{"model":"wrong"}`, "error: no task has been recorded")
	call("feedback", `{"task":"quieten the frobnicator","files":["mail.go"]}`, "noted for task 1")
	call("predict", `{"task":"frobnicator","limit":1}`, "mail.go")
	call("stats", `{}`, "project")

	call("predict", `{"task":" "}`, "error: say what")
	call("predict", `{"task":3}`, "error: ")
	call("predict", `{"task":"login","limit":-1}`, "error: ")
	call("compress", `{"task":"","files":["vault/login.go"]}`, "error: the user's rules deny")
	call("compress", `{"task":"","files":["../outside"]}`, "error: ../outside is outside")
	call("feedback", `{"model":"great"}`, `error: "great" is no verdict`)
	t.Setenv("CLAUDECUT_LEARN", "off")
	call("feedback", `{"model":"right"}`, "error: the user has turned learning off")
}
