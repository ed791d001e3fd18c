package setup

import (
	"path/filepath"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
)

type statusLine struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Without it the cache's countdown stands still while the user is idle.
	RefreshInterval int `json:"refreshInterval"`
}

// statusCommand stays silent and succeeds when the plugin is gone.
func statusCommand() string {
	return "sh " + tilde(filepath.Join(plugin.InstalledDir(), plugin.RunScript)) + " statusline 2>/dev/null || true"
}

func hasOurStatusLine(d *claude.Document) bool {
	return d.Get("statusLine").Get("command").Str == statusCommand()
}

func hasOwnStatusLine(d *claude.Document) bool {
	return d.Get("statusLine").Value() != nil && !hasOurStatusLine(d)
}

func addStatusLine(data []byte) ([]byte, error) {
	d, err := parseSettings(data)
	if err != nil || hasOurStatusLine(d) {
		return data, err
	}
	d.Set("statusLine", statusLine{"command", statusCommand(), 15})
	return d.Bytes(), nil
}

func removeStatusLine(data, before []byte) ([]byte, error) {
	d, err := parseSettings(data)
	if err != nil || !hasOurStatusLine(d) {
		return data, err
	}
	if old, err := parseSettings(before); err == nil && old.Get("statusLine").Exists() {
		d.Replace("statusLine", old.Get("statusLine").Raw)
	} else {
		d.Delete("statusLine")
	}
	return d.Bytes(), nil
}
