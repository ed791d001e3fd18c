package route

import (
	"slices"
	"testing"
	"time"

	"claudecut/launcher/predict"
)

func TestChoose(t *testing.T) {
	now := time.Now()
	class := func(taskType string, complexity int) predict.Class {
		return predict.Class{Type: taskType, Complexity: complexity}
	}
	past := func(n int, c predict.Class, model string, change func(*predict.Task)) []predict.Task {
		task := predict.Task{Class: c, Model: model, Time: now, Edited: []string{"a"}}
		change(&task)
		return slices.Repeat([]predict.Task{task}, n)
	}
	typo, tests, fix := class("docs", 1), class("test", 2), class("fix", 3)
	silent := func(*predict.Task) {}
	wrong := func(t *predict.Task) { t.ModelVerdict = predict.Wrong }
	for name, c := range map[string]struct {
		Figures
		want string
	}{
		"a typo":                      {Figures{Class: typo}, "haiku"},
		"tests for known files":       {Figures{Class: tests, Located: true, Own: "claude-opus-5-6[1m]"}, "sonnet"},
		"tests for unknown files":     {Figures{Class: tests}, ""},
		"an ordinary fix":             {Figures{Class: fix, Located: true, Own: "fable"}, ""},
		"a task of no known type":     {Figures{Class: class(predict.OtherType, 1), Located: true}, ""},
		"never dearer than their own": {Figures{Class: tests, Located: true, Own: "haiku"}, ""},
		"nor as dear":                 {Figures{Class: tests, Located: true, Own: "sonnet"}, ""},
		"a model that is not known":   {Figures{Class: typo, Own: "gateway-large"}, ""},
		"only allowed models":         {Figures{Class: typo, Allowed: []string{"sonnet", "opus"}}, "sonnet"},
		"one wrong verdict":           {Figures{Class: typo, Past: past(1, typo, "claude-haiku-5-5", wrong)}, "sonnet"},
		"a complaint":                 {Figures{Class: typo, Past: past(1, typo, "haiku", func(t *predict.Task) { t.Complaint = true })}, "sonnet"},
		"a switch to a dearer model":  {Figures{Class: typo, Past: past(1, typo, "haiku", func(t *predict.Task) { t.Later = "opus" })}, "sonnet"},
		"a verdict that has faded":    {Figures{Class: typo, Past: past(1, typo, "haiku", func(t *predict.Task) { wrong(t); t.Time = now.AddDate(-1, 0, 0) })}, "haiku"},
		"a verdict on another type":   {Figures{Class: typo, Past: past(1, class("fix", 1), "haiku", wrong)}, "haiku"},
		"a few quiet successes":       {Figures{Class: fix, Located: true, Past: past(3, fix, "sonnet", silent)}, ""},
		"many quiet successes":        {Figures{Class: fix, Located: true, Past: past(10, fix, "sonnet", silent)}, "sonnet"},
		"successes on easier tasks":   {Figures{Class: class("fix", 4), Located: true, Past: past(30, fix, "sonnet", silent)}, ""},
	} {
		if c.Now = now; Choose(c.Figures).Model != c.want {
			t.Errorf("%s: got %+v, want %q", name, Choose(c.Figures), c.want)
		}
	}
}
