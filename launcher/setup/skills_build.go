package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/plugin"
	"claudecut/launcher/ui"
)

const (
	skillFile = "SKILL.md"
	// maxSkills bounds what one source, or one local skill, holds in memory.
	maxSkills = 256 << 20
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
	From string `yaml:"from"`
	To   string `yaml:"to"`
}

// skill is one folder, built and not yet written.
type skill struct {
	name, origin string
	files        tree
}

// builder turns a recipe into skills, in memory.
type builder struct {
	file string
	// base is where the recipe's relative paths start.
	base string
	// commits holds the commit that each "URL TAG" had when it was first fetched.
	commits map[string]string
	notes   []string
}

func (b *builder) build(r recipe) ([]skill, error) {
	var all []skill
	for _, s := range r.Sources {
		skills, err := b.source(s)
		if err != nil {
			return nil, err
		}
		all = append(all, skills...)
	}
	for _, dir := range r.Local {
		s, err := b.local(b.path(dir))
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	// Compared without case, as macOS compares folders.
	taken := map[string]string{plugin.Name: "claudecut's own plugin"}
	for _, s := range all {
		if other, twice := taken[strings.ToLower(s.name)]; twice {
			return nil, ui.Errorf("the skill %s comes from both %s and %s", s.name, other, s.origin).Hint("narrow a source with its path or skills key")
		}
		taken[strings.ToLower(s.name)] = s.origin
	}
	return all, b.replace(all, r.Replace)
}

func (b *builder) path(p config.Path) string {
	if filepath.IsAbs(string(p)) {
		return string(p)
	}
	return filepath.Join(b.base, string(p))
}

func (b *builder) local(dir string) (skill, error) {
	if !exists(filepath.Join(dir, skillFile)) {
		return skill{}, ui.Errorf("%s: the local skill %s has no %s", b.file, dir, skillFile).Hint("list each skill's own folder under local")
	}
	files, err := readTree(dir)
	s := skill{filepath.Base(dir), dir, files}
	if err != nil {
		return s, fmt.Errorf("%s: %w", dir, err)
	}
	return s, s.checkLinks()
}

func (b *builder) source(s source) ([]skill, error) {
	if s.Git == "" || s.Tag == "" {
		return nil, ui.Errorf("%s: every source needs both git and tag", b.file).Hint("write one as: - {git: URL, tag: v1.0}")
	}
	if s.Commit != "" && len(s.Commit) < 7 {
		return nil, ui.Errorf("%s: the commit %s is too short to tell", b.file, s.Commit).Hint("write at least 7 of its digits")
	}
	url := string(s.Git)
	// This is how git tells a folder from an address.
	if host, _, remote := strings.Cut(url, ":"); !remote || strings.Contains(host, "/") {
		url = b.path(s.Git)
	}
	dir, err := os.MkdirTemp("", "claudecut-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	c, err := fetch(dir, url, s.Tag)
	if err != nil {
		return nil, err
	}
	origin := string(s.Git) + " " + s.Tag
	if want := cmp.Or(strings.ToLower(s.Commit), b.commits[url+" "+s.Tag]); !strings.HasPrefix(c.commit, want) {
		return nil, ui.Errorf("the tag %s of %s has moved, from %.12s to %.12s", s.Tag, s.Git, want, c.commit).
			Hint("read what changed; to accept it, give the source this line: commit: %s", c.commit)
	}
	b.commits[url+" "+s.Tag] = c.commit
	for _, patch := range s.Patches {
		if err := c.patch(b.path(patch)); err != nil {
			return nil, ui.Errorf("the patch %s does not apply to %s: %w", patch, origin, err).
				Hint("make it again with git diff in a clone at that tag, or take it off the list")
		}
	}
	skills, err := s.extract(c, fmt.Sprintf("%s (%.12s)", origin, c.commit))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return skills, b.replace(skills, s.Replace)
}

// extract reads the wanted skills, and no other file, out of a checkout.
func (s source) extract(c checkout, origin string) ([]skill, error) {
	files, err := c.list()
	if err != nil {
		return nil, err
	}
	names, err := s.pick(files)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f indexed) bool { return enclosing(names, f.name) == "" })
	contents, err := c.read(files)
	if err != nil {
		return nil, err
	}
	trees := map[string]tree{}
	for dir := range names {
		trees[dir] = tree{}
	}
	for name, l := range contents {
		dir := enclosing(names, name)
		trees[dir][strings.TrimPrefix(name, dir+"/")] = l
	}
	var skills []skill
	for _, dir := range slices.Sorted(maps.Keys(names)) {
		found := skill{names[dir], origin, trees[dir]}
		skills, err = append(skills, found), errors.Join(err, found.checkLinks())
	}
	return skills, err
}

