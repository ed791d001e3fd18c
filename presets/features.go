package presets

// Features says which parts of Claude Code the preset keeps and which it gives up.
func (p *Preset) Features() (keeps, givesUp []string) {
	for _, f := range []struct {
		name string
		kept bool
	}{
		{"skills", p.Tools.Has("Skill")},
		{"subagents", p.Tools.Has("Agent", "Task")},
		{"web", p.Tools.Has("WebFetch", "WebSearch")},
		{"images", p.Tools.Has("Read")},
		{"plan mode", p.Tools.Has("ExitPlanMode")},
		{"diffs and /rewind", p.Tools.Has("Edit")},
		{"todo list", p.Tools.Has("TodoWrite", "TaskCreate")},
		{"MCP servers", p.Servers.All},
	} {
		if f.kept {
			keeps = append(keeps, f.name)
		} else {
			givesUp = append(givesUp, f.name)
		}
	}
	if !p.Servers.All && len(p.Servers.Names) > 0 {
		keeps, givesUp[len(givesUp)-1] = append(keeps, "MCP servers ("+p.Servers.String()+")"), "other MCP servers"
	}
	return keeps, givesUp
}
