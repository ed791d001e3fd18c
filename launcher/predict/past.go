package predict

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
)

// change is a commit or a finished task: to the signals they are alike.
type change struct {
	files []int32
	// worth fades with a task's age, and share is the part of it that each file gets.
	worth, share float32
	// fresh halves every 100 changes, and today every day since a task.
	fresh, today float32
}

// past is the user's tasks, newest first, and then the commits.
type past struct {
	changes []change
	tasks   int
	// withTerm lists the past tasks that share each term of this one.
	withTerm map[words.Term][]int
	// count is how often each file changed.
	count    []float32
	affinity [index.Kinds]float32
}

func newPast(x *index.Index, lessons []Lesson, phrase []words.Mention) *past {
	p := &past{withTerm: map[words.Term][]int{}, count: make([]float32, len(x.Files)), changes: make([]change, 0, len(lessons)+x.History.Len())}
	now, fresh := time.Now(), float32(1)
	add := func(files []int32, size int, worth, today float32) {
		p.changes = append(p.changes, change{files, worth, worth / sqrt(float32(size)), worth * fresh, today})
		fresh *= float32(math.Exp2(-1.0 / 100))
		for _, file := range files {
			p.count[file]++
		}
	}
	for _, m := range phrase {
		p.withTerm[m.Term] = nil
	}
	for _, l := range slices.Backward(lessons) {
		var files []int32
		for path := range strings.SplitSeq(l.Files, "\x00") {
			if file := x.Find(path); file >= 0 {
				files = append(files, int32(file))
			}
		}
		for terms := l.Terms; len(terms) >= 4; terms = terms[4:] {
			term := words.Term(binary.LittleEndian.Uint32(terms))
			if with, wanted := p.withTerm[term]; wanted {
				p.withTerm[term] = append(with, len(p.changes))
			}
		}
		add(files, strings.Count(l.Files, "\x00")+1, float32(fade(l.age(now), halfLife)), float32(fade(l.age(now), 24*time.Hour)))
	}
	p.tasks = len(p.changes)
	all := make([]int32, 0, 4*x.History.Len())
	for commit := range x.History.Len() {
		from, size := len(all), 0
		all, size = x.History.Changed(all, commit)
		add(all[from:], size, 1, 0)
	}
	return p
}

// readPast scores files by the earlier changes that were described like the task.
func (q *query) readPast() {
	p := q.past
	var kinds [index.Kinds]float32
	for n, c := range p.changes {
		for _, file := range c.files {
			q.of[Recency][file] += c.fresh
			kinds[q.x.Files[file].Kind] += c.share * c.share
			if n < p.tasks {
				q.of[Lately][file] = max(q.of[Lately][file], c.share*c.today/float32(n+1))
			}
		}
	}
	var changed float32
	for file, n := range p.count {
		if n > 0 {
			changed, q.of[Recency][file] = changed+1, ln(1+q.of[Recency][file])
		}
	}
	normalise(q.of[Recency])
	q.readSubjects(sum(p.count)/max(changed, 1), kinds)
	q.readSimilar()
}

// readSubjects takes the task a term at a time: which files, and which kinds of
// file, changed under that term, beyond how often they change anyway.
func (q *query) readSubjects(meanChanges float32, kinds [index.Kinds]float32) {
	p, sums := q.past, make([]float32, len(q.x.Files))
	var terms float32
	var touched []int32
	for _, m := range q.mentions {
		var here [index.Kinds]float32
		for _, n := range m.changes {
			c := p.changes[n]
			for _, file := range c.files {
				if sums[file] == 0 {
					touched = append(touched, file)
				}
				sums[file] += c.share
				here[q.x.Files[file].Kind] += c.share * c.share
			}
		}
		for _, file := range touched {
			q.of[Subjects][file] += m.weight * sums[file] / (sums[file] + 2.5*(.7+.3*p.count[file]/meanChanges))
			sums[file] = 0
		}
		terms, touched = terms+truth(len(touched) > 0), touched[:0]
		for kind := range here {
			usual := (kinds[kind] + 1) / (sum(kinds[:]) + 5)
			p.affinity[kind] += ln((here[kind] + 5*usual) / (sum(here[:]) + 5) / usual)
		}
	}
	normalise(q.of[Subjects])
	divide(p.affinity[:], max(3*sqrt(terms), terms/2))
}

// readSimilar takes the task whole: the files of the changes most like it.
func (q *query) readSimilar() {
	likeness, total := make([]float32, len(q.past.changes)), float32(0)
	for _, m := range q.mentions {
		total += m.weight * truth(m.Role != words.Pair || len(m.changes) > 0)
		for _, n := range m.changes {
			likeness[n] += m.weight
		}
	}
	divide(likeness, total)
	similar := q.of[Similar]
	for _, n := range best(likeness, 60) {
		c := q.past.changes[n]
		for _, file := range c.files {
			similar[file] += likeness[n] * likeness[n] * c.share
			if n < q.past.tasks {
				q.of[OwnTasks][file] = max(q.of[OwnTasks][file], likeness[n]*likeness[n]*likeness[n]*c.worth)
			}
		}
	}
	for file, v := range similar {
		similar[file] = sqrt(v / (1 + v))
	}
}

// together says in what share of a file's changes each other file changed too.
func (p *past) together(file int) map[int32]float32 {
	shared := map[int32]float32{}
	for _, c := range p.changes {
		if slices.Contains(c.files, int32(file)) {
			for _, other := range c.files {
				shared[other] += c.worth / (p.count[file] + 3)
			}
		}
	}
	delete(shared, int32(file))
	return shared
}
