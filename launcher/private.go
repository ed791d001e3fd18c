package launcher

import (
	"encoding/json"
	"os"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// flagValue turns v into the value of a flag that takes JSON or a file. What may
// be secret goes to a file, since any user can read a command line.
func flagValue(v any, secret bool) (string, error) {
	data, err := json.Marshal(v)
	if err != nil || !secret {
		return string(data), err
	}
	return private(string(data), ".json")
}

// private keeps text in an owner-only file that outlives the launcher.
func private(text, ext string) (string, error) {
	path := state.CachePath("launch", state.Key(text)+ext)
	if old, _ := os.ReadFile(path); string(old) == text {
		return path, nil
	}
	if err := state.Write(path, []byte(text)); err != nil {
		return "", ui.Errorf("cannot save the session's settings: %w", err).Hint("set XDG_CACHE_HOME to a folder that you can write")
	}
	return path, nil
}

// Show is the plan as a shell command. Inline JSON that may hold a secret is
// replaced by a file, since such a line ends up in bug reports.
func (p *Plan) Show(g claude.Grammar) (string, error) {
	words := []string{p.Path}
	for _, arg := range g.Scan(p.Args) {
		if arg.Flag != "--settings" && arg.Flag != "--mcp-config" {
			words = append(words, arg.Words...)
			continue
		}
		for _, word := range arg.Words {
			value := strings.TrimPrefix(word, arg.Flag+"=")
			if claude.IsInline(value) && value != p.ours[arg.Flag] && mayHoldSecret(value) {
				path, err := private(value, ".json")
				if err != nil {
					return "", err
				}
				word = strings.TrimSuffix(word, value) + path
			}
			words = append(words, word)
		}
	}
	return ui.Quote(words...), nil
}

func mayHoldSecret(inline string) bool {
	for _, key := range []string{`"env"`, `"headers"`, `"url"`, `"args"`, `"command"`, `Helper"`} {
		if strings.Contains(inline, key) {
			return true
		}
	}
	return false
}
