package index

import (
	"embed"
	"path"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/predict/words"
)

//go:embed packs/*.yaml
var packFiles embed.FS

// pack says what goes together in one kind of project, before it has a history.
type pack struct {
	Name string
	// When lists patterns of file names. One match turns the pack on.
	When []string
	// Together lists groups of names in one folder. A * is the same text throughout a group.
	Together [][]string
	// Words maps a task's words to the names of the files that they point to.
	Words map[string][]string
}

func packs() []pack {
	entries, _ := packFiles.ReadDir("packs")
	all := make([]pack, len(entries))
	for i, e := range entries {
		data, _ := packFiles.ReadFile("packs/" + e.Name())
		if err := yaml.Unmarshal(data, &all[i]); err != nil {
			panic(err)
		}
	}
	return all
}

func partnerKey(file int) words.Term { return words.Hash("=").With(strconv.Itoa(file)) }

// Partners lists a file's tests or its source, and what a starter pack puts beside it.
func (x *Index) Partners(file int) []int { return x.linked(partnerKey(file)) }

// Suggested lists the files to which a starter pack says that a word points.
func (x *Index) Suggested(term words.Term) []int { return x.linked(term) }

func (x *Index) linked(key words.Term) []int {
	var files []int
	for _, p := range x.links.of(key) {
		files = append(files, int(uint32(p)))
	}
	return files
}

func (x *Index) pair(a, b int) {
	x.links = append(x.links, posting(partnerKey(a), uint32(b)), posting(partnerKey(b), uint32(a)))
}

// relate works out all that depends on the list of files as a whole.
func (x *Index) relate() {
	x.locate()
	x.Texts, x.Packs, x.links = 0, nil, nil
	var texts []int
	for i, f := range x.Files {
		if f.Kind != Skipped {
			texts = append(texts, i)
		}
	}
	x.Texts = len(texts)
	x.pairTests()
	for _, p := range packs() {
		if slices.ContainsFunc(texts, func(file int) bool { return matchesAny(p.When, x.Path(file)) }) {
			x.Packs = append(x.Packs, p.Name)
			x.apply(p, texts)
		}
	}
	slices.Sort(x.links)
	x.links = slices.Compact(x.links)
}

// pairTests gives each test the source of the same name whose path is most like its own.
func (x *Index) pairTests() {
	sources := map[words.Term][]int{}
	for i, f := range x.Files {
		if f.Kind == Source && f.Name != 0 {
			sources[f.Name] = append(sources[f.Name], i)
		}
	}
	for test, f := range x.Files {
		if f.Kind != Test {
			continue
		}
		// Past a few hundred namesakes, only the neighbours are worth comparing.
		near := sources[f.Name]
		at, _ := slices.BinarySearch(near, test)
		best, most := -1, -1<<30
		for _, source := range near[max(0, at-100):min(len(near), at+100)] {
			if n := likeness(x.Path(test), x.Path(source)); n > most {
				best, most = source, n
			}
		}
		if best >= 0 {
			x.pair(test, best)
		}
	}
}

func likeness(test, source string) (n int) {
	if path.Ext(test) == path.Ext(source) {
		n = 3
	}
	for dir := range strings.SplitSeq(source[:strings.LastIndexByte(source, '/')+1], "/") {
		if strings.Contains(test, dir+"/") {
			n += 2
		} else {
			n--
		}
	}
	return n
}

func (x *Index) apply(p pack, texts []int) {
	for _, file := range texts {
		dir, name := path.Split(x.Path(file))
		for _, group := range p.Together {
			if stem, ok := match(group[0], name); ok {
				for _, other := range group[1:] {
					if partner := x.Find(dir + strings.Replace(other, "*", stem, 1)); partner >= 0 && partner != file {
						x.pair(file, partner)
					}
				}
			}
		}
	}
	for list, patterns := range p.Words {
		for _, file := range texts {
			if matchesAny(patterns, x.Path(file)) {
				for word := range strings.FieldsSeq(list) {
					x.links = append(x.links, posting(words.Stem(word), uint32(file)))
				}
			}
		}
	}
}

// match returns the text for which the pattern's one * stands.
func match(pattern, name string) (string, bool) {
	before, after, wild := strings.Cut(pattern, "*")
	if !wild {
		return "", name == pattern
	}
	rest, starts := strings.CutPrefix(name, before)
	stem, ends := strings.CutSuffix(rest, after)
	return stem, starts && ends
}

func matchesAny(patterns []string, file string) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		_, ok := match(pattern, name)
		return ok
	})
}
