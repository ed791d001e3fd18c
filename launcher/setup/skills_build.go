package setup

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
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

// checkLinks refuses a link that would lead out of the skill: it would break, or
// show the model one of the user's files.
func (s skill) checkLinks() error {
	for name, l := range s.files {
		if l.mode != fs.ModeSymlink {
			continue
		}
		target := strings.TrimSuffix(strings.TrimPrefix(string(l.data), "./"), "/")
		if path.IsAbs(target) || path.Clean(target) != target || !filepath.IsLocal(path.Join(path.Dir(name), target)) {
			return ui.Errorf("%s/%s links to %s, outside its skill", s.name, name, l.data).Hint("leave that skill out, or put a file in the link's place")
		}
	}
	return nil
}

func (b *builder) replace(skills []skill, replacements []replacement) error {
	for _, r := range replacements {
		if r.From == "" || r.To == nil {
			return ui.Errorf("%s: every replacement needs both from and to", b.file).Hint(`write one as: - {from: old text, to: new text}; to: "" deletes`)
		}
		found, size := false, 0
		for _, s := range skills {
			for name, l := range s.files {
				if ext := strings.ToLower(path.Ext(name)); ext != ".md" && ext != ".markdown" || l.mode == fs.ModeSymlink {
					continue
				}
				from, to := []byte(r.From), []byte(*r.To)
				// Git for Windows checks Markdown out with CRLF, and YAML gives LF.
				if bytes.Contains(l.data, []byte("\r\n")) && !strings.Contains(r.From+*r.To, "\r") {
					from, to = []byte(strings.ReplaceAll(r.From, "\n", "\r\n")), []byte(strings.ReplaceAll(*r.To, "\n", "\r\n"))
				}
				n := bytes.Count(l.data, from)
				if size += len(l.data) + n*(len(to)-len(from)); size > maxSkills {
					return ui.Errorf("%s: the replacement of %q makes more than %d MiB of Markdown", b.file, r.From, maxSkills>>20).Hint("check that replacements do not feed one another")
				}
				if n > 0 {
					s.files[name], found = leaf{bytes.ReplaceAll(l.data, from, to), l.mode}, true
				}
			}
		}
		if !found {
			b.notes = append(b.notes, fmt.Sprintf("the replacement of %q matched nothing", r.From))
		}
	}
	return nil
}
