package claude

import (
	"maps"
	"slices"
	"strings"
)

// Arity is how many values follow a flag.
type Arity int

// A required value may start with a dash. An optional one, and the later ones
// of a list, may not.
const (
	None Arity = iota
	One
	Optional
	List
)

// Grammar is the flags and subcommands of a release.
type Grammar struct {
	Flags       map[string]Arity
	Subcommands []string
}

// These include what --help leaves out. Each name has a space on both sides.
const (
	takeOne = ` --advisor --agent --agent-color --agent-id --agent-name --agent-type --agents --append-subagent-system-prompt ` +
		`--append-subagent-system-prompt-file --append-system-prompt --append-system-prompt-file --attach-serve --autocompact ` +
		`--client-data-url --correlation-id --debug-file --deep-link-cwd-b64 --deep-link-last-fetch --deep-link-repo --effort ` +
		`--environment --fallback-model --forward-home-settings --inherit-permission-mode --initialize-fields --input-format ` +
		`--json-schema --managed-settings --max-budget-usd --max-thinking-tokens --max-turns --messaging-socket-path --metadata ` +
		`--model --name --on-branch --output-format --parent-session-id --permission-mode --permission-prompt-tool ` +
		`--permission-prompts --plan-mode-instructions --plugin-dir --plugin-dir-no-mcp --plugin-url --pool --prefill ` +
		`--prefill-b64 --proactivity --project-config-root --ref --remote-control-session-name-prefix --resume-drops-turn ` +
		`--resume-session-at --rewind-files --sdk-url --session-id --setting-sources --settings --system-prompt ` +
		`--system-prompt-file --system-prompt-snapshot --task-budget --team-name --teammate-mode --thinking --thinking-display ` +
		`--tree-ready-file --watch-artifact --workload `
	takeOptional = ` --cloud --debug --from-pr --prompt-suggestions --rc --remote --remote-control --resume --teleport ` +
		`--trust-workspace --worktree `
	takeList = ` --add-dir --allowedTools --betas --channels --checkout-stand-in --dangerously-load-development-channels ` +
		`--disallowedTools --file --mcp-config --tools `
	subcommands = ` accept-program agents attach auth auto-mode bridge daemon doctor gateway import install kill logs mcp plugin ` +
		`plugins project purge rc remote remote-control respawn rm sandbox self-hosted-runner setup-token stop sync ` +
		`ultrareview update upgrade `
)

func listed(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// Arity is that of a flag, by its long name.
func (g Grammar) Arity(flag string) Arity {
	switch {
	case listed(takeOne, flag):
		return One
	case listed(takeOptional, flag):
		return Optional
	case listed(takeList, flag):
		return List
	}
	return g.Flags[flag]
}

// IsSubcommand reports whether word names one.
func (g Grammar) IsSubcommand(word string) bool {
	return listed(subcommands, word) || slices.Contains(g.Subcommands, word)
}

// longName gives each flag one spelling.
func longName(flag string) string {
	for pair := range slices.Chunk([]string{
		"-c", "--continue", "-d", "--debug", "-n", "--name", "-p", "--print", "-r", "--resume", "-w", "--worktree",
		"--allowed-tools", "--allowedTools", "--disallowed-tools", "--disallowedTools", "--background", "--bg",
	}, 2) {
		if flag == pair[0] {
			return pair[1]
		}
	}
	return flag
}

// ReadHelp learns the grammar of a release from its --help.
func ReadHelp(help string) Grammar {
	_, help, found := strings.Cut(help, "\nOptions:\n")
	if !found {
		return Grammar{}
	}
	g := Grammar{Flags: map[string]Arity{}}
	for line := range strings.Lines(help) {
		entry, indented := strings.CutPrefix(line, "  ")
		entry, _, _ = strings.Cut(entry, "  ")
		words := strings.Fields(strings.ReplaceAll(entry, ",", " "))
		if !indented || len(words) == 0 || entry[0] == ' ' {
			continue
		}
		if entry[0] != '-' {
			g.Subcommands = append(g.Subcommands, strings.Split(words[0], "|")...)
			continue
		}
		arity := None
		switch {
		case strings.Contains(entry, "...>"):
			arity = List
		case strings.Contains(entry, "<"):
			arity = One
		case strings.Contains(entry, "["):
			arity = Optional
		}
		for _, word := range words {
			if word[0] == '-' {
				g.Flags[word] = arity
			}
		}
	}
	return g
}

// With returns the grammar with one more flag.
func (g Grammar) With(flag string, arity Arity) Grammar {
	flags := map[string]Arity{flag: arity}
	maps.Copy(flags, g.Flags)
	return Grammar{flags, g.Subcommands}
}
