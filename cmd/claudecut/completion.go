package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"claudecut/launcher"
	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

func init() {
	verbs["completion"] = verb{groupManage, "Print the completions for bash, zsh or fish.", &completionCmd{}}
}

type completionCmd struct {
	Shell string   `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	Words []string `arg:"" optional:"" help:"After --, a line to complete; the script passes it."`
}

// Each script asks the binary, so it knows the user's presets and never goes
// stale. With no answer, it completes file names.
const (
	bashScript = `_claudecut() {
	local word
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		printf -v word %q "$word"
		COMPREPLY+=("$word")
	done < <(claudecut completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _claudecut claudecut
`
	zshScript = `#compdef claudecut
_claudecut() {
	local -a found
	found=(${(f)"$(claudecut completion zsh -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
	found=("${(@)${(@)found//:/\\:}/$'\t'/:}")
	if [[ -n $found ]]; then
		_describe claudecut found
	else
		compset -P '--*='
		_files
	fi
}
if [[ $funcstack[1] == _claudecut ]]; then _claudecut "$@"; else compdef _claudecut claudecut; fi
`
	fishScript = `function __claudecut
	set -l words (commandline -opc)
	set -l typed (commandline -ct)
	claudecut completion fish -- $words[2..] "$typed" 2>/dev/null | string match '*'
	or complete -C "'' $typed"
end
complete -c claudecut -f -a '(__claudecut)'
`
)

func (c *completionCmd) Run() error {
	if len(c.Words) == 0 {
		_, err := fmt.Print(map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Shell])
		return err
	}
	before, typed, lead := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1], ""
	// Bash makes three words of --flag=value, and the others one.
	before = slices.DeleteFunc(before, func(word string) bool { return word == "=" })
	if flag, value, attached := strings.Cut(typed, "="); typed == "=" {
		typed = ""
	} else if attached && strings.HasPrefix(flag, "--") {
		before, typed, lead = append(before, flag), value, flag+"="
	}
	found := candidates(before, strings.HasPrefix(typed, "-"))
	for _, word := range slices.Sorted(maps.Keys(found)) {
		if strings.HasPrefix(word, typed) {
			fmt.Println(strings.TrimSuffix(lead+ui.Text(word)+"\t"+ui.Text(found[word]), "\t"))
		}
	}
	return nil
}

// candidates maps each word that may follow before to its help.
func candidates(before []string, flag bool) map[string]string {
	found := map[string]string{}
	switch {
	case slices.Contains(before, "--"):
	case len(before) > 0 && verbs[before[0]].cmd != nil:
		if parser, err := verbs[before[0]].parser(before[0]); err == nil {
			return inGrammar(parser.Model.Node, before[1:], flag)
		}
	case len(before) > 0 && before[len(before)-1] == "--preset":
		return presetNames()
	case flag:
		for _, name := range launcher.Flags() {
			_, line, _ := strings.Cut(usage, "\n  "+name+" ")
			line, _, _ = strings.Cut(strings.TrimPrefix(line, "NAME"), "\n")
			found[name] = strings.TrimSpace(line)
		}
	case len(before) == 0:
		for name, v := range verbs {
			if v.group != groupInternal {
				found[name] = v.help
			}
		}
	}
	return found
}

// inGrammar follows words down a verb's grammar.
func inGrammar(node *kong.Node, words []string, flag bool) map[string]string {
	var pending *kong.Flag
	position := 0
	for _, word := range words {
		child := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case pending != nil:
			pending = nil
		case strings.HasPrefix(word, "-"):
			for _, f := range flagsAt(node) {
				if (word == "--"+f.Name || word == "-"+string(f.Short)) && !f.IsBool() && !f.IsCounter() {
					pending = f
				}
			}
		case child >= 0:
			node = node.Children[child]
		default:
			position++
		}
	}
	found := map[string]string{}
	switch {
	case pending != nil:
		return valuesOf(pending.Value)
	case flag:
		for _, f := range flagsAt(node) {
			found["--"+f.Name] = f.Help
			if f.Tag.Negatable != "" {
				found["--no-"+f.Name] = "Undo --" + f.Name + "."
			}
		}
	case position < len(node.Positional):
		return valuesOf(node.Positional[position])
	case position == 0:
		for _, child := range node.Children {
			if !child.Hidden {
				found[child.Name] = child.Help
			}
		}
	}
	return found
}

func flagsAt(node *kong.Node) []*kong.Flag {
	if node.DefaultCmd != nil {
		node = node.DefaultCmd
	}
	return slices.Concat(node.AllFlags(true)...)
}

func valuesOf(v *kong.Value) map[string]string {
	found := map[string]string{}
	switch {
	case v.Enum != "":
		for _, choice := range v.EnumSlice() {
			found[choice] = ""
		}
		delete(found, "")
	case strings.HasPrefix(v.Name, "preset"):
		return presetNames()
	case v.Name == "by":
		for _, grouping := range cost.Groupings {
			found[grouping] = ""
		}
	case v.Name == "key":
		for _, s := range config.Default().Settings() {
			found[s.Key] = s.Help
		}
	}
	return found
}

func presetNames() map[string]string {
	found := map[string]string{}
	for _, name := range presets.Names() {
		if p, err := presets.Load(name); err == nil {
			found[name] = p.Description
		}
	}
	return found
}
