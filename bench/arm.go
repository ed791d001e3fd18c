package bench

import (
	"slices"
	"strings"

	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Arm is one way to run Claude Code.
type Arm struct {
	Name string
	// Preset is nil for Baseline.
	Preset *presets.Preset
	Prune  bool
}

// Baseline is a launcher that only sets flags: one bare shell tool, a short
// prompt and a 200k window. Nothing of claudecut's runs in it.
var Baseline = Arm{Name: "baseline"}

// flagsOnly names the default preset with pruning off.
const flagsOnly = "flags-only"

// Arms looks up presets by name, and the two arms that are not presets.
func Arms(names ...string) ([]Arm, error) {
	if len(names) == 0 {
		names = []string{presets.Stock, flagsOnly, presets.Default, presets.Sh}
	}
	var arms []Arm
	for _, name := range distinct(names) {
		arm, err := Baseline, error(nil)
		switch {
		case slices.Contains(presets.Names(), name) || name == "default":
			arm.Preset, err = presets.Load(name)
			arm.Prune = err == nil && arm.Preset.Plugin
		case name == flagsOnly:
			arm.Preset, err = presets.Load(presets.Default)
		case name != Baseline.Name:
			err = ui.Errorf("no preset %q", name).Exit(ui.ExitUsage).
				Hint("%s", ui.Suggest(name, append(presets.Names(), flagsOnly, Baseline.Name)))
		}
		if err != nil {
			return nil, err
		}
		arm.Name = name
		arms = append(arms, arm)
	}
	if len(arms) == 0 {
		return nil, ui.Errorf("--presets names no preset").Hint("write it as --presets stock,%s", presets.Default).Exit(ui.ExitUsage)
	}
	return arms, nil
}

// distinct tidies a list as people type it: "a, b,,a" is a and b.
func distinct(names []string) (tidy []string) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(tidy, name) {
			tidy = append(tidy, name)
		}
	}
	return tidy
}
