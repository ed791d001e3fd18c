package bench

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	terms "claudecut/launcher/predict/words"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// PredictRun says which stretch of a repository's history to score.
type PredictRun struct {
	// Base is picked from the history when it is empty.
	Dir, Base, Tip string
	Queries        int
}

// PredictScore is how well the commits after Base were predicted from what was known at Base.
type PredictScore struct {
	Repository string           `json:"repository"`
	Base       string           `json:"base"`
	BM25       predict.Accuracy `json:"bm25"`
	Predict    predict.Accuracy `json:"predict"`
	// Learning takes the queries in order, and is told each one's answer afterwards.
	Learning predict.Accuracy `json:"learning"`
	// Confident counts the files that were called confident, and ConfidentRight those that were right.
	Confident      int `json:"confident"`
	ConfidentRight int `json:"confident_right"`

	// Samples has the signals behind Predict, and LearningSamples those behind Learning.
	Samples         []predict.Sample `json:"-"`
	LearningSamples []predict.Sample `json:"-"`
}

func (r PredictRun) open() (*index.Index, []predictQuery, error) {
	root := state.ProjectRoot(r.Dir)
	tip := index.Resolve(root, r.Tip)
	if tip == "" {
		return nil, nil, ui.Errorf("git finds no commit %s in %s", r.Tip, r.Dir).Hint("name a git repository that has a history")
	}
	var base string
	var err error
	if r.Base == "" {
		base, err = predictBase(root, tip, r.Queries)
	} else if base = index.Resolve(root, r.Base); base == "" {
		err = ui.Errorf("git finds no commit %s in %s", r.Base, r.Dir).Hint("give a tag or a commit as the base")
	}
	tooFew := ui.Errorf("%s has no commits to score", r.Dir).Hint("it needs commits after the base, up to --tip (now %s), that each modify 1 to 10 files", r.Tip)
	if err != nil || base == "" {
		return nil, nil, cmp.Or(err, error(tooFew))
	}
	x, err := index.At(root, base)
	if err != nil {
		return nil, nil, err
	}
	queries, err := predictQueries(x, tip, r.Queries)
	if len(queries) == 0 {
		return nil, nil, cmp.Or(err, error(tooFew))
	}
	return x, queries, err
}

// Score reads only git's objects, and neither uses nor changes what the user has learned.
func (r PredictRun) Score() (*PredictScore, error) {
	x, queries, err := r.open()
	if err != nil {
		return nil, err
	}
	s := &PredictScore{Repository: x.Root, Base: x.Head}
	plain, learner := predict.Project{Index: x}, predict.Project{Index: x}
	memory, evidence := predict.Memory{}, map[int]predict.Evidence{}
	for _, q := range queries {
		s.BM25.Add(predict.Places(predictBM25(x, q.Task), q.Files), len(q.Files))

		p := plain.Predict(q.Task, 20)
		sample := p.Sample(q.Files)
		s.Predict.Add(sample.Right, sample.Answers)
		s.Samples = append(s.Samples, sample)
		for _, f := range p.Confident() {
			if s.Confident++; slices.Contains(q.Files, f.Path) {
				s.ConfidentRight++
			}
		}

		p = learner.Predict(q.Task, 20)
		sample = p.Sample(q.Files)
		s.Learning.Add(sample.Right, sample.Answers)
		s.LearningSamples = append(s.LearningSamples, sample)
		task, e := predict.Begin(q.Task, p)
		task.Edited = q.Files
		evidence[memory.Add(task)] = e
		memory.Learn(func(id int) predict.Evidence { return evidence[id] })
		learner.Digest = memory.Digest(learner.Digest)
	}
	return s, nil
}

// PredictTotal pools the queries of several scores.
func PredictTotal(scores []*PredictScore) *PredictScore {
	total := &PredictScore{Repository: "all"}
	for _, s := range scores {
		total.BM25.Merge(s.BM25)
		total.Predict.Merge(s.Predict)
		total.Learning.Merge(s.Learning)
		total.Confident, total.ConfidentRight = total.Confident+s.Confident, total.ConfidentRight+s.ConfidentRight
		total.Samples, total.LearningSamples = append(total.Samples, s.Samples...), append(total.LearningSamples, s.LearningSamples...)
	}
	return total
}

// PredictSignal is what one signal is worth.
type PredictSignal struct {
	Name   string  `json:"name"`
	Weight float32 `json:"weight"`
	Fitted float32 `json:"fitted"`
	// Without is the accuracy with its weight at zero: with learning, for a signal that needs past tasks.
	Without predict.Accuracy `json:"without"`
}

// Signals measures each signal on the queries behind s.
func (s *PredictScore) Signals() []PredictSignal {
	fitted := predict.Fit(slices.Concat(s.Samples, s.LearningSamples), predict.Defaults(), 1, 100)
	var all []PredictSignal
	for signal := range predict.Signals {
		w, samples := predict.Defaults(), s.Samples
		if signal == predict.OwnTasks || signal == predict.Lately {
			samples = s.LearningSamples
		}
		w[signal] = 0
		all = append(all, PredictSignal{signal.String(), predict.Defaults()[signal], fitted[signal], predict.Measure(samples, w)})
	}
	return all
}

// predictBM25 is the baseline: the same terms, with a file's path and body as one text.
func predictBM25(x *index.Index, task string) []string {
	const k1, b = 1.2, .75
	var mean float64
	for _, f := range x.Files {
		mean += float64(f.Words) / float64(x.Texts)
	}
	var splitter terms.Splitter
	scores := map[int]float64{}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(splitter.Text(task)))) {
		with := maps.Collect(x.With(term))
		idf := math.Log(1 + (float64(x.Texts-len(with))+.5)/(float64(len(with))+.5))
		for file, c := range with {
			tf := float64(c.Body() + c.Path())
			scores[file] += idf * tf / (tf + k1*(1-b+b*float64(x.Files[file].Words)/max(mean, 1)))
		}
	}
	files := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	paths := make([]string, min(len(files), 20))
	for i := range paths {
		paths[i] = strings.Clone(x.Path(files[i]))
	}
	return paths
}
