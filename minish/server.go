// Package minish is an MCP server with one tool, sh, whose schema is as small
// as a tool's can be.
package minish

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Options are a server's limits.
type Options struct {
	// Shell is the user's choice, or empty for $SHELL.
	Shell     string
	Timeout   time.Duration
	MaxOutput int
	// SpillDir takes the output that a reply has no room for.
	SpillDir string
	// Passes, when set, is where the mod notes each command that it has checked.
	// No other is run.
	Passes string
}

// Claude Code moves a longer result to a file, and shows only its start.
const maxReply = 45_000

type server struct {
	Options
	// life ends with the server, and takes the running commands with it.
	life    context.Context
	running sync.RWMutex
	rules   rules
}

// Serve answers on stdin and stdout until the input closes or ctx ends.
func Serve(ctx context.Context, o Options) error {
	o.MaxOutput = min(cmp.Or(o.MaxOutput, maxReply), maxReply)
	o.Shell = pickShell(o.Shell, o.Passes != "")
	life, end := context.WithCancel(ctx)
	s := &server{Options: o, life: life}
	defer func() {
		end()
		s.running.Lock()
	}()
	// The tool never changes. A client that listened for changes would hold the server open at its exit.
	fixed := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	mcpServer := mcp.NewServer(&mcp.Implementation{Name: "sh", Version: "1"}, fixed)
	mcpServer.AddTool(&mcp.Tool{
		Name:        "sh",
		Description: "Runs a command in a new shell.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"cmd":{"type":"string"}},"required":["cmd"]}`),
	}, s.call)
	if err := mcpServer.Run(ctx, &stdio{stop: end}); err != nil && ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *server) call(ctx context.Context, req *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
	s.running.RLock()
	defer s.running.RUnlock()
	defer func() {
		if p := recover(); p != nil {
			result = reply(fmt.Sprint("sh failed: ", p), true)
		}
	}()
	var in struct{ Cmd string }
	if err := json.Unmarshal(req.Params.Arguments, &in); err != nil || in.Cmd == "" {
		return reply(`give the command as a string in "cmd"`, true), nil
	}
	p := pass{}
	if s.Passes != "" {
		id, _ := req.Params.Meta["claudecode/toolUseId"].(string)
		if p = takePass(s.Passes, id); p.Cmd != in.Cmd {
			return reply("not run: the user's permission rules were not checked for sh. Use the Bash tool.", true), nil
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	text, failed := s.run(ctx, in.Cmd, p.Cwd)
	if p.Cwd == "" {
		p.Cwd, _ = os.Getwd()
	}
	return reply(text+s.rules.pointOut(in.Cmd, p.Cwd, p.Epoch), failed), nil
}

func reply(text string, failed bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}
}
