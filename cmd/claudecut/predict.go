package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	"claudecut/launcher/ui"
)

func init() {
	verbs["predict"] = verb{groupAim, "Rank the files that a task will touch.", &predictCmd{}}
}

type predictCmd struct {
	Task  []string `arg:"" help:"The task, in your own words."`
	Limit count    `short:"n" default:"10" placeholder:"N" help:"How many files to list (default: 10)."`
	JSON  bool     `help:"Print JSON."`
}

func (c *predictCmd) Run() error {
	text, err := taskText(c.Task)
	if err != nil {
		return err
	}
	project, err := predict.Open(".", indexOptions())
	if err != nil {
		return err
	}
	p := project.Predict(text, int(c.Limit))
	if c.JSON {
		return ui.JSON(os.Stdout, p)
	}
	if len(p.Files) == 0 {
		ui.Sayf("none of the %s files in %s matches; try a name from the code", ui.Count(project.Texts), project.Root)
		return nil
	}
	table := ui.NewTable(">score", "file", "why")
	room := math.MaxInt
	for _, f := range p.Files {
		if ui.IsTerminal(os.Stdout) {
			room = min(room, max(ui.Columns()-ui.Width(f.Path)-10, 30))
		}
	}
	for _, f := range p.Files {
		table.Row(fmt.Sprintf("%.3f", f.Score), f.Path, ui.Clip(f.Reason, room))
	}
	fmt.Print(table)
	return nil
}

func taskText(words []string) (string, error) {
	text := strings.Join(words, " ")
	if strings.TrimSpace(text) == "" {
		return "", ui.Errorf("the task is empty").Hint(`say it in quotes, such as "fix the login timeout"`).Exit(ui.ExitUsage)
	}
	return text, nil
}

// indexOptions shows the progress of a build: as a count on a terminal, and elsewhere as one line.
func indexOptions() index.Options {
	var shown time.Time
	terminal := ui.IsTerminal(os.Stderr)
	return index.Options{
		Warn: func(err error) { ui.Report(err) },
		Progress: func(done, all int) {
			switch {
			case all == 0:
			case !terminal && done == 0:
				ui.Sayf("indexing %s files", ui.Count(all))
			case terminal && done == all:
				fmt.Fprint(os.Stderr, "\r\x1b[K")
			case terminal && time.Since(shown) > 100*time.Millisecond:
				fmt.Fprintf(os.Stderr, "\rclaudecut: indexing %s of %s files", ui.Count(done), ui.Count(all))
				shown = time.Now()
			}
		},
	}
}
