package predict

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"claudecut/launcher/predict/index"
	"claudecut/launcher/predict/index/indextest"
	"claudecut/launcher/predict/words"
	"claudecut/launcher/state"
)

func finish(t *testing.T, p *indextest.Project, prompt string, edited ...string) {
	t.Helper()
	task, evidence := Begin(prompt, predictIn(t, p.Root, prompt))
	task.Edited = edited
	_, err := StoreOf(p.Root).Keep(task, evidence)
	p.Must(err)
}

func TestATaskTeachesAndCanBeForgotten(t *testing.T) {
	p := shop(t)
	finish(t, p, "make the frobnicator quieter", "mail/queue.go")
	_, err := index.Open(p.Root, index.Options{Rebuild: true})
	p.Must(err)
	expectFirst(t, p.Root, "the frobnicator is loud", "mail/queue.go", "your")
	p.Must(filepath.Walk(state.Path("learned"), func(path string, info fs.FileInfo, err error) error {
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))

	_, err = StoreOf(p.Root).Correct(Correction{Paths: []string{"cart/cart.go"}})
	p.Must(err)
	expectFirst(t, p.Root, "the frobnicator is loud", "cart/cart.go", "your")
	if n, err := StoreOf(p.Root).Forget("cart", "cart.go"); n != 1 || err != nil {
		t.Errorf("forgot it in %d tasks: %v", n, err)
	}
	if files := predictIn(t, p.Root, "the frobnicator is loud").Files; len(files) > 0 {
		t.Errorf("still predicts %+v", files)
	}
}

// taught has n tasks whose right file is the one that the signal favoured(i) marks, against a rival that matches the text.
func taught(n int, favoured func(i int) Signal) *Memory {
	m, evidence := &Memory{}, map[int]Evidence{}
	for i := range n {
		p := &Prediction{Class: Class{"fix", "backend", 3}, Files: []File{{Path: "rival", Score: .6}, {Path: "right", Score: .06}}, paths: []string{"rival", "right"}, rows: make([]Vector, 2)}
		p.rows[0][Text], p.rows[1][Text], p.rows[1][favoured(i)] = 1, .8, 1
		task, e := Begin("task", p)
		task.Edited = []string{"right"}
		evidence[m.Add(task)] = e
		m.Learn(func(id int) Evidence { return evidence[id] })
	}
	return m
}

func TestWeightsChangeOnlyWhenTheyDoBetter(t *testing.T) {
	imports := func(int) Signal { return Imports }
	if m := taught(needForWeights-1, imports); m.Weights != nil {
		t.Errorf("too few tasks gave weights: %v", m.Weights)
	}
	m := taught(needForWeights, imports)
	if w := m.WeightsFor("data"); w[Imports] <= .2*w[Text] {
		t.Errorf("imports, which is always right, has %v against %v for text", w[Imports], w[Text])
	}
	if m.Threshold("fix") > .06 || m.Threshold("docs") != defaultThreshold {
		t.Errorf("thresholds: %v", m.Thresholds)
	}
	if m := taught(60, func(int) Signal { return Named }); m.Weights != nil {
		t.Errorf("weights that were always right changed: %v", m.Weights)
	}
}

func TestADomainGetsWeightsOfItsOwn(t *testing.T) {
	m, evidence := &Memory{}, map[int]Evidence{}
	for i := range 120 {
		// Importers are right in one domain, and wrong in the others.
		domain, right := "frontend", "importer"
		if i%3 > 0 {
			domain, right = GeneralDomain, "rival"
		}
		p := &Prediction{Class: Class{Domain: domain}, Files: []File{{Path: "rival"}}, paths: []string{"rival", "importer"}, rows: make([]Vector, 2)}
		p.rows[0][Text], p.rows[1][Text], p.rows[1][Imports] = 1, .9, 1
		task, e := Begin("task", p)
		task.Edited = []string{right}
		evidence[m.Add(task)] = e
		m.Learn(func(id int) Evidence { return evidence[id] })
	}
	if own, other := m.WeightsFor("frontend"), m.WeightsFor("data"); own[Imports] < .1*own[Text] || other != Defaults() {
		t.Errorf("weights: %v", m.Weights)
	}
}

func TestOldEvidenceFades(t *testing.T) {
	p := shop(t)
	for path, age := range map[string]time.Duration{"mail/queue.go": 100 * 24 * time.Hour, "cart/cart.go": 5 * 24 * time.Hour} {
		_, err := StoreOf(p.Root).Keep(Task{Time: time.Now().Add(-age), Prompt: "frobnicator", Edited: []string{path}}, Evidence{})
		p.Must(err)
	}
	expectFirst(t, p.Root, "frobnicator", "cart/cart.go", "")
}

func TestWhatIsKeptIsCapped(t *testing.T) {
	p := indextest.New(t)
	store := StoreOf(p.Root)
	for i := range MaxTasks + 2 {
		task, _ := Begin(fmt.Sprint(i, strings.Repeat("é", MaxPrompt)), nil)
		task.Prompt = task.Prompt[:max(1, len(task.Prompt)*(i/MaxTasks))]
		_, err := store.Keep(task, Evidence{Paths: []words.Term{1}})
		p.Must(err)
	}
	m, _ := store.Load()
	files, _ := os.ReadDir(filepath.Join(store.dir, "evidence"))
	if last := m.Tasks[len(m.Tasks)-1]; len(m.Tasks) != MaxTasks || len(files) != MaxTasks || len(last.Prompt) != MaxPrompt-1 {
		t.Errorf("%d tasks, %d files, a prompt of %d bytes", len(m.Tasks), len(files), len(last.Prompt))
	}
}

func TestFindingsAndTheirRepairs(t *testing.T) {
	p := shop(t)
	if found := Findings(p.Root); len(found) > 0 {
		t.Errorf("with nothing learned: %+v", found)
	}
	p.Git("checkout", "-q", "-b", "other")
	p.Commit("branch", "elsewhere.go", "")
	p.Git("checkout", "-q", "main")
	m := Memory{Tuning: Tuning{Weights: map[string]map[string]float32{"data": {"text": 1}}}}
	m.Add(Task{Time: time.Now().AddDate(-1, 0, 0)})
	m.Add(Task{Time: time.Now(), Edited: []string{"gone.go", "elsewhere.go"}})
	for i := range 2 * needForWeights {
		m.Add(Task{Time: time.Now(), Predicted: []Guess{{Path: "zh.py"}}, Edited: []string{[]string{"zh.py", "schema.sql"}[i/needForWeights]}})
	}
	m.Fitted = m.Last
	p.Must(StoreOf(p.Root).memory().Save(m))
	var ids []string
	for _, f := range Findings(p.Root) {
		ids = append(ids, f.ID)
		p.Must(f.Repair())
	}
	if want := []string{"learned-deleted", "learned-stale", "learned-accuracy", "learned-thin"}; !slices.Equal(ids, want) {
		t.Errorf("found %q", ids)
	}
	after, _ := StoreOf(p.Root).Load()
	if found := Findings(p.Root); len(found) > 0 || !slices.Equal(after.Tasks[0].Edited, []string{"elsewhere.go"}) {
		t.Errorf("after the repairs: %+v, %+v", found, after.Tasks[0])
	}
}

func TestFormats(t *testing.T) {
	m, err := state.Record[Memory]{Path: "testdata/format/memory-v1.json", Version: 1}.Load()
	if err != nil || m.Tasks[0].Edited[0] != "auth/session.go" || m.Tasks[0].Type != "fix" || m.WeightsFor("data")[Text] != 2.25 || m.Threshold("fix") != .12 {
		t.Errorf("memory: %+v, %v", m, err)
	}
	e, err := state.Record[Evidence]{Path: "testdata/format/evidence-v1.json", Version: 1}.Load()
	if s := e.sample(&m.Tasks[0], 1); err != nil || !slices.Equal(s.Right, []int{0}) || s.Rows[0][Text] != 1 || s.Rows[0][Imports] != -.5 {
		t.Errorf("evidence: %+v, %v", s, err)
	}
	d, err := state.Record[Digest]{Path: "testdata/format/digest-v1.json", Version: 1}.Load()
	if want := m.Digest(Digest{}); err != nil || !reflect.DeepEqual(d, want) {
		t.Errorf("digest: %+v, %v, want %+v", d, err, want)
	}
	w, err := state.Record[Watch]{Path: "testdata/format/task-v1.json", Version: 1}.Load()
	if err != nil || w.Task.Prompt != "fix the login timeout" || w.Spent != .25 {
		t.Errorf("task: %+v, %v", w, err)
	}
}
