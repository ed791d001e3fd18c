package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"claudecut/launcher/claude"
	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

func (p *Plan) copyPlugin(o Options) {
	dir := installPath("plugin")
	have, _ := plugin.ReadCopy(dir)
	want := plugin.Copy{Binary: claude.Self(), Hooks: o.Hooks, MCP: o.MCP, Keys: have.Keys}
	if !want.Outdated() && len(want.Damaged(dir)) == 0 {
		return
	}
	parts := []string{"skills"}
	if o.Hooks {
		parts = append(parts, "pruning", "the guard")
	}
	if o.MCP {
		parts = append(parts, "the MCP server")
	}
	p.showf("write %s (%s)", dir, strings.Join(parts, ", "))
	p.then(func() error { return want.Write(dir) })
}

// What can be in the plugin's place among the skills.
const (
	nothing = iota
	ourLink
	keptSkills
	foreign
)

func occupant() int {
	dir := plugin.InstalledDir()
	target, _ := os.Readlink(dir)
	manifest, _ := claude.ReadEditable(filepath.Join(dir, ".claude-plugin", "plugin.json"))
	switch parts := strings.Split(target, "/"); {
	case !exists(dir):
		return nothing
	// Dotfiles may bring the link from a machine with other folders.
	case len(parts) > 3 && slices.Equal(parts[len(parts)-4:len(parts)-2], []string{"claudecut", "installed"}):
		return ourLink
	case target == "" && gjson.GetBytes(manifest, "author.name").Str == plugin.Name && !exists(filepath.Join(dir, "hooks")):
		return keptSkills
	}
	return foreign
}

func (p *Plan) linkPlugin() error {
	link, dir := plugin.InstalledDir(), installPath("plugin")
	switch occupant() {
	case foreign:
		return ui.Errorf("%s exists, and setup did not make it", link).Hint("move it away")
	case ourLink:
		if physical(link) == physical(dir) {
			return nil
		}
	case keptSkills:
		p.removeKeptSkills()
	}
	text := linkText(link, dir)
	p.showf("link %s -> %s", link, text)
	p.then(func() error {
		_ = os.Remove(link)
		if err := os.MkdirAll(physical(filepath.Dir(link)), 0o700); err != nil {
			return err
		}
		return os.Symlink(text, link)
	})
	return writable(physical(filepath.Dir(link)))
}

func (p *Plan) removeKeptSkills() {
	dir := plugin.InstalledDir()
	p.showf("remove %s", dir)
	p.then(func() error {
		files, err := readTree(dir)
		if err == nil {
			err = p.backUp(plugin.Name, files)
		}
		if err != nil {
			return err
		}
		return tree(nil).replace(dir)
	})
}

func (p *Plan) unlinkPlugin(keepSkills, recorded bool) error {
	link := plugin.InstalledDir()
	switch found := occupant(); {
	case keepSkills && (found == ourLink || found == nothing && recorded):
		skills := tree{}
		for name, data := range (plugin.Copy{}).Files() {
			skills[name] = leaf{data, plainMode}
		}
		p.showf("write %s (the skills alone)", link)
		p.then(func() error { return skills.replace(link) })
	case found == ourLink:
		p.showf("remove %s", link)
		p.then(func() error { return os.Remove(link) })
	case found == keptSkills && !keepSkills:
		p.removeKeptSkills()
	default:
		return nil
	}
	return writable(physical(filepath.Dir(link)))
}
