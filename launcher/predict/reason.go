package predict

import (
	"cmp"
	"slices"
	"strings"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/words"
	"claudecut/launcher/ui"
)

// hit is a word of the task as a file has it.
type hit struct {
	word   string
	counts index.Counts
}

// hits lists the task's words in each of the files, the rarest first.
func (q *query) hits(files []int) [][]hit {
	place, found := make([]int32, len(q.x.Files)), make([][]hit, len(files))
	for i, file := range files {
		place[file] = int32(i) + 1
	}
	for _, m := range slices.SortedStableFunc(slices.Values(q.mentions), func(a, b mention) int { return a.files - b.files }) {
		for file, c := range q.x.With(m.Term) {
			if i := place[file] - 1; i >= 0 && (m.Role != words.Pair && !m.idle || c.Path() > 0) {
				found[i] = append(found[i], hit{m.Text, c})
			}
		}
	}
	return found
}

// reason names the one or two things that did most for a file.
func reason(hits []hit, parts map[string]float32) string {
	weight := map[string]float32{}
	var reasons []string
	for s := range Signals {
		if text := signals[s].reason; text != "" && parts[s.String()] > 0 {
			if weight[text] == 0 {
				reasons = append(reasons, text)
			}
			weight[text] += parts[s.String()]
		}
	}
	// What the user has said or done outright comes first.
	weight[signals[Named].reason] *= 10
	weight[signals[Uncommitted].reason] *= 3
	slices.SortStableFunc(reasons, func(a, b string) int { return cmp.Compare(weight[b], weight[a]) })
	var out []string
	for i, text := range reasons {
		if i == 2 || i > 0 && weight[text] < .4 {
			break
		}
		if text == signals[Text].reason {
			text = matches(hits)
		}
		out = append(out, text)
	}
	return strings.Join(out, "; ")
}

func matches(hits []hit) string {
	var places [3][]string
	for _, hit := range hits {
		place := 2
		if hit.counts.Path() > 0 {
			place = 0
		} else if hit.counts.Symbol() > 0 {
			place = 1
		}
		places[place] = append(places[place], ui.Clip(hit.word, 24))
	}
	var out []string
	for i, label := range []string{"path has ", "declares ", "mentions "} {
		if found := places[i]; len(found) > 0 && len(out) < 2 {
			out = append(out, label+strings.Join(found[:min(len(found), 3-len(out))], ", "))
		}
	}
	return cmp.Or(strings.Join(out, "; "), "like the task's words")
}
