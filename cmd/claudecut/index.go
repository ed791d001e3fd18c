package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"

	"claudecut/launcher/config"
	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

func init() {
	verbs["index"] = verb{groupAim, "Show and correct what is known of this project.", &indexCmd{}}
}

type indexCmd struct {
	Show    indexShowCmd    `cmd:"" default:"withargs" help:"Show conventions, weights, patterns, accuracy and tokens (the default)."`
	Rebuild indexRebuildCmd `cmd:"" help:"Read every file again. What was learned is kept."`
	Correct indexCorrectCmd `cmd:"" help:"Mark a past task's prediction or model right or wrong."`
	Forget  indexForgetCmd  `cmd:"" help:"Drop files from what was learned."`
	Update  indexUpdateCmd  `cmd:"" hidden:""`
}

type indexShowCmd struct {
	Tasks config.Count `default:"5" placeholder:"N" help:"How many of the latest tasks to list (default: 5)."`
	JSON  bool         `help:"Print JSON."`
}

func (c *indexShowCmd) Run() error {
	project, err := predict.Open(".", indexOptions())
	if err != nil {
		return err
	}
	s, err := project.Stats(int(c.Tasks))
	if err != nil {
		return err
	}
	if c.JSON {
		return ui.JSON(os.Stdout, s)
	}
	fmt.Print(s.Overview(), s.Learned(), s.Results())
	return nil
}

type indexRebuildCmd struct{}

func (indexRebuildCmd) Run() error {
	var unsaved error
	o := indexOptions()
	o.Rebuild, o.Warn = true, func(err error) { unsaved = err }
	x, err := index.Open(state.ProjectRoot("."), o)
	if err != nil {
		return err
	} else if unsaved == nil {
		ui.Sayf("indexed %s files and %s commits", ui.Count(x.Texts), ui.Count(x.History.Len()))
	}
	return unsaved
}

// indexUpdateCmd is what the plugin starts in the background, for hints.
type indexUpdateCmd struct{}

func (indexUpdateCmd) Run() error {
	_, err := index.Open(state.ProjectRoot("."), index.Options{})
	return err
}

type indexCorrectCmd struct {
	Words []string `arg:"" optional:"" name:"task-and-files" help:"A task's number, if not the latest, and the files that it really needed."`
	Files string   `placeholder:"right|wrong" help:"Whether the predicted files were right."`
	Model string   `placeholder:"right|wrong" help:"Whether the model was enough."`
}

func (c *indexCorrectCmd) Run() (err error) {
	root, paths := state.ProjectRoot("."), c.Words
	correction := predict.Correction{Files: predict.Verdict(c.Files), Model: predict.Verdict(c.Model)}
	if len(paths) > 0 {
		if id, err := strconv.Atoi(paths[0]); err == nil {
			correction.Task, paths = id, paths[1:]
		}
	}
	if slices.Equal(paths, []string{"right"}) || slices.Equal(paths, []string{"wrong"}) {
		return ui.Errorf("what was %s?", paths[0]).Hint("write --files=%s or --model=%[1]s", paths[0]).Exit(ui.ExitUsage)
	}
	if correction.Paths, err = predict.Existing(root, ".", paths); err != nil {
		return err
	}
	t, err := predict.StoreOf(root).Correct(correction)
	if err == nil {
		ui.Sayf("corrected task %d: %s", t.ID, ui.Clip(ui.Text(t.Prompt), 60))
	}
	return err
}

type indexForgetCmd struct {
	Files []string `arg:"" optional:"" name:"file" help:"A file or a folder. It need not exist any more."`
	All   bool     `help:"Forget all that was learned here, the prompts included."`
}

func (c *indexForgetCmd) Run() error {
	root := state.ProjectRoot(".")
	store := predict.StoreOf(root)
	if c.All == (len(c.Files) > 0) {
		return ui.Errorf("forget takes either files or --all").Hint("see: claudecut index forget --help").Exit(ui.ExitUsage)
	} else if c.All {
		err := store.Erase()
		if err == nil {
			ui.Sayf("forgot all that was learned in %s", root)
		}
		return err
	}
	for _, file := range c.Files {
		n, err := store.Forget(".", file)
		if err != nil {
			return err
		}
		if n == 0 {
			ui.Sayf("nothing was learned about %s", ui.Text(file))
		} else {
			ui.Sayf("forgot %s (tasks: %d)", ui.Text(file), n)
		}
	}
	return nil
}
