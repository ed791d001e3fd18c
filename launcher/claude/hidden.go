package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"claudecut/launcher/state"
)

// Hidden returns a test of whether the user's rules deny reading a file, or ask
// first, in a session in dir. It takes a full path with no links in it. Where
// Claude Code's reading of a rule could go either way, the file is hidden, and
// so is every file when settings cannot be read.
func Hidden(dir string, args Args) func(path string) bool {
	dir, _ = filepath.Abs(dir)
	var patterns []string
	add := func(rule, base string) {
		if tool, path, _ := strings.Cut(strings.TrimSpace(rule), "("); tool == "Read" || tool == "*" {
			patterns = append(patterns, rulePatterns(strings.TrimSuffix(path, ")"), base, dir)...)
		}
	}
	for _, source := range ReadSettings(dir, args) {
		if source.Err != nil {
			add("Read", "")
		}
		for _, rule := range append(Settings{source}.Rules("deny"), Settings{source}.Rules("ask")...) {
			add(rule, source.Base)
			if source.Scope == Flag {
				add(rule, dir)
			}
		}
	}
	for _, rule := range args.Disallowed() {
		add(rule, dir)
	}
	return func(path string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			match, err := doublestar.Match(pattern+"/**", strings.ToLower(path))
			return match || err != nil
		})
	}
}

// Disallowed lists the rules of --disallowed-tools, which commas or spaces may join.
func (args Args) Disallowed() []string {
	inside := false
	return strings.FieldsFunc(strings.Join(args.Values("--disallowedTools"), ","), func(r rune) bool {
		inside = r == '(' || inside && r != ')'
		return !inside && (r == ',' || r == ' ')
	})
}

// rulePatterns writes a rule's path from the top of the file system, both as it
// stands and with the links in its fixed start followed.
func rulePatterns(path, base, dir string) []string {
	switch {
	case path == "" || path == "*":
		return []string{"/**"}
	case strings.HasPrefix(path, "//"):
		base = "/"
	case strings.HasPrefix(path, "~/"):
		base, path = state.Home(), path[1:]
	case strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../"):
		base = dir
	case !strings.HasPrefix(path, "/"):
		base, path = state.ProjectRoot(dir), "**/"+path
	}
	braces := strings.NewReplacer("{", `\{`, "}", `\}`)
	written := filepath.Join("/", RulePath(base), path)
	fixed, wild := doublestar.SplitPattern(braces.Replace(written))
	patterns := []string{written, braces.Replace(written)}
	if resolved, err := filepath.EvalSymlinks(fixed); err == nil {
		patterns = append(patterns, filepath.Join(braces.Replace(RulePath(resolved)), wild))
	}
	if resolved, err := filepath.EvalSymlinks(written); err == nil {
		patterns = append(patterns, filepath.Clean(braces.Replace(RulePath(resolved))))
	}
	for i := range patterns {
		patterns[i] = strings.TrimSuffix(strings.ToLower(patterns[i]), "/**")
	}
	return patterns
}