// pick names the wanted skills by their folders. A SKILL.md inside a skill is
// only one of that skill's files.
func (s source) pick(files []indexed) (map[string]string, error) {
	under, all := path.Clean("./"+s.Path), map[string]string{}
	for _, f := range files {
		if dir := path.Dir(f.name); path.Base(f.name) == skillFile && (under == "." || strings.HasPrefix(f.name, under+"/")) {
			all[dir] = path.Base(dir)
		}
	}
	if all["."] != "" {
		repository := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(string(s.Git), "/"), ".git"), "/")
		all["."] = repository[strings.LastIndexAny(repository, "/:")+1:]
		if strings.Trim(all["."], ".") == "" {
			return nil, ui.Errorf("a skill at the top of a repository takes its name, and this path shows none").Hint("end the path with the repository's folder")
		}
	}
	maps.DeleteFunc(all, func(dir, _ string) bool { return dir != "." && enclosing(all, dir) != "" })
	if len(all) == 0 {
		return nil, ui.Errorf("no folder under %q holds a %s", under, skillFile).Hint("check the source's path key")
	}
	known := slices.Sorted(maps.Values(all))
	for _, name := range s.Skills {
		if !slices.Contains(known, name) {
			return nil, ui.Errorf("no skill %q", name).Hint("%s", ui.Suggest(name, known))
		}
	}
	maps.DeleteFunc(all, func(_, name string) bool { return s.Skills != nil && !slices.Contains(s.Skills, name) })
	return all, nil
}

// enclosing is the nearest of dirs that holds name, or "".
func enclosing(dirs map[string]string, name string) string {
	for name != "." {
		if name = path.Dir(name); dirs[name] != "" {
			return name
		}
	}
	return ""
}

// checkLinks refuses a link that would lead out of the skill: it would break, or
// show the model one of the user's files.
func (s skill) checkLinks() error {
	for name, l := range s.files {
		target := strings.TrimSuffix(strings.TrimPrefix(l.data, "./"), "/")
		if l.mode == fs.ModeSymlink && (path.IsAbs(target) || path.Clean(target) != target || !filepath.IsLocal(path.Join(path.Dir(name), target))) {
			return ui.Errorf("%s/%s links to %s, outside its skill", s.name, name, l.data).Hint("leave that skill out, or put a file in the link's place")
		}
	}
	return nil
}

func (b *builder) replace(skills []skill, replacements []replacement) error {
	for _, r := range replacements {
		if r.From == "" {
			return ui.Errorf("%s: a replacement has no from", b.file).Hint("write one as: - {from: old text, to: new text}")
		}
		found := false
		for _, s := range skills {
			for name, l := range s.files {
				if ext := strings.ToLower(path.Ext(name)); (ext == ".md" || ext == ".markdown") && l.mode != fs.ModeSymlink && strings.Contains(l.data, r.From) {
					s.files[name], found = leaf{strings.ReplaceAll(l.data, r.From, r.To), l.mode}, true
				}
			}
		}
		if !found {
			b.notes = append(b.notes, fmt.Sprintf("the replacement of %q matched nothing", r.From))
		}
	}
	return nil
}
