// Package launcher turns a command line into a plan for Claude Code, and
// replaces the process with it.
package launcher

import (
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Line is a launch line, split into our flags and the user's arguments.
type Line struct {
	Preset                             string
	Full, Show, Presets, Help, Version bool
	// Args is what goes to Claude Code.
	Args []string
	// Subcommand is set when Args run one.
	Subcommand string
}

// Flags lists the launcher's own.
func Flags() []string {
	return []string{"--preset", "--full", "--show", "--presets", "--help", "--version"}
}

// Split takes our flags out of words. They are not ours after "--", after a
// subcommand, or as another flag's value.
func Split(g claude.Grammar, words []string) (*Line, error) {
	g = g.With("--preset", claude.One)
	args, line := g.Scan(words), &Line{}
	end := len(args)
	if name, at := g.Subcommand(args); name != "" {
		line.Subcommand, end = name, at
	}
	line.Full = args[:end].Has("--full")
	var kept claude.Args
	for i, arg := range args {
		// With --full, help and version are Claude Code's too.
		if i < end && slices.Contains(Flags(), arg.Flag) && (!line.Full || arg.Flag != "--help" && arg.Flag != "--version") {
			if err := line.take(arg); err != nil {
				return nil, err
			}
			continue
		}
		if arg.Flag == "" && len(kept) > 0 && kept[len(kept)-1].Open {
			return nil, ui.Errorf("%q would be read as a value of %s", arg.Words[0], kept[len(kept)-1].Words[0]).
				Hint("put %s first", args[i-1].Flag).Exit(ui.ExitUsage)
		}
		kept = append(kept, arg)
	}
	if line.Full && line.Preset != "" && line.Preset != presets.Stock {
		return nil, ui.Errorf("--full and --preset ask for different things").Hint("keep one of the two").Exit(ui.ExitUsage)
	}
	line.Args = kept.Words()
	return line, nil
}

func (l *Line) take(arg claude.Arg) error {
	switch {
	case arg.Flag == "--preset":
		if len(arg.Values) == 0 || arg.Values[0] == "" || strings.HasPrefix(arg.Values[0], "-") {
			return ui.Errorf("--preset needs a name").Hint("claudecut --presets lists them").Exit(ui.ExitUsage)
		}
		l.Preset = arg.Values[0]
	case len(arg.Values) > 0:
		return ui.Errorf("%s takes no value", arg.Flag).Hint("write it alone").Exit(ui.ExitUsage)
	}
	l.Show = l.Show || arg.Flag == "--show"
	l.Presets = l.Presets || arg.Flag == "--presets"
	l.Help = l.Help || arg.Flag == "--help"
	l.Version = l.Version || arg.Flag == "--version"
	return nil
}
