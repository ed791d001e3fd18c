package claude

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"claudecut/launcher/state"
)

// Servers returns the user's MCP servers in dir, by name. One that a repository
// defines is there only once the user has approved it.
func Servers(dir string, settings Settings) map[string]gjson.Result {
	global, _ := ReadJSON(GlobalFile())
	root := state.ProjectRoot(dir)
	project := global.Get("projects." + gjson.Escape(mainCheckout(dir)))
	own := Settings{{JSON: project}}
	for _, source := range settings {
		if source.Scope == User || source.Scope == Local && project.Get("hasTrustDialogAccepted").Bool() {
			own = append(own, source)
		}
	}
	names := func(key, name string) bool {
		return slices.ContainsFunc(own, func(s Source) bool {
			return slices.ContainsFunc(s.JSON.Get(key).Array(), func(v gjson.Result) bool { return v.Str == name })
		})
	}
	servers := global.Get("mcpServers").Map()
	shared, _ := ReadJSON(filepath.Join(root, ".mcp.json"))
	for name, server := range shared.Get("mcpServers").Map() {
		if !names("disabledMcpjsonServers", name) && (names("enabledMcpjsonServers", name) || own.Get("enableAllProjectMcpServers").Bool()) {
			servers[name] = server
		}
	}
	for name, server := range project.Get("mcpServers").Map() {
		servers[name] = server
	}
	return servers
}
