// Package presets loads the YAML files that say what a session starts with:
// the built-in ones beside this file, and the user's own.
package presets

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Stock changes nothing. Default is where a user's preset starts without extend.
const (
	Stock   = "stock"
	Default = "read-edit"
)

//go:embed *.yaml
var builtIn embed.FS

// Preset is a file with all that it extends.
type Preset struct {
	Name, Description string
	// File is the user's file, or empty for a built-in preset.
	File              string
	Tools, Servers    Choice
	SystemPrompt      string
	Window            config.Window
	Plugin            bool
	ShortDescriptions bool
	Env               map[string]string
	// OwnEnv reports that a user's file added to Env, which may then hold a secret.
	OwnEnv bool
	Flags  claude.Args
}

type file struct {
	Description       string            `yaml:"description"`
	Extend            yaml.Node         `yaml:"extend"`
	Tools             yaml.Node         `yaml:"tools"`
	ShortDescriptions *config.Switch    `yaml:"short_descriptions"`
	SystemPrompt      string            `yaml:"system_prompt"`
	Autocompact       config.Window     `yaml:"autocompact"`
	Servers           yaml.Node         `yaml:"mcp_servers"`
	Plugin            *config.Switch    `yaml:"plugin"`
	Env               map[string]string `yaml:"env"`
	Flags             yaml.Node         `yaml:"flags"`
}

// Dir is the folder of the user's presets.
func Dir() string { return state.ConfigPath("presets") }

func userFiles() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(Dir())
	for _, entry := range entries {
		ext := filepath.Ext(entry.Name())
		name := strings.TrimSuffix(entry.Name(), ext)
		if (ext == ".yaml" || ext == ".yml" && files[name] == "") && !strings.HasPrefix(name, ".") {
			files[name] = filepath.Join(Dir(), entry.Name())
		}
	}
	return files
}

// Names lists the built-in presets and the user's, the default first.
func Names() []string {
	names := slices.Collect(maps.Keys(userFiles()))
	files, _ := fs.Glob(builtIn, "*.yaml")
	for _, name := range files {
		names = append(names, strings.TrimSuffix(name, ".yaml"))
	}
	slices.Sort(names)
	return append([]string{Default}, slices.DeleteFunc(slices.Compact(names), func(n string) bool { return n == Default })...)
}

// Load reads a preset. A user's file hides the built-in one of its name, and
// starts from it. Stock cannot be hidden.
func Load(name string) (*Preset, error) { return load(name, userFiles(), nil, "") }

// Chosen loads the preset that the command line names, or else the configured
// one. An unknown name is the fault of whichever gave it.
func Chosen(name string, cfg *config.Config) (*Preset, error) {
	typed := name != ""
	if !typed {
		name = cfg.Preset
	}
	p, err := Load(name)
	switch {
	case err == nil || slices.Contains(Names(), name):
		return p, err
	case typed:
		return nil, ui.Errorf("%w", err).Exit(ui.ExitUsage)
	}
	return nil, ui.Errorf("%s: %w", cfg.Origin("preset"), err)
}

// load follows extend. chain is the user's presets on the way, and from is the
// place that asked for this one.
func load(name string, own map[string]string, chain []string, from string) (*Preset, error) {
	if name == "default" && own[name] == "" {
		name = Stock
	}
	data, err := builtIn.ReadFile(name + ".yaml")
	path, parent, shipped := own[name], Default, err == nil
	switch {
	case shipped && (path == "" || name == Stock || len(chain) > 0 && chain[len(chain)-1] == name):
		path, parent, own, chain = "", "", nil, nil
	case path == "":
		return nil, ui.Errorf("%sno preset %q", from, name).Hint("%s", ui.Suggest(name, Names()))
	case slices.Contains(chain, name):
		return nil, ui.Errorf("%sextend makes a cycle: %s", from, strings.Join(append(chain, name), " → ")).
			Hint("let one of them extend a built-in preset, such as %s", Default)
	default:
		if data, err = config.ReadFile(path); err != nil {
			return nil, err
		}
		if chain = append(chain, name); shipped {
			parent = name
		}
	}
	var f file
	label := cmp.Or(path, name+".yaml")
	if err := cmp.Or(config.Decode(label, data, &f), decodeName(label, &f.Extend, &parent)); err != nil {
		return nil, err
	}
	p := &Preset{Env: map[string]string{}}
	if parent != "" {
		if p, err = load(parent, own, chain, fmt.Sprintf("%s:%d: ", label, max(f.Extend.Line, 1))); err != nil {
			return nil, err
		}
	}
	p.Name, p.File, p.OwnEnv = name, path, p.OwnEnv || path != "" && len(f.Env) > 0
	return p, p.apply(label, &f)
}

func decodeName(label string, n *yaml.Node, name *string) error {
	if n.IsZero() {
		return nil
	}
	if n.Kind != yaml.ScalarNode {
		return ui.Errorf("%s:%d: extend takes one name", label, n.Line).Hint("write it as extend: %s", Default)
	}
	*name = n.Value
	return nil
}

func (p *Preset) apply(label string, f *file) error {
	p.Description, p.Window = f.Description, cmp.Or(f.Autocompact, p.Window)
	p.SetPrompt(f.SystemPrompt)
	if f.Plugin != nil {
		p.Plugin = bool(*f.Plugin)
	}
	if f.ShortDescriptions != nil {
		p.ShortDescriptions = bool(*f.ShortDescriptions)
	}
	maps.Copy(p.Env, f.Env)
	return cmp.Or(
		p.Tools.apply(label, &f.Tools, checkTool),
		p.Servers.apply(label, &f.Servers, func(string) *ui.Error { return nil }),
		p.addFlags(label, &f.Flags),
	)
}

// SetPrompt changes the system prompt: "" keeps it, and "stock" restores Claude Code's.
func (p *Preset) SetPrompt(text string) {
	if p.SystemPrompt = cmp.Or(strings.TrimSpace(text), p.SystemPrompt); p.SystemPrompt == Stock {
		p.SystemPrompt = ""
	}
}
