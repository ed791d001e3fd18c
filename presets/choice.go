package presets

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
)

// Sh names the built-in MCP shell in a list of tools.
const Sh = "sh"

// Choice is a set of tools or servers: the Names, or All but those in Without.
type Choice struct {
	All     bool
	Names   []string
	Without []string
}

// Has reports whether the choice holds any of the names.
func (c Choice) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(c.Names, name) || c.All && name != Sh && !slices.Contains(c.Without, name)
	})
}

// Add puts names in the choice.
func (c *Choice) Add(names ...string) {
	for _, name := range names {
		c.Without = slices.DeleteFunc(c.Without, func(n string) bool { return n == name })
		if !slices.Contains(c.Names, name) {
			c.Names = append(c.Names, name)
		}
	}
}

// Remove takes names out of the choice.
func (c *Choice) Remove(names ...string) {
	c.Names = slices.DeleteFunc(c.Names, func(n string) bool { return slices.Contains(names, n) })
	if c.All {
		c.Without = append(c.Without, names...)
	}
}

func (c Choice) String() string {
	switch {
	case c.All && len(c.Without) > 0:
		return "all but " + strings.Join(c.Without, ", ")
	case c.All:
		return "all"
	case len(c.Names) == 0:
		return "none"
	}
	return strings.Join(c.Names, ", ")
}

// apply reads a list. Plain names replace the inherited ones; +Name and -Name change them.
func (c *Choice) apply(file string, n *yaml.Node, check func(string) *ui.Error) error {
	if n.IsZero() {
		return nil
	}
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	var words []string
	for _, item := range items {
		if item.Kind != yaml.ScalarNode {
			return ui.Errorf("%s:%d: expected a list of names", file, item.Line).Hint("write it as [one, two]")
		}
		for _, word := range strings.Fields(strings.NewReplacer(",", " ", "+ ", "+").Replace(item.Value)) {
			if name := strings.TrimLeft(word, "+-"); word != "all" && word != "none" {
				if err := check(name); err != nil {
					return ui.Errorf("%s:%d: %w", file, item.Line, err)
				}
			}
			words = append(words, word)
		}
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(w string) bool { return w[0] != '+' && w[0] != '-' }) {
		*c = Choice{All: slices.Contains(words, "all")}
	}
	for _, word := range words {
		if name, remove := strings.CutPrefix(word, "-"); remove {
			c.Remove(name)
		} else if word != "all" && word != "none" {
			c.Add(strings.TrimPrefix(word, "+"))
		}
	}
	return nil
}

// checkTool refuses a slip, which Claude Code would pass over in silence. A
// well-formed name that is unlike any known one may be a newer tool.
func checkTool(name string) *ui.Error {
	known := append(claude.Tools(), Sh)
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	switch {
	case slices.Contains(known, name):
		return nil
	case strings.HasPrefix(name, "mcp__"):
		return ui.Errorf("%q is a tool of an MCP server", name).Hint("name its server under mcp_servers")
	case strings.ContainsAny(name, "()"):
		return ui.Errorf("%q is a permission rule, not a tool", name).Hint("name the tool alone, and keep rules in Claude Code's settings")
	case name == "" || name[0] < 'A' || name[0] > 'Z' || strings.Trim(name, letters) != "" || ui.Closest(name, known) != "":
		return ui.Errorf("no tool %q", name).Hint("%s", ui.Suggest(name, known))
	}
	return nil
}
