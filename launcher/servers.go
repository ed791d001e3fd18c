package launcher

import (
	"encoding/json"
	"os"
	"path/filepath"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/presets"
)

type object = map[string]any

func (b *builder) addServers() error {
	p, servers, secret := b.Preset, object{}, false
	if !p.Servers.All {
		if why := b.whyAllServers(); why != "" {
			b.notef("keeping your MCP servers: %s", why)
			p.Servers.All = true
		}
	}
	if p.Tools.Has(presets.Sh) {
		servers[presets.Sh] = object{"command": claude.Self(), "args": []string{"mini-sh", "--passes=" + passesDir()}, "alwaysLoad": true}
	}
	names := p.Servers.Names
	strict := !p.Servers.All || len(p.Servers.Without) > 0
	if strict && (p.Servers.All || len(names) > 0) {
		for name, server := range claude.Servers(".", b.settings) {
			if p.Servers.Has(name) && servers[name] == nil {
				servers[name], secret = json.RawMessage(server.Raw), true
			}
		}
	}
	for _, name := range names {
		if name == plugin.Name {
			servers[name] = object{"command": claude.Self(), "args": []string{"mcp-server"}}
		} else if strict && servers[name] == nil {
			b.notef("leaving out the MCP server %q: it is not among those you have added or approved here", name)
		}
	}
	if len(servers) > 0 {
		value, err := flagValue(object{"mcpServers": servers}, secret)
		if err != nil {
			return err
		}
		b.ours["--mcp-config"] = value
		b.add("--mcp-config", value)
	}
	if strict {
		b.Args = append(b.Args, "--strict-mcp-config")
	}
	return nil
}

// whyAllServers names something that would fail without the user's MCP servers.
func (b *builder) whyAllServers() string {
	_, err := os.Stat(filepath.Join(claude.ManagedDir(), "managed-mcp.json"))
	asker := b.all.Last("--permission-prompt-tool")
	switch {
	case err == nil:
		return "a managed policy sets them"
	case b.all.Has("--strict-mcp-config"):
		return ""
	case b.userGuards().NeedMCP:
		return "one of your hooks calls a server"
	case asker != "" && asker != "stdio" && !b.all.Has("--mcp-config"):
		return "one of them answers permission prompts"
	case b.all.Has("--channels", "--dangerously-load-development-channels"):
		return "channels need them"
	}
	return ""
}
