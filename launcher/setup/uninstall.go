package setup

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"claudecut/launcher/state"
)

// Uninstall plans to undo Install. keepSkills leaves the plugin's skills as a
// folder of their own, and purge also deletes all of claudecut's folders.
func Uninstall(keepSkills, purge bool) (*Plan, error) {
	p, in, err := startPlan()
	if err != nil {
		return nil, err
	}
	if in.Stage != "" {
		in.Stage = removing
		p.then(func() error { return installRecord().Save(in) })
	}
	err = errors.Join(
		p.edit(addition{settingsFile, nil, removeStatusLine}, in.Originals),
		p.editRules(false, in.Originals),
		p.unlinkPlugin(keepSkills, in.Stage != ""),
	)
	if err != nil {
		return nil, err
	}
	p.then(func() error {
		// A folder that holds something by now is the user's, and stays.
		for _, dir := range in.Folders {
			_ = unix.Rmdir(dir)
		}
		return nil
	})
	p.removeAll(installPath(""), "the installed plugin")
	if purge {
		p.purge()
	}
	return p, nil
}

// purge follows no link, so a config that is linked from dotfiles stays there.
func (p *Plan) purge() {
	others, _ := os.ReadDir(state.Path("installed"))
	for _, other := range others {
		if other.Name() != configKey() {
			p.notef("setup was also run for another CLAUDE_CONFIG_DIR, which loses the plugin; uninstall there first to get its files back")
			break
		}
	}
	p.removeAll(state.ConfigPath(), "your config, presets and list of skills")
	p.removeAll(state.CachePath(), "the cache")
	// Taking the lock makes the state folder, so it goes even if it is not there yet.
	if !exists(state.Path()) {
		p.then(func() error { return os.RemoveAll(state.Path()) })
	}
	p.removeAll(state.Path(), "handoff notes, all that was learned, backups, and pruned output, which resumed sessions can then no longer read back")
	p.then(func() error { p.Backups = ""; return nil })
}

func (p *Plan) removeAll(dir, what string) {
	if exists(dir) {
		p.showf("delete %s (%s)", dir, what)
		p.then(func() error { return os.RemoveAll(dir) })
	}
}
