package predict

import "math"

// Signal is one kind of evidence that a task will touch a file.
type Signal int

// The signals. Their order is that of the stored Evidence.
const (
	Text Signal = iota
	Strength
	Cover
	Name
	InPath
	Label
	Identifier
	Named
	Subjects
	Similar
	Folder
	Recency
	Affinity
	Tests
	Settings
	Ledger
	Pack
	Uncommitted
	OwnTasks
	Lately
	Pair
	Cochange
	Imports
	Signals
)

// The weights come from `claudecut bench predict --signals`, as docs/aim.md says.
// Commits cannot show what named and uncommitted are worth, so those are set to
// rank high. Imports did not help, and has a weight only if a user's tasks give it one.
var signals = [Signals]struct {
	name   string
	weight float32
	reason string
}{
	Text:        {"text", 2.5, "words"},
	Strength:    {"strength", 1.5, "words"},
	Cover:       {"cover", 1, "words"},
	Name:        {"name", .7, "words"},
	InPath:      {"path", 2, "words"},
	Label:       {"label", 1.4, "words"},
	Identifier:  {"identifier", 2.1, "words"},
	Named:       {"named", 7, "named in the task"},
	Subjects:    {"subjects", 1.3, "changed in similar commits"},
	Similar:     {"similar", 1.5, "changed in similar commits"},
	Folder:      {"folder", 1, ""},
	Recency:     {"recency", 1, "changed often of late"},
	Affinity:    {"affinity", .3, ""},
	Tests:       {"tests", 1, "a test, as the task asks"},
	Settings:    {"settings", .8, ""},
	Ledger:      {"ledger", -4, ""},
	Pack:        {"pack", .5, "usual for such a task"},
	Uncommitted: {"uncommitted", 3.5, "has uncommitted edits"},
	OwnTasks:    {"own-tasks", 2, "edited in a similar task of yours"},
	Lately:      {"last-tasks", 2.2, "edited in your last tasks"},
	Pair:        {"pair", 3, "pairs with a likely file"},
	Cochange:    {"cochange", 5, "changes with a likely file"},
	Imports:     {"imports", 0, "imports a likely file"},
}

func (s Signal) String() string { return signals[s].name }

// Vector holds a number for each signal: a file's values, or the weights.
type Vector [Signals]float32

// Defaults is the weights before any learning.
func Defaults() (w Vector) {
	for s := range Signals {
		w[s] = signals[s].weight
	}
	return w
}

func (v *Vector) dot(w *Vector) (sum float32) {
	for s := range v {
		sum += v[s] * w[s]
	}
	return sum
}

// ByName gives the weights to two decimals, under the signals' names.
func (v *Vector) ByName() map[string]float32 {
	named := map[string]float32{}
	for s := range Signals {
		named[s.String()] = float32(math.Round(float64(v[s])*100) / 100)
	}
	return named
}
