package predict

import (
	"cmp"
	"math"
	"slices"
	"time"

	"claudecut/launcher/predict/words"
	"claudecut/launcher/ui"
)

// The bounds on what is kept, and the evidence that each adjustment needs.
const (
	MaxTasks  = 300
	MaxPrompt = 400
	maxEdited = 100
	keptFiles = 10
	keptRows  = 40

	halfLife = 90 * 24 * time.Hour

	refitEvery     = 10
	needForWeights = 20
	needForDomain  = 30
	needForType    = 10

	defaultThreshold = .08
	allDomains       = "all"
)

// Verdict is the user's word on a past prediction or model. Empty is none.
type Verdict string

// The verdicts.
const (
	Right Verdict = "right"
	Wrong Verdict = "wrong"
)

// Task is something that the user asked for, and what came of it.
type Task struct {
	ID   int       `json:"id"`
	Time time.Time `json:"time"`
	// Prompt is the start of the request, with its secrets masked.
	Prompt string `json:"prompt"`
	Class
	// Predicted is empty when the project had no index at the time.
	Predicted []Guess  `json:"predicted,omitempty"`
	Edited    []string `json:"edited,omitempty"`

	// Model began the task, and Later took it over, if another did.
	Model  string  `json:"model,omitempty"`
	Later  string  `json:"later,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
	USD    float64 `json:"usd,omitempty"`
	// Complaint is set when the user said that the result was wrong.
	Complaint    bool    `json:"complaint,omitempty"`
	FilesVerdict Verdict `json:"files_verdict,omitempty"`
	ModelVerdict Verdict `json:"model_verdict,omitempty"`
}

// Guess is a file as it was predicted.
type Guess struct {
	Path  string  `json:"path"`
	Score float32 `json:"score"`
}

// Weight is what the task still counts for.
func (t *Task) Weight(now time.Time) float64 { return fade(now.Sub(t.Time), halfLife) }

func fade(age, half time.Duration) float64 { return math.Exp2(-float64(max(age, 0)) / float64(half)) }

// scored reports whether the task says how good a prediction was.
func (t *Task) scored() bool {
	return len(t.Predicted) > 0 && (len(t.Edited) > 0 || t.FilesVerdict == Wrong)
}

// Evidence is the signals of a task's leading candidates as they were before its edits.
type Evidence struct {
	// Paths holds hashes. Rows holds a signed byte for each signal of each, in 40ths.
	Paths []words.Term `json:"paths"`
	Rows  []byte       `json:"rows"`
}

// Begin makes the record of a task, with its secrets masked. p is nil without a prediction.
func Begin(prompt string, p *Prediction) (Task, Evidence) {
	// Masking comes first, since a secret that is cut short may no longer look like one.
	t, e := Task{Time: time.Now().UTC().Truncate(time.Second), Prompt: clip(ui.Mask(clip(prompt, 10*MaxPrompt)), MaxPrompt)}, Evidence{}
	if p == nil {
		t.Class = Classify(prompt)
		return t, e
	}
	t.Class = p.Class
	for _, f := range p.Files[:min(len(p.Files), keptFiles)] {
		t.Predicted = append(t.Predicted, Guess{f.Path, float32(math.Round(f.Score*1000) / 1000)})
	}
	for i, row := range p.rows[:min(len(p.rows), keptRows)] {
		e.Paths = append(e.Paths, words.Hash(p.paths[i]))
		for _, v := range row {
			e.Rows = append(e.Rows, byte(int8(math.Round(float64(min(max(v, -3), 3)*40)))))
		}
	}
	return t, e
}

func (e Evidence) sample(t *Task, weight float64) Sample {
	s := Sample{Answers: len(t.Edited), Weight: weight}
	if len(e.Rows) != len(e.Paths)*int(Signals) {
		return s
	}
	s.Rows = make([]Vector, len(e.Paths))
	for i, b := range e.Rows {
		s.Rows[i/int(Signals)][i%int(Signals)] = float32(int8(b)) / 40
	}
	for _, path := range t.Edited {
		if row := slices.Index(e.Paths, words.Hash(path)); row >= 0 {
			s.Right = append(s.Right, row)
		}
	}
	return s
}

// Memory is what was learned in one repository.
type Memory struct {
	// Tasks is oldest first, and Last is the latest ID given out.
	Tasks []Task `json:"tasks"`
	Last  int    `json:"last"`
	Tuning
	// Fitted is the last task that the weights have seen, and Reset the last before they were thrown away.
	Fitted int `json:"fitted,omitempty"`
	Reset  int `json:"reset,omitempty"`
}

// Tuning is the weights, by domain and signal, and the thresholds, by type of task.
type Tuning struct {
	Weights    map[string]map[string]float32 `json:"weights,omitempty"`
	Thresholds map[string]float64            `json:"thresholds,omitempty"`
}

// WeightsFor is the domain's own weights, or else those for all tasks.
func (t *Tuning) WeightsFor(domain string) Vector {
	w := Defaults()
	for _, learned := range []map[string]float32{t.Weights[allDomains], t.Weights[domain]} {
		for s := range Signals {
			if v, ok := learned[s.String()]; ok {
				w[s] = v
			}
		}
	}
	return w
}

// Threshold is the score from which a file counts as confident.
func (t *Tuning) Threshold(taskType string) float64 {
	return cmp.Or(t.Thresholds[taskType], defaultThreshold)
}

// Add keeps a task, and gives it an ID.
func (m *Memory) Add(t Task) int {
	m.Last++
	t.ID = m.Last
	if m.Tasks = append(m.Tasks, t); len(m.Tasks) > MaxTasks {
		m.Tasks = m.Tasks[len(m.Tasks)-MaxTasks:]
	}
	return t.ID
}

// Find returns the task with an ID, or nil.
func (m *Memory) Find(id int) *Task {
	if at := slices.IndexFunc(m.Tasks, func(t Task) bool { return t.ID == id }); at >= 0 {
		return &m.Tasks[at]
	}
	return nil
}

// forget drops the files for which gone holds from every task, and counts the tasks that had one.
func (m *Memory) forget(gone func(path string) bool) (n int) {
	for i := range m.Tasks {
		t := &m.Tasks[i]
		before := len(t.Edited) + len(t.Predicted)
		t.Edited = slices.DeleteFunc(t.Edited, gone)
		t.Predicted = slices.DeleteFunc(t.Predicted, func(g Guess) bool { return gone(g.Path) })
		if len(t.Edited)+len(t.Predicted) < before {
			n++
		}
	}
	return n
}
