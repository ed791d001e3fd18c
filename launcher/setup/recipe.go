package setup

import (
	"errors"
	"io/fs"
	"path/filepath"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// recipe is the user's skills.yaml.
type recipe struct {
	Sources []source      `yaml:"sources"`
	Replace []replacement `yaml:"replace"`
	Local   []config.Path `yaml:"local"`
}

type source struct {
	Git     config.Path   `yaml:"git"`
	Tag     string        `yaml:"tag"`
	Commit  string        `yaml:"commit"`
	Path    string        `yaml:"path"`
	Skills  []string      `yaml:"skills"`
	Patches []config.Path `yaml:"patches"`
	Replace []replacement `yaml:"replace"`
}

type replacement struct {
	From string  `yaml:"from"`
	To   *string `yaml:"to"`
}

// readRecipe also returns the folder that the file really is in, where its
// patches are when it is linked from a dotfiles repository.
func readRecipe(file string) (r recipe, base string, err error) {
	data, err := config.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, "", ui.Errorf("%s does not exist", file).Hint("list your skills in it; for a start: sources: [{git: URL, tag: v1.0}]")
	} else if err != nil {
		return r, "", err
	}
	if err := config.Decode(file, data, &r); err != nil {
		return r, "", err
	}
	if r.Sources == nil && r.Local == nil {
		return r, "", ui.Errorf("%s lists no sources and no local skills", file).Hint("to remove every synced skill, write: sources: []")
	}
	return r, filepath.Dir(physical(file)), nil
}
