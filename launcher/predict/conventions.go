package predict

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
)

func (p *Project) conventions() []string {
	topics := []string{"source is in", "source folder is", "file names are in", "tests are named", "tests are"}
	tallies := make([]map[string]int, len(topics))
	for i := range tallies {
		tallies[i] = map[string]int{}
	}
	for i, f := range p.Files {
		file := p.Path(i)
		switch name, affix := index.TestAffix(file); {
		case f.Kind == index.Source:
			top, _, _ := strings.Cut(path.Dir(file), "/")
			tallies[0][path.Ext(file)+" files"]++
			tallies[1][top+"/"]++
			tallies[2][nameStyle(name)]++
		case f.Kind == index.Test && affix != "":
			tallies[3][affix+path.Ext(file)]++
			if slices.ContainsFunc(p.Partners(i), func(source int) bool { return path.Dir(p.Path(source)) == path.Dir(file) }) {
				tallies[4]["beside their source"]++
			} else {
				tallies[4]["apart from their source"]++
			}
		}
	}
	found := []string{}
	for i, tally := range tallies {
		delete(tally, "")
		all := 0
		for _, n := range tally {
			all += n
		}
		for value, n := range tally {
			if 2*n > all {
				found = append(found, fmt.Sprintf("%s %s (%d of %d)", topics[i], value, n, all))
			}
		}
	}
	return found
}

// nameStyle is empty for a name of one word, which shows none.
func nameStyle(name string) string {
	switch lower := strings.ToLower(name); {
	case strings.Contains(strings.Trim(name, "_"), "_"):
		return "snake_case"
	case strings.Contains(name, "-"):
		return "kebab-case"
	case name == lower:
		return ""
	case name[0] == lower[0]:
		return "camelCase"
	}
	return "PascalCase"
}
