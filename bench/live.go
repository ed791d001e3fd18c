package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/standin"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Run is one live run, by Claude Code's own account of it.
type Run struct {
	Result
	Seconds float64 `json:"seconds"`
	// Right is absent for a task with nothing to expect.
	Right *bool `json:"right,omitempty"`
	// Answer is the file that holds what the model said.
	Answer string `json:"answer_file"`
}

// Live is a plan to run tasks on the user's account.
type Live struct {
	rig    Rig
	arms   []Arm
	tasks  []Task
	repeat int
	space  *workspace
}

// Live checks all that it can before anything is spent.
func (rig Rig) Live(arms []Arm, tasks []Task, repeat int, dir string) (*Live, error) {
	if slices.Contains(arms, Baseline) {
		return nil, ui.Errorf("%s is for scripted runs, since its shell keeps none of your guards", Baseline.Name).
			Hint("the nearest live arm is %s", presets.Sh).Exit(ui.ExitUsage)
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	l := &Live{rig, arms, tasks, repeat, &workspace{dir: dir}}
	if slices.ContainsFunc(tasks, func(t Task) bool { return t.files == nil }) {
		l.space, err = survey(dir)
	}
	return l, err
}

// Runs is how many sessions the plan starts.
func (l *Live) Runs() int { return len(l.arms) * len(l.tasks) * l.repeat }

// Run goes through the plan, and stops at the first failure so as to spend no
// more. The report then holds the runs that had ended.
func (l *Live) Run(ctx context.Context) (*Report, error) {
	if err := os.MkdirAll(state.Path("bench"), 0o700); err != nil {
		return nil, err
	}
	answers, err := os.MkdirTemp(state.Path("bench"), time.Now().Format("2006-01-02-1504-"))
	if err != nil {
		return nil, err
	}
	report := &Report{
		Mode: "live", Model: l.rig.Model, Effort: l.rig.Effort,
		Method: fmt.Sprintf("Means of real runs on %s at %s effort, at API prices as Claude Code counts them.\nThe answers are in %s", l.rig.Model, l.rig.Effort, answers),
	}
	n := 0
	for _, task := range l.tasks {
		runs := make([][]Run, len(l.arms))
		for i := 0; i < l.repeat*len(l.arms) && err == nil; i++ {
			// Each round starts with another arm, so that none always finds a colder cache.
			at := (i + i/len(l.arms)) % len(l.arms)
			n++
			ui.Sayf("run %d of %d: %s under %s", n, l.Runs(), task.Name, l.arms[at].Name)
			var run Run
			if run, err = l.once(ctx, task, l.arms[at], filepath.Join(answers, fileName(n, task.Name, l.arms[at].Name))); err == nil {
				runs[at] = append(runs[at], run)
			}
		}
		c := Comparison{Name: task.Name}
		for i, arm := range l.arms {
			if len(runs[i]) > 0 {
				c.Rows = append(c.Rows, Row{arm.Name, mean(runs[i]), runs[i]})
			}
		}
		if len(c.Rows) > 0 {
			report.Comparisons = append(report.Comparisons, c)
		}
	}
	// Only if nothing was saved.
	_ = os.Remove(answers)
	return report, cmp.Or(context.Cause(ctx), err)
}

func fileName(n int, task, arm string) string {
	return fmt.Sprintf("%03d-%.60s-%.60s.md", n, plain(task), plain(arm))
}

func (l *Live) once(ctx context.Context, task Task, arm Arm, answerFile string) (Run, error) {
	run := Run{Answer: answerFile}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return run, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// With a config and a state of its own, a run is the preset alone, and adds
	// nothing to the user's notes or to what was learned.
	dir, empty := filepath.Join(scratch, "project"), filepath.Join(scratch, "config.yaml")
	env := append(os.Environ(), "XDG_STATE_HOME="+scratch, "CLAUDE_CODE_TMPDIR="+scratch, "CLAUDECUT_CONFIG="+empty)
	if err := cmp.Or(os.Mkdir(dir, 0o700), state.Write(empty, nil), l.space.lay(task, dir)); err != nil {
		return run, err
	}
	// Edits are for the copy. Whatever else would ask is denied, as always in -p.
	args := append(l.space.fence(arm.Preset, dir), "--no-session-persistence", "--permission-mode=acceptEdits",
		// The variable beats --effort, and the user's shell or settings may hold it.
		fmt.Sprintf(`--settings={"env":{"CLAUDE_CODE_EFFORT_LEVEL":%q}}`, l.rig.Effort))
	began := time.Now()
	chat, err := startChat(l.rig.command(ctx, arm, dir, env, args...))
	if err != nil {
		return run, err
	}
	var saved strings.Builder
	for _, prompt := range append([]string{task.Prompt}, task.Then...) {
		var result gjson.Result
		if result, err = chat.say(prompt, run.see); err != nil {
			break
		}
		run.count(result)
		run.Right = task.right(result.Get("result").Str)
		fmt.Fprintf(&saved, "## Prompt\n\n%s\n\n## Answer\n\n%s\n\n", prompt, result.Get("result").Str)
	}
	run.Seconds = time.Since(began).Seconds()
	if err = chat.end(err); err != nil {
		err = ui.Errorf("%s under %s: %w", task.Name, arm.Name, err).Hint("check that this answers: claudecut -p --model %s hello", l.rig.Model)
	}
	if saved.Len() > 0 {
		err = cmp.Or(err, state.Write(answerFile, []byte(saved.String())))
	}
	return run, err
}

// see notes the size of each request, and each time that history was replaced.
func (r *Run) see(event gjson.Result) {
	switch usage := event.Get("message.usage"); {
	case event.Get("parent_tool_use_id").Str != "":
	case usage.Exists():
		size := int(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int())
		r.First, r.Peak = cmp.Or(r.First, size), max(r.Peak, size)
	case event.Get("subtype").Str == "compact_boundary":
		r.Prunes++
	case r.Prunes > 0 && strings.HasPrefix(event.Get("message.content.0.text").Str+event.Get("message.content").Str, standin.SummaryOpening):
		r.Prunes, r.Summaries = r.Prunes-1, r.Summaries+1
	}
}

// count takes in a turn's result, whose cost and tokens are those of the session so far.
func (r *Run) count(result gjson.Result) {
	total := func(key string) (sum int) {
		for _, model := range result.Get("modelUsage").Map() {
			sum += int(model.Get(key).Int())
		}
		return sum
	}
	r.Dollars, r.Requests = result.Get("total_cost_usd").Float(), r.Requests+int(result.Get("num_turns").Int())
	r.Input, r.Output = total("inputTokens"), total("outputTokens")
	r.CacheRead, r.CacheWrite = total("cacheReadInputTokens"), total("cacheCreationInputTokens")
}

func mean(runs []Run) (m Result) {
	for _, run := range runs {
		m.add(run.Result)
	}
	m.Dollars /= float64(len(runs))
	for _, n := range []*int{&m.Requests, &m.Input, &m.Output, &m.CacheRead, &m.CacheWrite, &m.Prunes, &m.Summaries} {
		*n = (*n + len(runs)/2) / len(runs)
	}
	return m
}
