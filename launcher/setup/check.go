package setup

import (
	"os/exec"
	"path/filepath"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

// Health is how one part of the set-up stands.
type Health struct {
	Part, Text string
	// Err is the fault, with its fix as the hint.
	Err error
	// Repair, if set, mends the fault and touches none of the user's files.
	Repair func() error
}

// Check looks at all that setup wrote. It is empty when there is no set-up.
func Check() []Health {
	in, err := installRecord().Load()
	if err != nil {
		return []Health{{Part: "setup", Err: ui.Errorf("%w", err).Hint("run: claudecut setup")}}
	}
	settings, err := claude.OpenDocument(configPath(settingsFile))
	if err != nil {
		// The check of the settings names this file.
		settings, _ = parseSettings(nil)
	}
	found, status := occupant(), hasOurStatusLine(settings)
	if in.Stage == "" && found != ourLink && !status {
		return nil
	}
	again := "run: " + in.command()
	fault := func(part, format string, args ...any) Health {
		return Health{Part: part, Err: ui.Errorf(format, args...).Hint("%s", again)}
	}
	var all []Health
	switch link := plugin.InstalledDir(); {
	case in.Stage == installing || in.Stage == removing:
		return []Health{fault("setup", "%s was cut short", in.Stage)}
	case found != ourLink:
		all = append(all, fault("setup", "%s is not the link to the plugin", link))
	case !exists(physical(link)):
		all = append(all, fault("setup", "%s leads nowhere", link))
	default:
		all = append(all, checkCopy(link, again))
	}
	if why := switchedOff(settings, in.Options); why != "" {
		all = append(all, Health{Part: "setup", Err: ui.Errorf("%s", why).Hint("take that setting out, or run: claudecut uninstall")})
	}
	switch {
	case status:
		all = append(all, Health{Part: "status line", Text: "in " + configPath(settingsFile)})
	case hasOwnStatusLine(settings):
		all = append(all, Health{Part: "status line", Text: "your own"})
	case in.Options.StatusLine && err == nil:
		all = append(all, fault("status line", "it is gone from %s", configPath(settingsFile)))
	}
	if in.Options.Rules && hasRules() {
		all = append(all, Health{Part: "rules", Text: "in " + configPath(rulesFile)})
	} else if in.Options.Rules {
		all = append(all, fault("rules", "the marked block is gone from %s", configPath(rulesFile)))
	}
	return all
}

// command is the one that finishes or restores the installation.
func (in installation) command() string {
	if in.Stage == removing {
		return "claudecut uninstall"
	}
	words := "claudecut setup"
	if in.Stage != "" && !in.Options.Hooks {
		words += " --no-hooks"
	} else if in.Stage != "" && !in.Options.StatusLine {
		words += " --no-statusline"
	}
	if in.Options.Rules {
		words += " --rules"
	}
	return words
}

func checkCopy(dir, again string) Health {
	h := Health{Part: "setup", Text: "the plugin loads in every session, from " + dir}
	c, err := plugin.ReadCopy(dir)
	if err != nil || c.Binary == "" {
		h.Err = ui.Errorf("the plugin in %s is incomplete", dir).Hint("%s", again)
		return h
	}
	_, gone := exec.LookPath(c.Binary)
	_, unlisted := exec.LookPath("claudecut")
	switch damaged := c.Damaged(dir); {
	case len(damaged) > 0:
		h.Err = ui.Errorf("in %s, these are missing or changed: %s", dir, strings.Join(damaged, ", "))
	case gone != nil && unlisted != nil && (c.Hooks || c.MCP):
		h.Err = ui.Errorf("the plugin calls %s, which is gone, and no claudecut is on PATH", c.Binary)
	case !c.Hooks:
		h.Text = "the skills load in every session, from " + dir
	}
	if h.Err != nil {
		h.Err = ui.Errorf("%w", h.Err).Hint("write the plugin again")
		h.Repair = func() error {
			c.Binary = claude.Self()
			return c.Write(dir)
		}
	}
	return h
}

// Command is one that Claude Code starts because of setup, with an input that it
// must answer.
type Command struct {
	Name   string
	Argv   []string
	Input  string
	Server bool
}

// Commands reads the commands that setup registered from where it wrote them.
// The mod's own is tried by a session.
func Commands() (all []Command) {
	if settings, err := claude.OpenDocument(configPath(settingsFile)); err == nil && hasOurStatusLine(settings) {
		all = append(all, Command{Name: "status line", Argv: []string{"/bin/sh", "-c", statusCommand()}, Input: `{"model":{"display_name":"checkup"}}`})
	}
	dir := plugin.InstalledDir()
	servers, _ := claude.ReadJSON(filepath.Join(dir, ".mcp.json"))
	if server := servers.Get("mcpServers." + plugin.Name); server.Exists() {
		c := Command{Name: "mcp server", Argv: []string{server.Get("command").Str}, Input: `{"jsonrpc":"2.0","id":1,"method":"ping"}`, Server: true}
		for _, arg := range server.Get("args").Array() {
			c.Argv = append(c.Argv, strings.ReplaceAll(arg.Str, "${CLAUDE_PLUGIN_ROOT}", dir))
		}
		all = append(all, c)
	}
	return all
}
