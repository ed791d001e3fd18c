package bench

import (
	"encoding/json"
	"slices"
	"strings"

	"claudecut/bench/standin"
)

// routes reports whether a variable can send requests elsewhere, or put a
// credential in them. It goes by family, since each release adds some.
func routes(name string) bool {
	starts := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(p string) bool { return strings.HasPrefix(name, p) })
	}
	return starts("ANTHROPIC_") && !strings.Contains(name, "_MODEL") ||
		starts("CLAUDE_") && (strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_FILE_DESCRIPTOR") || strings.HasSuffix(name, "_URL")) ||
		starts("CLAUDE_CODE_USE_ CLAUDE_CODE_CLIENT_ CLAUDE_CODE_ENABLE_TELEMETRY CLAUDE_SECURESTORAGE_ AWS_BEARER_TOKEN")
}

// helpers are the settings that run a program to get a credential.
const helpers = "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper proxyAuthHelper"

// confine returns the variables that keep Claude Code at the stand-in, whichever
// of the named ones are set, and a --settings flag that holds them too: that
// beats a preset and all settings but managed ones. The flag also turns off MCP
// servers that are remote, or among the private ones.
func confine(server *standin.Server, names, private []string) (env []string, flag string) {
	values := map[string]string{}
	for _, name := range names {
		if routes(name) {
			values[name] = ""
		}
	}
	for _, variable := range append(server.Env(), "HTTP_PROXY="+server.URL) {
		name, value, _ := strings.Cut(variable, "=")
		if values[name] = value; strings.HasSuffix(name, "_PROXY") {
			values[strings.ToLower(name)] = value
		}
	}
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	denied := []map[string]string{{"serverUrl": "https://*"}, {"serverUrl": "wss://*"}}
	for _, name := range private {
		denied = append(denied, map[string]string{"serverName": name})
	}
	settings := map[string]any{"env": values, "deniedMcpServers": denied}
	for _, name := range strings.Fields(helpers) {
		settings[name] = ""
	}
	text, _ := json.Marshal(settings)
	return env, "--settings=" + string(text)
}
