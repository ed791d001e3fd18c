// Package checkup says whether claudecut works on this machine, and repairs
// what it can.
package checkup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher"
	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/guard"
	"claudecut/launcher/plugin"
	"claudecut/launcher/predict"
	"claudecut/launcher/setup"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Status is how a check came out. Only a Fault fails the checkup.
type Status string

// The statuses.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
	Fixed Status = "fixed"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Text   string `json:"text"`
	// Fix is the user's next step or, with a Repair, what that does.
	Fix    string  `json:"fix,omitempty"`
	Repair *Repair `json:"repair,omitempty"`
}

// Repair is a fix that checkup can make. A Safe one loses nothing.
type Repair struct {
	ID   string `json:"id"`
	Safe bool   `json:"safe"`
	run  func() error
}

// Mend makes the finding's repair, and logs it.
func (f *Finding) Mend() {
	if err := f.Repair.run(); err != nil {
		f.Status, f.Text = Fault, fmt.Sprintf("%s; the repair failed: %v", f.Text, err)
		return
	}
	state.Log(state.Decision{Kind: "repair", Reason: f.Repair.ID})
	f.Status = Fixed
}

func ok(check, format string, args ...any) Finding {
	return Finding{Check: check, Status: OK, Text: fmt.Sprintf(format, args...)}
}

func note(check, text, fix string) Finding {
	return Finding{Check: check, Status: Note, Text: text, Fix: fix}
}

func fault(check string, err error) Finding {
	hint, _ := ui.Explain(err)
	if hint == "" {
		hint = "check that path and its permissions"
	}
	return Finding{Check: check, Status: Fault, Text: err.Error(), Fix: hint}
}

// Run makes every check that starts no session. It is given what config.Load
// returned for the working directory, and also returns the CLI, if there is one.
func Run(cfg *config.Config, broken error) ([]Finding, *claude.CLI) {
	cli, missing := claude.Find(string(cfg.ClaudeBin))
	all := slices.Concat(checkCLI(cli, missing), checkConfig(cfg, broken), checkSettings(cfg), checkPlugin(), checkSetup(), checkState())
	if missing == nil {
		all = append(all, checkPresets(cli, cfg)...)
	}
	return append(all, checkLearned()...), cli
}

func checkCLI(cli *claude.CLI, missing error) []Finding {
	const check = "claude"
	switch {
	case missing != nil:
		return []Finding{fault(check, missing)}
	case cli.Version == "":
		return []Finding{fault(check, ui.Errorf("%s did not give its version", cli.Path).Hint("see what is wrong with: %s", ui.Quote(cli.Path, "--version")))}
	}
	found := cli.Version + " at " + cli.Path
	switch {
	case !cli.AtLeast(claude.FirstWithMods):
		return []Finding{note(check, found+"; pruning and the guard need "+claude.FirstWithMods, "run: claude update")}
	case cli.Version != claude.Tested:
		return []Finding{note(check, found+"; claudecut was tested with "+claude.Tested, "try it with: claudecut checkup --deep")}
	}
	return []Finding{ok(check, "%s", found)}
}

func checkConfig(cfg *config.Config, broken error) []Finding {
	all := []Finding{ok("config", "%s", config.UserFile())}
	if _, err := os.Stat(config.UserFile()); broken != nil {
		all[0] = fault("config", broken)
	} else if err != nil {
		all[0].Text = "nothing is set; there is no " + config.UserFile()
	}
	if cfg.Unapproved != "" {
		all = append(all, note("config", cfg.Unapproved+" is ignored", "read it, then run: claudecut config allow"))
	}
	return all
}

func checkSettings(cfg *config.Config) (all []Finding) {
	for _, source := range claude.ReadSettings(".", nil) {
		if source.Err != nil {
			all = append(all, fault("settings", source.Err))
		}
	}
	if cfg.PinModel == "" {
		return all
	}
	pin := ok("model pin", "%s", cfg.PinModel)
	user := claude.ReadSettings(".", claude.Args{{Flag: "--setting-sources", Values: []string{claude.User}}})
	if model := user.Get("model").Str; model != cfg.PinModel {
		pin = note("model pin", fmt.Sprintf("the default model is %q, not %q", model, cfg.PinModel), "put it back")
		pin.Repair = &Repair{"pin", true, func() error { return guard.Pin(cfg.PinModel) }}
	}
	return append(all, pin)
}

func checkPlugin() []Finding {
	dir, err := plugin.Unpack(plugin.Options{Binary: claude.Self()})
	if err != nil {
		return []Finding{fault("plugin", ui.Errorf("cannot unpack it: %w", err).Hint("set XDG_CACHE_HOME to a folder that you can write"))}
	}
	return []Finding{ok("plugin", "unpacks into %s", filepath.Dir(dir))}
}

func checkSetup() (all []Finding) {
	for _, h := range setup.Check() {
		f := ok(h.Part, "%s", h.Text)
		if h.Err != nil {
			f = fault(h.Part, h.Err)
		}
		if h.Repair != nil {
			f.Repair = &Repair{"plugin", true, h.Repair}
		}
		all = append(all, f)
	}
	if all == nil {
		return []Finding{ok("setup", "none; plain claude and editors run without claudecut")}
	}
	return all
}

func checkPresets(cli *claude.CLI, cfg *config.Config) (all []Finding) {
	if _, err := launcher.New(cli, cfg, "", nil); err != nil && !slices.Contains(presets.Names(), cfg.Preset) {
		all = append(all, fault("preset", err))
	}
	// The config's check has said this once.
	quiet := *cfg
	quiet.Unapproved = ""
	for _, name := range presets.Names() {
		check := "preset " + name
		switch plan, err := launcher.New(cli, &quiet, name, nil); {
		case err != nil:
			all = append(all, fault(check, err))
		case len(plan.Notes) > 0:
			all = append(all, note(check, strings.Join(plan.Notes, "; "), "none is needed; to see what runs: "+ui.Quote("claudecut", "--preset", name, "--show")))
		default:
			all = append(all, ok(check, "runs as written"))
		}
	}
	return all
}

func checkLearned() (all []Finding) {
	for _, found := range predict.Findings(state.ProjectRoot(".")) {
		f := note("learned", found.Text, found.Fix)
		f.Repair = &Repair{found.ID, found.Safe, found.Repair}
		all = append(all, f)
	}
	if all == nil {
		return []Finding{ok("learned", "nothing to repair in this project")}
	}
	return all
}
