package setup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
)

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
		data, err := claude.ReadLimited(b.path(patch), maxSkills)
		if err != nil {
			return nil, ui.Errorf("cannot read the patch %s: %w", patch, err).Hint("a relative path starts at %s", b.base)
		}
		if err := c.patch(data); err != nil {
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
