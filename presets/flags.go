package presets

import (
	"strings"

	"github.com/mattn/go-shellwords"
	"gopkg.in/yaml.v3"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// addFlags reads extra flags for claude: one string, or a list of words.
func (p *Preset) addFlags(file string, n *yaml.Node) error {
	if n.IsZero() {
		return nil
	}
	var items, words []string
	if err := config.DecodeNode(file, n, &items); err != nil {
		return err
	}
	for _, item := range items {
		// In a list, a value and a --flag=value are whole words, spaces and all.
		if name, _, _ := strings.Cut(item, "="); n.Kind == yaml.SequenceNode && (!strings.HasPrefix(item, "-") || !strings.Contains(name, " ")) {
			words = append(words, item)
			continue
		}
		parser := shellwords.NewParser()
		split, err := parser.Parse(item)
		if err != nil || parser.Position >= 0 {
			return ui.Errorf("%s:%d: cannot split the flags %q", file, n.Line, item).
				Hint("close every quote, and quote any value that holds one of ; | & < > ( )")
		}
		words = append(words, split...)
	}
	var g claude.Grammar
	for _, arg := range g.Scan(words) {
		arity := g.Arity(arg.Flag)
		switch {
		case arg.Flag == "" || arg.Flag == "--":
			return ui.Errorf("%s:%d: %q is not a flag", file, n.Line, arg.Words[0]).Hint("write a flag and its value as --flag=value")
		case len(arg.Values) == 0 && (arity == claude.One || arity == claude.List):
			return ui.Errorf("%s:%d: %s needs a value", file, n.Line, arg.Flag).Hint("write it as %s=value", arg.Flag)
		}
		p.Flags = append(p.Flags, arg)
	}
	return nil
}
