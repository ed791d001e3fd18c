package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"claudecut/launcher/mcpserver"
)

func init() {
	verbs["mcp-server"] = verb{groupInternal, "Serve prediction and its learning over MCP.", &mcpServerCmd{}}
}

type mcpServerCmd struct{}

func (mcpServerCmd) Run() error {
	return mcpserver.New(version).Run(context.Background(), &mcp.StdioTransport{})
}
