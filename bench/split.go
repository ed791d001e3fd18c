package bench

import (
	"regexp"
	"slices"
	"strings"

	"claudecut/presets"
)

// part is a named piece of a first request, with the setting that removes it.
type part struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Remove string `json:"remove_with"`
}

const (
	kindMemory   = "instructions"
	kindDeferred = "deferred_tools"
)

var notes = part{"other", "Claude Code's own notes", "-"}

func (s *splitter) toolPart(name string) part {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		// A tool's name spells its server's with _ for other signs, and either may hold __.
		server, _, _ := strings.Cut(rest, "__")
		for _, known := range slices.Sorted(slices.Values(s.servers)) {
			if strings.HasPrefix(plain(rest), plain(known)+"--") {
				server = known
			}
		}
		if server != presets.Sh {
			return serverPart(server)
		}
		name = server
	}
	return part{"tool", "tool " + name, "preset: tools: [-" + name + "]"}
}

func serverPart(name string) part {
	if strings.HasPrefix(name, "plugin:") {
		return part{"mcp_server", "MCP server " + name, "settings.json: enabledPlugins"}
	}
	return part{"mcp_server", "MCP server " + name, "preset: mcp_servers: [-" + name + "]"}
}

// splitter gives each line of a request to the part whose heading came last.
// Claude Code joins its notes with nothing but their first words to tell them by.
type splitter struct {
	bytes   map[part]int
	shorten func(path string) string
	file    *regexp.Regexp
	hook    *regexp.Regexp
	servers []string

	current part
	// inServers is set from the heading over the servers' instructions.
	inServers bool
}

// split sizes the parts of the request in bytes. They add up to all of it but the prompt.
func (c *capture) split(shorten func(path string) string) map[part]int {
	r := c.request
	s := splitter{
		bytes: map[part]int{}, shorten: shorten, servers: c.servers,
		file: regexp.MustCompile(`^Contents of (/.+?)(?: \([^/]*\))?:$`),
		hook: regexp.MustCompile(`^(?:<system-reminder>)?([A-Za-z.]+)(?::\w+)? hook (?:success|additional context)`),
	}
	for _, t := range r.Tools {
		if !t.Deferred {
			s.bytes[s.toolPart(t.Name)] += t.Weight()
		}
	}
	for _, b := range r.Preamble() {
		s.bytes[part{"system_prompt", "system prompt", "preset: system_prompt"}] += b.Weight()
	}
	// A hook's words are put on one line, so that none of them is taken for a heading.
	swaps := []string{firstWord, ""}
	for _, said := range slices.Backward(slices.Sorted(slices.Values(c.hooked))) {
		if strings.Contains(said, "\n") {
			swaps = append(swaps, said, strings.Repeat("x", len(said)))
		}
	}
	mask := strings.NewReplacer(swaps...)
	for _, m := range r.Messages {
		for _, b := range m.Content {
			s.current, s.inServers = notes, false
			for line := range strings.Lines(mask.Replace(b.Text)) {
				s.bytes[s.owner(strings.TrimSpace(line))] += len(line)
			}
		}
	}
	return s.bytes
}

func (s *splitter) owner(line string) part {
	if m := s.file.FindStringSubmatch(line); m != nil {
		s.current = part{kindMemory, s.shorten(m[1]), "settings.json: claudeMdExcludes"}
		if strings.HasSuffix(m[1], "/memory/MEMORY.md") {
			s.current.Remove = "settings.json: autoMemoryEnabled: false"
		}
	}
	if s.current.Kind == kindMemory {
		// These files have a block to themselves, and may hold any heading.
		return s.current
	}
	if m := s.hook.FindStringSubmatch(line); m != nil {
		s.current, s.inServers = part{"hook", m[1] + " hook output", "settings.json: hooks." + m[1]}, false
	}
	if i := slices.IndexFunc(headings, func(h heading) bool { return strings.HasPrefix(line, h.start) }); i >= 0 {
		s.current, s.inServers = headings[i].part, headings[i].start == serversHeading
	}
	if name, ok := strings.CutPrefix(line, "## "); ok && s.inServers && slices.Contains(s.servers, name) {
		s.current = serverPart(name)
	}
	if s.current.Kind == kindDeferred && strings.HasPrefix(line, "mcp__") {
		return s.toolPart(line)
	}
	return s.current
}

const serversHeading = "# MCP Server Instructions"

type heading struct {
	start string
	part
}

var headings = []heading{
	{"The following skills are available", part{"skills", "skill listing", "preset: tools: [-Skill]"}},
	{"Available agent types", part{"agents", "agent listing", "preset: tools: [-Agent]"}},
	{"The following deferred tools", part{kindDeferred, "names of deferred tools", "preset: tools"}},
	{"Attribution for git commits", part{"git", "commit attribution", "settings.json: attribution"}},
	{"# gitStatus", part{"git", "git status", "settings.json: includeGitInstructions: false"}},
	{"# Output Style: ", part{"output_style", "output style", "settings.json: outputStyle"}},
	{"# Environment", notes},
	{serversHeading, notes}, {"Today's date is", notes}, {"While auto mode is active", notes}, {"<total_tokens>", notes},
}
