package bench

import (
	"regexp"
	"slices"
	"strings"

	"claudecut/bench/standin"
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

func toolPart(name string) part {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		server, _, _ := strings.Cut(rest, "__")
		return serverPart(server)
	}
	return part{"tool", "tool " + name, "preset: tools: [-" + name + "]"}
}

func serverPart(name string) part {
	// As the server is spelled in the names of its tools.
	name = strings.NewReplacer(" ", "_", ".", "_", ":", "_").Replace(name)
	if name == "sh" {
		return toolPart(name)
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

// split sizes the parts of r in bytes. They add up to all of it but the prompt.
func split(r *standin.Request, servers []string, shorten func(path string) string) map[part]int {
	s := splitter{
		bytes: map[part]int{}, shorten: shorten, servers: servers,
		file: regexp.MustCompile(`^Contents of (/.+?)(?: \([^/]*\))?:$`),
		hook: regexp.MustCompile(`^(?:<system-reminder>)?([A-Za-z.]+)(?::\w+)? hook (?:success|additional context)`),
	}
	for _, t := range r.Tools {
		if !t.Deferred {
			s.bytes[toolPart(t.Name)] += t.Weight()
		}
	}
	for _, b := range r.Preamble() {
		s.bytes[part{"system_prompt", "system prompt", "preset: system_prompt"}] += b.Weight()
	}
	for _, m := range r.Messages {
		for _, b := range m.Content {
			s.current, s.inServers = notes, false
			for line := range strings.Lines(strings.Replace(b.Text, firstWord, "", 1)) {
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
		return toolPart(line)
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
	{"# Environment", notes},
	{serversHeading, notes}, {"Today's date is", notes}, {"While auto mode is active", notes}, {"<total_tokens>", notes},
}
