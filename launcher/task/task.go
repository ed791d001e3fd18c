// Package task takes a task from the user's words to the arguments of a launch.
package task

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/cost"
	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	"claudecut/launcher/route"
	"claudecut/launcher/state"
)

// maxPrompt is under the 128 KiB that Linux allows one argument.
const maxPrompt = 130_000

// Request is a task for a session in the working directory.
type Request struct {
	Text string
	// Flags is those of the preset, and then the user's.
	Flags  claude.Args
	Config *config.Config
	Index  index.Options
}

// Aim is what the stages made of a task.
type Aim struct {
	Text  string
	Class predict.Class
	// Files is the leading files that the user's rules let the model read.
	Files []predict.File
	// Own is the model that the user has chosen, if any.
	Own     string
	Choice  route.Choice
	Outline string
	Budget  []cost.Warning
	// Skipped holds the failure of each stage that was passed over.
	Skipped []error
}

// Prepare runs the stages. None of them can stop the task.
func Prepare(r Request) *Aim {
	a := &Aim{Text: r.Text, Class: predict.Classify(r.Text), Choice: route.Choice{Reason: "no other was picked"}}
	root := state.ProjectRoot(".")
	a.stage("file prediction", func() error {
		project, err := predict.Open(".", r.Index)
		if err != nil {
			return err
		}
		defer project.Close()
		a.Files = Visible(project, project.Predict(r.Text, 10).Files, r.Flags)
		return nil
	})
	a.stage("routing", func() error {
		a.Own, a.Choice = Route(a.Class, len(a.confident()) > 0, r.Flags)
		return nil
	})
	a.stage("the outline", func() error {
		outline := predict.Outline(root, ".", r.Text, a.confident(), int(r.Config.OutlineTokens))
		switch first := strings.Fields(r.Text)[0]; {
		case outline == "":
		case first[0] == '/' && !strings.ContainsAny(first[1:], "/."):
			return errors.New("a slash command would take it for arguments")
		case len(predict.Attach(r.Text, outline)) > maxPrompt:
			return errors.New("the task leaves no room for it on a command line")
		}
		a.Outline = outline
		return nil
	})
	a.stage("the budget check", func() error {
		a.Budget = cost.CheckBudget(r.Config)
		return nil
	})
	return a
}

func (a *Aim) stage(name string, run func() error) {
	defer func() {
		if p := recover(); p != nil {
			a.Skipped = append(a.Skipped, fmt.Errorf("skipped %s: %v", name, p))
		}
	}()
	if err := run(); err != nil {
		a.Skipped = append(a.Skipped, fmt.Errorf("skipped %s: %w", name, err))
	}
}

func (a *Aim) confident() []string {
	return predict.Paths((&predict.Prediction{Files: a.Files}).Confident())
}

// Visible drops the files that a session with these flags may not read.
func Visible(project *predict.Project, files []predict.File, flags claude.Args) []predict.File {
	hidden := claude.Hidden(".", flags)
	return slices.DeleteFunc(files, func(f predict.File) bool { return hidden(filepath.Join(project.Root, f.Path)) })
}

// Route returns the model that the user has chosen, and what to use in its place.
func Route(class predict.Class, located bool, flags claude.Args) (own string, choice route.Choice) {
	settings := claude.ReadSettings(".", flags)
	own = cmp.Or(flags.Last("--model"), settings.Env("ANTHROPIC_MODEL"), settings.Get("model").Str)
	switch {
	case flags.Has("--model"):
		return own, route.Choice{Reason: "--model says so"}
	case flags.Has("--continue", "--resume", "--from-pr"):
		return own, route.Choice{Reason: "a change would throw away the session's cache"}
	case flags.Has("--agent") || settings.Get("agent").Str != "":
		return own, route.Choice{Reason: "your agent chooses"}
	}
	// Learning that cannot be read leaves the starting rule.
	memory, _ := predict.StoreOf(state.ProjectRoot(".")).Load()
	figures := route.Figures{Class: class, Located: located, Own: own, Past: memory.Tasks, Now: time.Now()}
	for _, model := range settings.Get("availableModels").Array() {
		figures.Allowed = append(figures.Allowed, model.Str)
	}
	return own, route.Choose(figures)
}

// Args is the arguments for Claude Code, after the user's own.
func (a *Aim) Args(g claude.Grammar) []string {
	var args []string
	if a.Choice.Model != "" {
		args = []string{"--model=" + a.Choice.Model}
	}
	switch {
	case a.Outline != "":
		return append(args, "--", predict.Attach(a.Text, a.Outline))
	case g.IsSubcommand(a.Text):
		// Even after "--", the bare word would run the subcommand.
		return append(args, "--", a.Text+" ")
	}
	return append(args, "--", a.Text)
}
