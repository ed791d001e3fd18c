package standin_test

import (
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

// Claude Code alone must never be refused, and must hit the cache as it does at the API.
func TestPlainClaudeCode(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Steps(6, func(step int, r *standin.Request) standin.Reply {
		if step == 3 {
			return standin.Reply{Thinking: "enough", Text: "so far"}
		}
		reply := standin.Shell(r, "echo '<a>' é")
		reply.Thinking, reply.Text, reply.Calls = "let me see", "looking", append(reply.Calls, reply.Calls[0])
		if step == 1 {
			reply.Pause = standin.ShortLife
		}
		return reply
	}))
	for _, args := range [][]string{{"-p", "go"}, {"-p", "--continue", "more"}} {
		if r := s.Try(s.Claude, args...); r.Status != 0 {
			t.Fatalf("%+v", r)
		}
	}
	requests := s.Requests()
	if refusals := s.Refusals(); len(refusals) > 0 || len(requests) != 7 {
		t.Fatalf("%d requests, refused: %q", len(requests), refusals)
	}
	for i, r := range requests {
		want := 0
		if i != 0 && i != 2 {
			want = requests[i-1].Usage.Context()
		}
		if r.Usage.CacheRead != want || r.Usage.Input != 0 {
			t.Errorf("request %d: %+v, want a read of %d and no plain input", i, r.Usage, want)
		}
	}
}
