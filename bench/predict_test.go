package bench

import (
	"fmt"
	"testing"

	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index/indextest"
)

func TestPredictScoresOnlyWhatCameAfterTheBase(t *testing.T) {
	p := indextest.New(t)
	p.Commit("start", "cart.go", "func Discount() {}", "mail.go", "func Send() {}", "go.sum", "", "CHANGELOG.md", "")
	p.Git("tag", "base")
	for i, c := range [][]string{
		{"fix the discount", "cart.go", "go.sum", "CHANGELOG.md"},
		{"frobnicate", "mail.go"},
		{"frobnicate more", "mail.go"},
		{"Bump x from 1 to 2", "mail.go"}, {"v1.2.0", "mail.go"}, {"chore: prepare Shop v1.2", "mail.go"},
		{"add a file", "new.go"}, {"change that file", "new.go"}, {"note it", "CHANGELOG.md"},
	} {
		for _, file := range c[1:] {
			p.Write(file, fmt.Sprint("frobnicate ", i))
		}
		p.Commit(c[0])
	}
	s, err := PredictRun{Dir: p.Root, Base: "base", Tip: "HEAD", Queries: 100}.Score()
	p.Must(err)
	for name, c := range map[string]struct {
		got  predict.Accuracy
		want string
	}{"BM25": {s.BM25, "0.333"}, "predict": {s.Predict, "0.333"}, "learning": {s.Learning, "0.667"}} {
		if got := fmt.Sprint(c.got.Queries, c.got.Cells()); got != fmt.Sprint(3, []string{c.want, c.want, c.want}) {
			t.Errorf("%s: %s", name, got)
		}
	}
}
