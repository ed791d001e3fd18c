package predict

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// Stats is what is known of a project.
type Stats struct {
	Root        string   `json:"root"`
	Files       int      `json:"files"`
	Commits     int      `json:"commits"`
	Tasks       int      `json:"tasks"`
	Packs       []string `json:"packs"`
	Conventions []string `json:"conventions"`
	// Weights has "default", and then "all" and each domain once they are learned.
	Weights    map[string]map[string]float32 `json:"weights"`
	Thresholds map[string]float64            `json:"thresholds"`
	Patterns   []Pattern                     `json:"patterns"`
	Accuracy   []Period                      `json:"accuracy"`
	Use        []Use                         `json:"use"`
	Latest     []Task                        `json:"latest"`
}

// Pattern is two files that change together.
type Pattern struct {
	Files   [2]string `json:"files"`
	Tasks   int       `json:"tasks"`
	Commits int       `json:"commits"`
}

// Period is the accuracy of the week that starts on a Monday.
type Period struct {
	Week string `json:"week"`
	Accuracy
}

// Use is what one model spent on one type of task.
type Use struct {
	Model  string  `json:"model"`
	Type   string  `json:"type"`
	Tasks  int     `json:"tasks"`
	Tokens int     `json:"tokens"`
	USD    float64 `json:"usd"`
}

// Stats sums up the index and the memory, with the latest tasks, newest first.
func (p *Project) Stats(latest int) (Stats, error) {
	m, err := StoreOf(p.Root).Load()
	defaults := Defaults()
	s := Stats{
		Root: p.Root, Files: p.Texts, Commits: p.History.Len(), Tasks: len(m.Tasks), Packs: append([]string{}, p.Packs...), Conventions: p.conventions(),
		Weights: map[string]map[string]float32{"default": defaults.ByName()}, Thresholds: map[string]float64{"default": defaultThreshold},
		Patterns: p.patterns(8), Accuracy: []Period{}, Use: []Use{}, Latest: append([]Task{}, m.Tasks[max(0, len(m.Tasks)-latest):]...),
	}
	slices.Reverse(s.Latest)
	maps.Copy(s.Weights, m.Weights)
	maps.Copy(s.Thresholds, m.Thresholds)
	weeks := map[string][]Task{}
	for _, t := range m.Tasks {
		if day := t.Time.Local(); t.scored() {
			week := day.AddDate(0, 0, -(int(day.Weekday())+6)%7).Format(time.DateOnly)
			weeks[week] = append(weeks[week], t)
		}
		if t.Model == "" {
			continue
		}
		at := slices.IndexFunc(s.Use, func(u Use) bool { return u.Model == t.Model && u.Type == t.Type })
		if at < 0 {
			at, s.Use = len(s.Use), append(s.Use, Use{Model: t.Model, Type: t.Type})
		}
		u := &s.Use[at]
		u.Tasks, u.Tokens, u.USD = u.Tasks+1, u.Tokens+t.Tokens, u.USD+t.USD
	}
	slices.SortStableFunc(s.Use, func(a, b Use) int { return b.Tokens - a.Tokens })
	for _, week := range slices.Sorted(maps.Keys(weeks)) {
		s.Accuracy = append(s.Accuracy, Period{week, accuracy(weeks[week])})
	}
	return s, err
}

// patterns puts the user's own tasks before the commits.
func (p *Project) patterns(n int) []Pattern {
	past, counts := newPast(p.Index, p.Lessons, nil), map[[2]int32][2]int{}
	for i, c := range past.changes {
		for _, a := range c.files {
			for _, b := range c.files {
				if count := counts[[2]int32{a, b}]; a < b {
					count[int(truth(i >= past.tasks))]++
					counts[[2]int32{a, b}] = count
				}
			}
		}
	}
	all := []Pattern{}
	for pair, count := range counts {
		if count[0]+count[1] > 1 {
			all = append(all, Pattern{[2]string{strings.Clone(p.Path(int(pair[0]))), strings.Clone(p.Path(int(pair[1])))}, count[0], count[1]})
		}
	}
	slices.SortFunc(all, func(a, b Pattern) int {
		return cmp.Or(b.Tasks-a.Tasks, b.Commits-a.Commits, slices.Compare(a.Files[:], b.Files[:]))
	})
	return all[:min(n, len(all))]
}
