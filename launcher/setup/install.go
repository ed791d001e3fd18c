package setup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/state"
)

// Options say what setup installs.
type Options struct {
	Hooks      bool `json:"hooks"`
	StatusLine bool `json:"status_line"`
	MCP        bool `json:"mcp"`
	Rules      bool `json:"rules"`
	// Force replaces the user's own status line.
	Force bool `json:"-"`
}

// The stages of an installation. Any but the middle one means it was cut short.
const (
	installing = "setup"
	installed  = "done"
	removing   = "uninstall"
)

// installation is what uninstall and checkup need to know.
type installation struct {
	Stage     string              `json:"stage"`
	Options   Options             `json:"options"`
	Originals map[string]original `json:"originals"`
	// Folders are those that we made in Claude Code's config, innermost first.
	Folders []string `json:"folders"`
}

func installPath(name string) string { return state.Path("installed", configKey(), name) }

func installRecord() state.Record[installation] {
	return state.Record[installation]{Path: installPath("setup.json"), Version: 1}
}

// startPlan takes a damaged record for none: our parts are known by sight too,
// and the files as they were are among the backups.
func startPlan() (*Plan, installation, error) {
	p, record := &Plan{}, installRecord()
	raw, _ := os.ReadFile(record.Path)
	p.expect(record.Path, raw)
	in, err := record.Load()
	if in.Originals == nil {
		in.Originals = map[string]original{}
	}
	if errors.Is(err, state.ErrDamaged) {
		err = nil
	}
	return p, in, err
}

// Installed returns the options of the last setup, or none.
func Installed() Options {
	in, _ := installRecord().Load()
	in.Options.Rules = hasRules()
	return in.Options
}

// Install plans to load the plugin in every session. The user's config gets one
// link. The files are in our state folder, because Claude Code writes beside them
// and an upgrade rewrites them.
func Install(o Options) (*Plan, error) {
	p, in, err := startPlan()
	if err != nil {
		return nil, err
	}
	settings, err := claude.OpenDocument(configPath(settingsFile))
	if err != nil {
		return nil, err
	}
	status := addition{settingsFile, nil, removeStatusLine}
	if o.StatusLine = o.StatusLine && o.Hooks; o.StatusLine && hasOwnStatusLine(settings) && !o.Force {
		o.StatusLine = false
		p.notef("your own status line stays; --force replaces it")
	}
	if o.StatusLine {
		status.add = addStatusLine
	}
	if why := switchedOff(settings, o); why != "" {
		p.notef("%s", why)
	}
	for dir := filepath.Dir(plugin.InstalledDir()); !exists(dir) && within(dir, configDir()); dir = filepath.Dir(dir) {
		in.Folders = append(in.Folders, dir)
	}
	o.Force = false
	unfinished := in.Stage != installed || in.Options != o
	in.Stage, in.Options = installing, o
	p.then(func() error { return installRecord().Save(in) })
	p.copyPlugin(o)
	if err := errors.Join(p.linkPlugin(), p.edit(status, in.Originals), p.editRules(o.Rules, in.Originals)); err != nil {
		return nil, err
	}
	if unfinished && p.Empty() {
		p.showf("record the set-up in %s", installRecord().Path)
	}
	p.then(func() error {
		in.Stage = installed
		return installRecord().Save(in)
	})
	return p, nil
}

// switchedOff names a setting of the user's that keeps the plugin from running.
func switchedOff(settings *claude.Document, o Options) string {
	switch {
	case settings.Get("enabledPlugins").Get(gjson.Escape(plugin.Name+"@skills-dir")).Type == gjson.False:
		return "enabledPlugins in " + configPath(settingsFile) + " switches the plugin off"
	case o.Hooks && settings.Get("disableAllHooks").Bool():
		return "disableAllHooks in " + configPath(settingsFile) + " stops pruning and the guard"
	}
	return ""
}
