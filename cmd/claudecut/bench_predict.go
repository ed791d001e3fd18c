package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"claudecut/bench"
	"claudecut/launcher/predict"
	"claudecut/launcher/ui"
)

type benchPredictCmd struct {
	Repositories []string `arg:"" optional:"" name:"dir[@base]" help:"The repositories to score (default: this one), each with a base of its own if you like."`
	Base         string   `placeholder:"COMMIT" help:"Index this commit, and predict those after it (default: one that leaves enough)."`
	Tip          string   `default:"HEAD" placeholder:"COMMIT" help:"Take the queries from the commits up to this one (default: HEAD)."`
	Queries      count    `default:"100" placeholder:"N" help:"How many commits to predict in each (default: 100)."`
	Signals      bool     `help:"Add the figures without each signal, and the weights that fit these queries best."`
	JSON         bool     `help:"Print JSON."`
}

func (c *benchPredictCmd) Run() error {
	if len(c.Repositories) == 0 {
		c.Repositories = []string{"."}
	}
	var report struct {
		Scores  []*bench.PredictScore `json:"repositories"`
		Total   *bench.PredictScore   `json:"total"`
		Signals []bench.PredictSignal `json:"signals,omitempty"`
	}
	for _, name := range c.Repositories {
		run := bench.PredictRun{Dir: name, Base: c.Base, Tip: c.Tip, Queries: int(c.Queries)}
		if _, err := os.Stat(name); err != nil && strings.Contains(name, "@") {
			at := strings.LastIndexByte(name, '@')
			run.Dir, run.Base = name[:at], name[at+1:]
		}
		if _, err := os.Stat(run.Dir); err != nil {
			return ui.Errorf("no folder %s", run.Dir).Hint("name a git repository that has a history").Exit(ui.ExitUsage)
		}
		score, err := run.Score()
		if err != nil {
			return err
		}
		report.Scores = append(report.Scores, score)
	}
	if report.Total = bench.PredictTotal(report.Scores); c.Signals {
		report.Signals = report.Total.Signals()
	}
	if c.JSON {
		return ui.JSON(os.Stdout, report)
	}
	if len(report.Scores) > 1 {
		report.Scores = append(report.Scores, report.Total)
	}
	table := ui.NewTable("repository", "base", ">queries", "method", ">hit@5", ">recall@5", ">MRR")
	for _, s := range report.Scores {
		lead := []string{filepath.Base(s.Repository), s.Base[:min(len(s.Base), 8)], ui.Count(s.Predict.Queries)}
		for i, a := range []predict.Accuracy{s.BM25, s.Predict, s.Learning} {
			table.Row(append(append(lead, []string{"plain BM25", "claudecut", "with learning"}[i]), a.Cells()...)...)
			lead = make([]string, len(lead))
		}
	}
	fmt.Printf("%s\n%s of the %s files called confident were right.\n", table, ui.Count(report.Total.ConfidentRight), ui.Count(report.Total.Confident))
	if c.Signals {
		table = ui.NewTable("signal", ">weight", ">best fit", ">hit@5 without", ">recall@5", ">MRR")
		for _, s := range report.Signals {
			table.Row(append([]string{s.Name, fmt.Sprintf("%.2f", s.Weight), fmt.Sprintf("%.2f", s.Fitted)}, s.Without.Cells()...)...)
		}
		fmt.Print("\n", table)
	}
	return nil
}
