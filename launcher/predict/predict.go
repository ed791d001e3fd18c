// Package predict says what kind of task a text is and which files it will
// touch, and learns from what the user's tasks really edited.
package predict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
)

// MaxTask is how many bytes of a task are read.
const MaxTask = 64 << 10

// maxConfident bounds the files that are put before a model.
const maxConfident = 6

// Project is an index, with what was learned in its repository.
type Project struct {
	*index.Index
	Digest
}

// Open opens the project that holds dir, with its index up to date. Learning
// that cannot be read goes to o.Warn, and predictions do without it.
func Open(dir string, o index.Options) (*Project, error) {
	x, err := index.Open(state.ProjectRoot(dir), o)
	if err != nil {
		return nil, err
	}
	digest, err := StoreOf(x.Root).Digest()
	if err != nil && o.Warn != nil {
		o.Warn(fmt.Errorf("going without what was learned: %w", err))
	}
	return &Project{x, digest}, nil
}

// File is a file that a task may touch.
type File struct {
	// Path is from the project's root.
	Path string `json:"path"`
	// Score is the file's share of the evidence, from 0 to 1.
	Score     float64 `json:"score"`
	Confident bool    `json:"confident,omitempty"`
	Reason    string  `json:"reason,omitempty"`
	// Signals gives each signal's part in the ranking.
	Signals map[string]float32 `json:"-"`
}

// Prediction is the files of a task, best first.
type Prediction struct {
	Class Class  `json:"task"`
	Files []File `json:"files"`

	paths []string
	rows  []Vector
}

// Confident is the leading files that are likely enough to name to a model.
func (p *Prediction) Confident() []File {
	return slices.DeleteFunc(slices.Clone(p.Files), func(f File) bool { return !f.Confident })
}

// Paths is the files' paths.
func Paths(files []File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// Sample is the prediction's candidates, marked with the files that were right.
func (p *Prediction) Sample(right []string) Sample {
	return Sample{Rows: p.rows, Right: Places(p.paths, right), Answers: len(right), Weight: 1}
}

// Predict ranks up to limit files for a task.
func (p *Project) Predict(task string, limit int) *Prediction {
	q := newQuery(p.Index, p.Lessons, clip(task, MaxTask))
	files, rows := q.run(limit)

	w := p.WeightsFor(q.class.Domain)
	scores := shares((&Sample{Rows: rows}).scores(&w))
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })

	hits := q.hits(files)
	out := &Prediction{Class: q.class, Files: []File{}}
	for place, i := range order {
		path := strings.Clone(p.Path(files[i]))
		out.paths, out.rows = append(out.paths, path), append(out.rows, rows[i])
		if place < limit {
			f := File{Path: path, Score: float64(scores[i]), Signals: map[string]float32{}}
			f.Confident = place < maxConfident && (f.Score >= p.Threshold(q.class.Type) && q.grounded(&rows[i]) || rows[i][Named] == 1)
			for s := range Signals {
				if part := rows[i][s] * w[s]; part != 0 {
					f.Signals[s.String()] = part
				}
			}
			f.Reason = reason(hits[i], f.Signals)
			out.Files = append(out.Files, f)
		}
	}
	return out
}

// grounded rules out a file that leads only because nothing else matched: some
// file takes the largest share of even the faintest evidence.
func (q *query) grounded(row *Vector) bool {
	return q.known >= .4 || row[Name] >= .5 || row[Identifier] > 0 || row[OwnTasks] >= .03
}
