package mcpserver

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/config"
	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
	"claudecut/launcher/task"
	"claudecut/launcher/ui"
)

// The most that one call returns.
const (
	maxFiles  = 50
	maxTokens = 8000
)

var errNoTask = errors.New(`say what the task is in "task"`)

type taskInput struct {
	Task string `json:"task"`
}

func classify(in taskInput) (string, error) {
	if strings.TrimSpace(in.Task) == "" {
		return "", errNoTask
	}
	return predict.Classify(in.Task).String(), nil
}

// aim predicts a task's files, less those that the user's rules deny, for use.
func aim(text string, use func(*predict.Project, *predict.Prediction) string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errNoTask
	}
	project, err := predict.Open(".", index.Options{})
	if err != nil {
		return "", err
	}
	defer project.Close()
	p := project.Predict(text, 2*maxFiles)
	p.Files = task.Visible(project, p.Files, nil)
	return use(project, p), nil
}

func predictFiles(in struct {
	Task  string `json:"task"`
	Limit uint   `json:"limit,omitempty"`
}) (string, error) {
	return aim(in.Task, func(project *predict.Project, p *predict.Prediction) string {
		var out strings.Builder
		for _, f := range p.Files[:min(uint(len(p.Files)), cmp.Or(in.Limit, 5), maxFiles)] {
			fmt.Fprintf(&out, "%s %.2f %s\n", predict.Shown(project.Root, ".", f.Path), f.Score, f.Reason)
		}
		return cmp.Or(out.String(), "no file matches")
	})
}

func suggestModel(in taskInput) (string, error) {
	return aim(in.Task, func(_ *predict.Project, p *predict.Prediction) string {
		_, choice := task.Route(p.Class, len(p.Confident()) > 0, nil)
		return cmp.Or(choice.Model, "keep the user's model") + ": " + choice.Reason
	})
}

func compress(in struct {
	Task   string   `json:"task"`
	Files  []string `json:"files,omitempty"`
	Tokens uint     `json:"tokens,omitempty"`
}) (string, error) {
	cfg, _ := config.Load(".")
	root := state.ProjectRoot(".")
	outline := func(paths []string) string {
		return cmp.Or(predict.Outline(root, ".", in.Task, paths, int(min(cmp.Or(in.Tokens, uint(cfg.OutlineTokens)), maxTokens))), "no file to outline")
	}
	if len(in.Files) == 0 {
		return aim(in.Task, func(_ *predict.Project, p *predict.Prediction) string { return outline(predict.Paths(p.Confident())) })
	}
	paths, err := predict.Existing(root, ".", in.Files[:min(len(in.Files), maxFiles)])
	hidden := claude.Hidden(".", nil)
	if slices.ContainsFunc(paths, func(path string) bool { return hidden(filepath.Join(root, path)) }) {
		return "", errors.New("the user's rules deny reading one of these files")
	}
	return outline(paths), err
}

func statsOf(o index.Options) (predict.Stats, error) {
	project, err := predict.Open(".", o)
	if err != nil {
		return predict.Stats{}, err
	}
	defer project.Close()
	return project.Stats(0)
}

func stats(struct{}) (string, error) {
	s, err := statsOf(index.Options{})
	return s.Overview() + s.Results(), err
}

func scan(in struct {
	Rebuild bool `json:"rebuild,omitempty"`
}) (string, error) {
	s, err := statsOf(index.Options{Rebuild: in.Rebuild})
	return s.Overview(), err
}

func feedback(in struct {
	ID         int             `json:"id,omitempty" jsonschema:"a past task; the latest by default"`
	Task       string          `json:"task,omitempty" jsonschema:"a new task, in place of id"`
	Files      []string        `json:"files,omitempty" jsonschema:"the files that it needed"`
	Prediction predict.Verdict `json:"prediction,omitempty" jsonschema:"right or wrong"`
	Model      predict.Verdict `json:"model,omitempty" jsonschema:"right or wrong"`
}) (string, error) {
	if cfg, err := config.Load("."); err != nil || !cfg.Learn {
		return "", cmp.Or(err, errors.New("the user has turned learning off"))
	}
	root := state.ProjectRoot(".")
	paths, err := predict.Existing(root, ".", in.Files)
	if err != nil {
		return "", err
	}
	store, correction := predict.StoreOf(root), predict.Correction{Task: in.ID, Files: in.Prediction, Model: in.Model, Paths: paths}
	if err := correction.Check(); err != nil {
		return "", err
	}
	if in.Task != "" {
		var t predict.Task
		var e predict.Evidence
		if _, err = aim(in.Task, func(project *predict.Project, _ *predict.Prediction) string {
			t, e = predict.Begin(in.Task, project.Predict(in.Task, 10))
			return ""
		}); err == nil {
			correction.Task, err = store.Keep(t, e)
		}
		if err != nil {
			return "", err
		}
	}
	t, err := store.Correct(correction)
	return fmt.Sprintf("noted for task %d", t.ID), err
}

func checkIndex(struct{}) (string, error) {
	root, out := state.ProjectRoot("."), "there is no index yet; scan builds it"
	if x, err := index.Stored(root); err == nil {
		defer x.Close()
		if out = "the index of " + ui.Count(x.Texts) + " files is current"; !x.Fresh() {
			out = "the index of " + ui.Count(x.Texts) + " files is behind; any other tool updates it"
		}
	}
	for _, f := range predict.Findings(root) {
		// The example names a file, which the user's rules may deny.
		text, _, _ := strings.Cut(f.Text, ", such as ")
		out += "\n" + text + "; claudecut checkup repairs this"
	}
	return out, nil
}
