package prune_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/plugin"
)

const stateDir = "~/.local/state/claudecut/"

// session is the real CLI with a model that takes its steps from a queue, and
// thinks before each.
type session struct {
	*clitest.Session
	t     *testing.T
	mu    sync.Mutex
	steps []standin.Model
}

func start(t *testing.T) *session {
	t.Helper()
	t.Parallel()
	s := &session{t: t}
	s.Session = clitest.New(t, s.reply)
	s.NeedMods()
	s.settings("")
	t.Cleanup(func() {
		if refusals := s.Refusals(); len(refusals) > 0 {
			t.Errorf("the API refused: %q", refusals)
		}
	})
	return s
}

// settings writes the user's settings, with more members if any are given.
func (s *session) settings(more string) {
	s.Write("~/.claude/settings.json", `{`+more+`"permissions":{"defaultMode":"acceptEdits","allow":["Bash","Skill"]}}`)
}

func (s *session) reply(r *standin.Request) standin.Reply {
	s.mu.Lock()
	step := standin.Model(func(*standin.Request) standin.Reply { return standin.Reply{Text: "all done"} })
	switch {
	case r.IsSummary():
		step = standin.Script()
	case len(s.steps) > 0 && len(r.Tools) > 0:
		step, s.steps = s.steps[0], s.steps[1:]
	}
	s.mu.Unlock()
	reply := step(r)
	reply.Thinking = "Let me think."
	return reply
}

func (s *session) then(step standin.Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step)
}

func (s *session) use(tool string, input map[string]any) {
	s.then(func(*standin.Request) standin.Reply { return standin.Use(tool, input) })
}

func (s *session) shell(command string) {
	s.then(func(r *standin.Request) standin.Reply {
		reply := standin.Shell(r, command)
		reply.Text = "Running " + command
		return reply
	})
}

// work queues n commands that print about size bytes each, which start with "step-i:".
func (s *session) work(n, size int) {
	for i := range n {
		s.shell(fmt.Sprintf("yes step-%d: | head -c %d", i, size))
	}
}

// expire makes every later request find the cache expired.
func (s *session) expire() { s.Env = append(s.Env, "CLAUDECUT_CACHE_TTL=1ns") }

// install leaves the plugin where setup does, for Claude Code to load with no launcher.
func (s *session) install(binary string) {
	for name, data := range plugin.Files(plugin.Options{Binary: binary}) {
		s.Write("~/.claude/skills/claudecut/"+name, string(data))
	}
}

// claude runs Claude Code with no launcher.
func (s *session) claude(args ...string) {
	s.t.Helper()
	if r := s.Try(s.Claude, args...); r.Status != 0 {
		s.t.Fatalf("claude %q: %+v", args, r)
	}
}

var noteForm = regexp.MustCompile(`\[pruned (\d+ K?B)(, failed)?\] (/[^\n"]*)`)

// copies lists the paths in a request's notes.
func copies(r *standin.Request) (paths []string) {
	for _, result := range r.Results() {
		if m := noteForm.FindStringSubmatch(result.Content.String()); m != nil {
			paths = append(paths, m[3])
		}
	}
	return paths
}

func (s *session) reasons() string {
	log, _ := os.ReadFile(s.Path(stateDir + "decisions.jsonl"))
	var all []string
	for _, m := range regexp.MustCompile(`"kind":"prune","reason":"(\w+)"`).FindAllSubmatch(log, -1) {
		all = append(all, string(m[1]))
	}
	return strings.Join(all, " ")
}

func (s *session) wantReasons(want string) {
	s.t.Helper()
	if got := s.reasons(); !regexp.MustCompile("^" + want + "$").MatchString(got) {
		s.t.Fatalf("pruned for the reasons %q, want %q", got, want)
	}
}

// needWholeResults ends the test on a release that cannot keep a result whole
// through a prune, where none must have been made.
func (s *session) needWholeResults() {
	s.t.Helper()
	if slices.Compare(s.Version(), []int{2, 1, 358}) < 0 {
		s.wantReasons("")
		s.t.Skip("this CLI cannot prune such a session")
	}
}

func (s *session) summaries() (n int) {
	for _, r := range s.Requests() {
		if r.IsSummary() {
			n++
		}
	}
	return n
}

// sees checks that the last request holds each text.
func (s *session) sees(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.Last().Text(), text) {
			s.t.Errorf("the model does not see %q", text)
		}
	}
}

func (s *session) lastResult() standin.Block {
	results := s.Last().Results()
	return results[len(results)-1]
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
