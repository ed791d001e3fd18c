package plugin

import (
	"cmp"
	"os/exec"
	"strings"
	"syscall"

	"claudecut/launcher/claude"
	"claudecut/launcher/guard"
	"claudecut/launcher/predict"
	"claudecut/launcher/predict/index"
	"claudecut/launcher/state"
)

func init() {
	on("SessionStart", refreshIndex)
	on("prompt.submit", aimPrompt)
	on("turn.complete", keepTask)
	on("turn.complete", refreshIndex)
}

// refreshIndex leaves the work to a process of its own, so that no prompt waits for it.
func refreshIndex(e *Event, _ *Answer) error {
	root := state.ProjectRoot(e.Root)
	if !bool(e.Config.Hints) || e.Agent != "" || root == "/" || root == state.ProjectRoot(state.Home()) {
		return nil
	}
	cmd := exec.Command(claude.Self(), "index", "update")
	cmd.Dir, cmd.SysProcAttr = root, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

func aimPrompt(e *Event, a *Answer) error {
	prompt, attached := predict.Detach(typedPrompt(e))
	if !bool(e.Config.Learn || e.Config.Hints) || strings.TrimSpace(prompt) == "" {
		return nil
	}
	root, command, midTurn := state.ProjectRoot(e.Root), e.Get("command").Exists(), e.Get("turnId").Exists()
	if name, args := splitCommand(prompt); name == "gear" {
		_, prompt, _ = guard.ParseGear(args)
		command = false
	}
	begins := !command && !midTurn && !predict.IsFollowUp(prompt) && !predict.IsComplaint(prompt)
	var p *predict.Prediction
	if begins {
		p = predictAsIndexed(root, prompt)
	}
	if p != nil && bool(e.Config.Hints) && !attached {
		if hint := p.Hint(root, e.Cwd, claude.Hidden(e.Root, nil)); len(hint.Files) > 0 {
			a.Set("hint", hint)
		}
	}
	if !e.Config.Learn {
		return nil
	}
	return predict.WatchOf(e.Session).Update(func(w *predict.Watch) error {
		if begins {
			*w = predict.Watch{Root: root}
			w.Task, w.Evidence = predict.Begin(prompt, p)
		}
		w.Task.Complaint = w.Task.Complaint || predict.IsComplaint(prompt)
		if !midTurn {
			// What a command does is no part of the task before it.
			w.Spent, w.Paused = e.Usage.Cost.USD, command
		}
		return nil
	})
}

// predictAsIndexed neither builds an index nor checks one. It is nil without one.
func predictAsIndexed(root, prompt string) *predict.Prediction {
	x, err := index.Stored(root)
	if err != nil {
		return nil
	}
	defer x.Close()
	digest, _ := predict.StoreOf(root).Digest()
	return (&predict.Project{Index: x, Digest: digest}).Predict(prompt, 10)
}

// watching returns the session's task, if there is one to record.
func watching(e *Event) (predict.Watch, bool) {
	if !e.Config.Learn {
		return predict.Watch{}, false
	}
	w, _ := predict.WatchOf(e.Session).Load()
	return w, w.Root != "" && !w.Paused
}

func learnEdits(e *Event, root string, files []string) error {
	if w, ok := watching(e); !ok || w.Root != root {
		return nil
	}
	return amend(predict.WatchOf(e.Session), func(w *predict.Watch) { w.Edit(files) })
}

func keepTask(e *Event, _ *Answer) error {
	usage := e.Get("usage")
	if _, ok := watching(e); !ok || !usage.Exists() {
		return nil
	}
	return predict.WatchOf(e.Session).Update(func(w *predict.Watch) error {
		for _, count := range []string{"input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"} {
			w.Task.Tokens += int(usage.Get(count).Int())
		}
		if e.Agent != "" {
			return nil
		}
		w.Task.USD, w.Spent = w.Task.USD+max(e.Usage.Cost.USD-w.Spent, 0), e.Usage.Cost.USD
		model := cmp.Or(usage.Get("model").Str, e.Model)
		if w.Task.Model = cmp.Or(w.Task.Model, model); model != w.Task.Model {
			w.Task.Later = model
		}
		return w.Keep()
	})
}
