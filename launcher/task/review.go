package task

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/predict"
	"claudecut/launcher/route"
	"claudecut/launcher/ui"
)

// Summary says what was decided. Verbose adds the doubtful files and the outline itself.
func (a *Aim) Summary(preset string, verbose bool) string {
	t := ui.NewTable("", "")
	t.Row("task", ui.Clip(a.Text, max(ui.Columns()-10, 40)))
	t.Row("kind", a.Class.String())
	files := ui.NewTable("", ">", "")
	for _, f := range a.Files {
		if f.Confident {
			files.Row(f.Path, fmt.Sprintf("%.2f", f.Score), f.Reason)
		} else if verbose {
			files.Row(f.Path, fmt.Sprintf("%.2f", f.Score), "left out as doubtful; "+f.Reason)
		}
	}
	label := "files"
	for line := range strings.Lines(cmp.Or(files.String(), "none is likely enough to name")) {
		if ui.IsTerminal(os.Stdout) && !verbose {
			line = ui.Clip(line, max(ui.Columns()-10, 40))
		}
		t.Row(label, line)
		label = ""
	}
	if a.Choice.Model != "" {
		t.Row("model", fmt.Sprintf("%s, in place of %s: %s", a.Choice.Model, cmp.Or(a.Own, "your default"), a.Choice.Reason))
	} else {
		t.Row("model", fmt.Sprintf("%s: %s", cmp.Or(a.Own, "your default"), a.Choice.Reason))
	}
	if a.Outline == "" {
		t.Row("outline", "none")
	} else {
		t.Row("outline", fmt.Sprintf("about %s tokens, after your words", ui.Count(predict.Tokens(predict.Attach("", a.Outline)))))
	}
	for _, w := range a.Budget {
		t.Row("budget", w.Text)
	}
	if len(a.Budget) == 0 {
		t.Row("budget", "no known limit is near")
	}
	t.Row("preset", preset)
	if verbose && a.Outline != "" {
		return t.String() + "\n" + ui.Lines(a.Outline) + "\n"
	}
	return t.String()
}

// Reply is the user's word on an Aim.
type Reply int

// The replies. After Edit, the Aim's Text is new and the rest of it is out of date.
const (
	Go Reply = iota
	Edit
	Cancel
)

// Review asks whether to go on.
func (a *Aim) Review() (Reply, error) {
	question := "go on? [Y]es, [e]dit the task, [n]o:"
	if a.Choice.Model != "" {
		question = "go on? [Y]es, [k]eep my model, [e]dit the task, [n]o:"
	}
	for {
		answer, err := ui.Ask(question)
		if err != nil {
			return Cancel, err
		}
		switch strings.ToLower(answer) {
		case "", "y", "yes", "g", "go":
			return Go, nil
		case "k", "keep":
			a.Choice = route.Choice{}
			return Go, nil
		case "e", "edit":
			if text, err := edit(a.Text); err != nil {
				ui.Sayf("the task is unchanged: %v", err)
			} else if strings.TrimSpace(text) != "" {
				a.Text = text
			}
			return Edit, nil
		case "n", "no", "c", "cancel", "q":
			return Cancel, nil
		}
		if !ui.IsTerminal(os.Stdin) {
			return Cancel, ui.Errorf("the input is no answer to the question, so nothing was done").Hint("pass --yes to skip the question")
		}
	}
}

// edit uses the user's editor, or else asks for a new line.
func edit(text string) (string, error) {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" {
		return ui.Ask("task:")
	}
	f, err := os.CreateTemp("", "claudecut-task-*.md")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.WriteString(text + "\n")
	if err = errors.Join(err, f.Close()); err != nil {
		return "", err
	}
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", f.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w", editor, err)
	}
	edited, err := config.ReadFile(f.Name())
	return strings.TrimRight(string(edited), "\r\n"), err
}
