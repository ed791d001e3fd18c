package predict

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/predict/index"
)

// Finding is something amiss in what was learned, with its repair.
type Finding struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Fix says what Repair does. A Safe repair loses nothing that still counts.
	Fix    string       `json:"fix"`
	Safe   bool         `json:"safe"`
	Repair func() error `json:"-"`
}

// stale is the weight below which a task is no longer worth its place: half a year.
const stale = .25

// Findings looks at what was learned in the project at root. It writes nothing.
func Findings(root string) []Finding {
	store, now := StoreOf(root), time.Now()
	m, _ := store.Load()
	var found []Finding
	add := func(id, text, fix string, safe bool, repair func(*Memory)) {
		found = append(found, Finding{id, text, fix, safe, func() error {
			return store.update(func(m *Memory) error { repair(m); return nil })
		}})
	}

	if gone := m.deleted(root); len(gone) > 0 {
		add("learned-deleted", fmt.Sprintf("learned files that no longer exist: %d, such as %s", len(gone), gone[0]), "forget them", true,
			func(m *Memory) { m.forget(func(path string) bool { return slices.Contains(gone, path) }) })
	}
	isStale := func(t Task) bool { return t.Weight(now) < stale }
	if n := len(m.Tasks) - len(slices.DeleteFunc(slices.Clone(m.Tasks), isStale)); n > 0 {
		add("learned-stale", fmt.Sprintf("tasks behind the learned patterns that are over half a year old: %d", n), "drop them", true,
			func(m *Memory) { m.Tasks = slices.DeleteFunc(m.Tasks, isStale) })
	}
	scored := slices.DeleteFunc(slices.Clone(m.Tasks), func(t Task) bool { return t.ID <= m.Reset || !t.scored() })
	if cut := len(scored) - needForWeights; cut >= needForWeights {
		if before, lately := accuracy(scored[:cut]).Hit, accuracy(scored[cut:]).Hit; lately < before-.2 {
			add("learned-accuracy", fmt.Sprintf("a right file was in the top five for %.0f%% of the last %d tasks, down from %.0f%%", 100*lately, needForWeights, 100*before),
				"start again from the default weights and thresholds", false,
				func(m *Memory) { m.Weights, m.Reset, m.Fitted = nil, m.Last, m.Last })
		}
	}
	evidence := map[string]float64{}
	for _, t := range scored {
		evidence[t.Domain] += t.Weight(now)
		evidence[allDomains] += t.Weight(now)
	}
	thin := slices.DeleteFunc(slices.Sorted(maps.Keys(m.Weights)), func(domain string) bool { return evidence[domain] >= needForWeights/2 })
	if len(thin) > 0 {
		add("learned-thin", "domains whose weights rest on too few recent tasks: "+strings.Join(thin, ", "), "drop those weights", true,
			func(m *Memory) {
				maps.DeleteFunc(m.Weights, func(domain string, _ map[string]float32) bool { return slices.Contains(thin, domain) })
			})
	}
	return found
}

// deleted lists the edited files that are neither here nor on a branch.
func (m *Memory) deleted(root string) []string {
	var paths []string
	for _, t := range m.Tasks {
		paths = append(paths, t.Edited...)
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, err := os.Lstat(filepath.Join(root, path))
		return !errors.Is(err, fs.ErrNotExist)
	})
	return index.OnNoBranch(root, paths)
}

// accuracy scores the predictions as they were made at the time.
func accuracy(tasks []Task) (a Accuracy) {
	for _, t := range tasks {
		a.Add(t.places(), len(t.Edited))
	}
	return a
}

// places finds the edited files in the prediction.
func (t *Task) places() (places []int) {
	for place, g := range t.Predicted {
		if slices.Contains(t.Edited, g.Path) {
			places = append(places, place)
		}
	}
	return places
}
