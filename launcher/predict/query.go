package predict

import (
	"math"
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
)

// candidates is how many files are ranked. The rest share too little of the evidence to matter.
const candidates = 150

// roughFloor lifts every likely score above zero, which is kept for files that do not match.
const roughFloor = 5

// query gathers the signals of one task.
type query struct {
	x        *index.Index
	task     string
	class    Class
	mentions []mention
	past     *past
	// known is the share of the task's words that the project has.
	known float32
	// of holds each signal's value for each file.
	of [Signals][]float32
}

// mention is a term of the task, with the changes that were described by it.
type mention struct {
	words.Mention
	changes []int
	// weight is low for a word that many commits use, such as "fix".
	weight float32
	idle   bool
	// files counts those that hold the term.
	files int
}

// idleWords are how people ask. They are rare in code and commits, and would pass for telling.
const idleWords = `hi hello hey thanks thank ok okay sure need needs want wants like think know see look looks take make makes made keep let lets
	try help tell give go going got seems seem maybe probably really just also still currently now already actually basically simple simply
	everything something anything nothing thing things stuff way bit lot some any all about very much more too again able please
	following code codebase repo project work works working right good better best properly correctly somewhere here
	fix add change changes update implement instead because after before without`

func newQuery(x *index.Index, lessons []Lesson, task string) *query {
	var splitter words.Splitter
	phrase := splitter.Phrase(task)
	q := &query{x: x, task: task, class: classify(task, phrase), past: newPast(x, lessons, phrase)}
	chatter := words.Set(idleWords)
	isIdle := func(m words.Mention) bool { return m.Role == words.Word && chatter[m.Text] }
	var idle float32
	for _, m := range phrase {
		idle += truth(isIdle(m))
	}
	for _, m := range phrase {
		changes := slices.Clone(q.past.withTerm[m.Term])
		for commit := range x.History.With(m.Term) {
			changes = append(changes, q.past.tasks+commit)
		}
		// A short history says little about which words are common.
		weight := rarity(len(changes), len(q.past.changes)+100)
		if isIdle(m) {
			// However many there are, together they are worth less than one telling word.
			weight = min(weight, .4/(idle+1))
		} else if m.Role == words.Pair {
			weight /= 2
		}
		q.mentions = append(q.mentions, mention{Mention: m, changes: changes, weight: weight, idle: isIdle(m)})
	}
	all := make([]float32, int(Signals)*len(x.Files))
	for s := range q.of {
		q.of[s], all = all[:len(x.Files)], all[len(x.Files):]
	}
	return q
}

// run returns at least n candidates, if so many match, with their signals.
func (q *query) run(n int) (files []int, rows []Vector) {
	if q.x.Texts == 0 {
		return nil, nil
	}
	q.readText()
	q.readPaths()
	q.readNamed()
	q.readPast()
	q.readFiles()
	q.spread(q.rough())

	files = best(q.rough(), max(n, candidates))
	rows = make([]Vector, len(files))
	for i, file := range files {
		for s, values := range &q.of {
			rows[i][s] = values[file]
		}
	}
	return files, rows
}

// rough scores every file that matches at all above zero. It keeps to the
// default weights, so that no signal's value depends on what was learned.
func (q *query) rough() []float32 {
	scores, matched := make([]float32, len(q.x.Files)), make([]bool, len(q.x.Files))
	for s := range Signals {
		matches := slices.Contains([]Signal{Text, InPath, Named, Subjects, Pack, Uncommitted, Pair, Cochange}, s)
		for file, v := range q.of[s] {
			scores[file] += v * signals[s].weight
			matched[file] = matched[file] || matches && v > 0
		}
	}
	for file, score := range scores {
		scores[file] = truth(matched[file]) * max(score+roughFloor, .01)
	}
	return scores
}

// readFiles takes the signals that come from what a file is.
func (q *query) readFiles() {
	folders := map[string]float32{}
	folder := func(file int) string {
		path := q.x.Path(file)
		return path[:strings.LastIndexByte(path, '/')+1]
	}
	for file, v := range q.of[Subjects] {
		if v > 0 {
			folders[folder(file)] = max(folders[folder(file)], v)
		}
	}
	asksForTests := slices.ContainsFunc(q.mentions, func(m mention) bool { return m.Term == words.Stem("test") })
	for file := range q.x.Files {
		f := &q.x.Files[file]
		q.of[Folder][file] = folders[folder(file)]
		q.of[Affinity][file] = q.past.affinity[f.Kind]
		q.of[Tests][file] = truth(f.Kind == index.Test) * (1.5*truth(asksForTests) - .5)
		q.of[Settings][file] = truth(f.Kind == index.Config || f.Kind == index.Pipeline)
		q.of[Ledger][file] = truth(f.Kind == index.Ledger && q.of[Name][file] < 1 && q.of[Named][file] == 0) + truth(f.Kind == index.Vendored)/2
		q.of[Uncommitted][file] = truth(q.x.Uncommitted(file))
	}
	// The more edits there are, the less each says.
	divide(q.of[Uncommitted], sqrt(max(sum(q.of[Uncommitted])/2, 1)))
}

// spread passes evidence from the leading files to those that go with them.
func (q *query) spread(scores []float32) {
	lead := best(scores, 20)
	for rank, file := range lead {
		near := float32(math.Exp(float64(scores[file]-scores[lead[0]]) / 2))
		// A file that already scores as well has nothing to gain.
		gap := func(other int) float32 { return max(0, scores[file]-max(scores[other], roughFloor+.5)) / 8 }
		for _, partner := range q.x.Partners(file) {
			q.of[Pair][partner] = max(q.of[Pair][partner], gap(partner))
		}
		if rank >= 5 {
			continue
		}
		for other, share := range q.past.together(file) {
			q.of[Cochange][other] = max(q.of[Cochange][other], near*sqrt(share)*gap(int(other)))
		}
		n := 0
		for range q.x.Importers(file) {
			n++
		}
		for importer := range q.x.Importers(file) {
			q.of[Imports][importer] = max(q.of[Imports][importer], near*gap(importer)/sqrt(float32(n)))
		}
	}
}
