package main

import "claudecut/launcher/setup"

func init() {
	verbs["uninstall"] = verb{groupInstall, "Undo setup.", &uninstallCmd{}}
}

type uninstallCmd struct {
	Consent    consent `embed:""`
	KeepSkills bool    `help:"Leave the plugin's skills."`
	Purge      bool    `help:"Also delete claudecut's config, state and cache."`
}

func (c *uninstallCmd) Run() error {
	plan, err := setup.Uninstall(c.KeepSkills, c.Purge)
	return c.Consent.apply(plan, err, "uninstalled")
}
