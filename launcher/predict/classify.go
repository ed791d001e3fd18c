package predict

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"claudecut/launcher/predict/words"
)

// Class is what kind of task a text asks for.
type Class struct {
	Type   string `json:"type"`
	Domain string `json:"domain"`
	// Complexity runs from 1, a typo, to 5, a redesign.
	Complexity int `json:"complexity"`
}

func (c Class) String() string {
	return fmt.Sprintf("%s, %s, complexity %d of 5", c.Type, c.Domain, c.Complexity)
}

// The type and the domain of a task whose words point to none.
const (
	OtherType     = "other"
	GeneralDomain = "general"
)

// cue is a label and the words that point to it. A strong word counts double.
type cue struct{ label, strong, weak string }

var typeCues = [...]cue{
	{"docs", "docs doc documentation document readme typo spelling grammar docstring changelog wording", "comment guide tutorial clarify mention"},
	{"test", "coverage flaky", "test spec assertion fixture mock"},
	{"chore", "ci bump lint linter dependency deps chore gofmt prettier", "upgrade workflow pipeline release pin build"},
	{"refactor", "refactor rename restructure deduplicate simplify cleanup", "extract move split inline unused remove replace migrate rewrite"},
	{"performance", "perf performance optimize optimise faster slow latency", "speed allocation benchmark memory"},
	{"fix", "bug crash broken regression panic debug segfault deadlock", "fix fail error wrong incorrect prevent leak race avoid repair"},
	{"feature", "feat feature implement introduce", "add support allow create new enable expose"},
	{"question", "explain summarize summarise", "review research compare investigate find list show describe"},
}

var domainCues = [...]cue{
	{"security", "auth authentication authorization login password oauth jwt xss csrf vulnerability security encrypt crypto", "token permission secret certificate tls session"},
	{"data", "sql database schema postgres sqlite mysql orm", "query table migration csv column cache storage"},
	{"frontend", "css html react jsx ui button modal stylesheet frontend", "component page layout render form style theme"},
	{"backend", "api endpoint middleware grpc graphql backend", "server request response http route handler client proxy"},
	{"cli", "cli subcommand stdout stderr", "command flag terminal argument"},
	{"infra", "docker dockerfile kubernetes terraform ci helm deploy", "workflow pipeline build dependency release"},
	{"writing", "readme docs documentation chapter essay citation", "paper draft notes article guide"},
}

var sizeCues = [...]cue{
	{"small", "typo spelling wording whitespace rename", "comment bump label"},
	{"fault", "", "bug crash broken regression panic segfault hang fail slow corrupt"},
	{"large", "redesign architecture rewrite overhaul migrate concurrency deadlock race distributed vulnerability",
		"across entire every all whole everywhere codebase intermittent flaky investigate design leak security algorithm protocol refactor"},
}

type vote struct {
	label  string
	weight float64
}

var votes = sync.OnceValue(func() map[words.Term][]vote {
	all := map[words.Term][]vote{}
	for _, c := range slices.Concat(typeCues[:], domainCues[:], sizeCues[:]) {
		for i, list := range []string{c.weak, c.strong} {
			for word := range strings.FieldsSeq(list) {
				term := words.Stem(word)
				if !slices.ContainsFunc(all[term], func(v vote) bool { return v.label == c.label }) {
					all[term] = append(all[term], vote{c.label, float64(i + 1)})
				}
			}
		}
	}
	return all
})

// Classify judges a task by its English words. With none that it knows, the
// task is of type other and of middling complexity.
func Classify(task string) Class {
	var splitter words.Splitter
	return classify(task, splitter.Phrase(task))
}

func classify(task string, mentions []words.Mention) Class {
	// opening holds the labels that the first few words point to.
	tally, opening := map[string]float64{}, map[string]bool{}
	count := 0
	for _, m := range mentions {
		if m.Role != words.Word && m.Role != words.Code {
			continue
		}
		for _, v := range votes()[m.Term] {
			tally[v.label] += v.weight
			// Past the verb's place, "document" names a thing that the program handles.
			opening[v.label] = opening[v.label] || count < 4 && (count == 0 || m.Text != "document" && m.Text != "documents")
			// The first word is usually the verb. What is added or fixed may be a test.
			if count == 0 && v.label != "small" && v.label != "large" {
				tally[v.label] += .5
			}
			if count > 0 && count < 4 && v.label == "test" && tally["feature"]+tally["fix"] < 2 {
				tally[v.label]++
			}
		}
		count++
	}
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(task)), " ")
	if slices.Contains([]string{"what", "what's", "why", "how", "where", "which", "who", "is", "does"}, first) {
		tally["question"] += 3
	}
	c := Class{Type: winner(typeCues[:], tally, OtherType), Domain: winner(domainCues[:], tally, GeneralDomain)}
	c.Complexity = complexity(c, task, count, tally, opening)
	return c
}

// complexity errs high, since a low one sends the task to a weaker model.
func complexity(c Class, task string, count int, tally map[string]float64, opening map[string]bool) int {
	size := 3 + min(tally["large"], 4)/2
	// A typo or a README mentioned on the way does not make the rest small.
	several := slices.ContainsFunc([]string{" and ", " then ", " also ", ", ", "; ", ". ", "\n"}, func(s string) bool { return strings.Contains(strings.TrimSpace(task), s) })
	// Nor is a spelling checker small, whether it is to be built or it crashes.
	if !several && count <= 12 && tally["fault"] == 0 {
		if opening["small"] && !opening["feature"] {
			size -= min(tally["small"], 2) / 2
		}
		if opening[c.Type] && slices.Contains([]string{"docs", "chore", "test"}, c.Type) {
			size--
		}
	}
	if count > 25 {
		size++
	}
	if count > 70 || strings.Count(task, "\n") > 4 {
		size++
	}
	return min(int(size+.5), 5)
}

// winner takes the earlier cue in a tie.
func winner(cues []cue, tally map[string]float64, none string) string {
	best, most := none, 0.0
	for _, c := range cues {
		if tally[c.label] > most {
			best, most = c.label, tally[c.label]
		}
	}
	return best
}
