package bench

import (
	"slices"

	"claudecut/launcher/guard"
	"claudecut/presets"
)

// shape is what an estimate needs to know of an arm.
type shape struct {
	// fixed is the bytes of the tools and the system prompt, and notes those that
	// Claude Code adds to the first prompt.
	fixed, notes int
	// limit is the tokens at which Claude Code compacts.
	limit int
	tools []string
}

const largestWindow = 1_000_000

// shape has the bytes of an empty project, as `claudecut context` finds them
// with the tested Claude Code.
func (arm Arm) shape() shape {
	p := arm.Preset
	if p == nil {
		return shape{fixed: 230, notes: 950, limit: 200_000 - guard.Reserve}
	}
	s := shape{fixed: 60 + len(p.SystemPrompt), notes: 900, limit: largestWindow - guard.Reserve}
	if p.Window > 0 {
		s.limit = int(p.Window) - guard.Reserve
	}
	if p.SystemPrompt == "" {
		s.fixed += 7_000
	}
	s.tools = slices.DeleteFunc([]string{toolShell, toolRead, toolEdit, toolWrite}, func(tool string) bool { return !p.Tools.Has(tool) })
	perTool := 2_000
	if p.ShortDescriptions {
		perTool = 800
	}
	switch {
	case p.Tools.All:
		s.fixed, s.notes = s.fixed+30_700, 10_000
	case p.Tools.Has(presets.Sh):
		s.fixed += 150 + perTool*(len(p.Tools.Names)-1)
	default:
		s.fixed += perTool * len(p.Tools.Names)
	}
	return s
}
