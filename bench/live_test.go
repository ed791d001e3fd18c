package bench_test

import (
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"claudecut/bench"
	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func TestLiveAsksFirst(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	for _, answer := range []string{"", "n\n", "\n"} {
		s.Stdin = answer
		if r := s.Try(s.Bin, "bench", "--live"); r.Status != 1 || !strings.Contains(r.Stderr, "12 in all") || len(s.Requests()) > 0 {
			t.Errorf("answering %q: %+v, and %d requests", answer, r, len(s.Requests()))
		}
	}
}

func TestLiveWorksOnACopy(t *testing.T) {
	t.Parallel()
	var project string
	s := clitest.New(t, func(r *standin.Request) standin.Reply {
		usage := &standin.Usage{Input: 1000, Output: 100}
		steps := []standin.Reply{
			standin.Shell(r, "cat notes.txt"), standin.Shell(r, "echo changed > notes.txt"), standin.Shell(r, "echo changed > link"),
			standin.Shell(r, "echo changed > "+project+"/notes.txt"), standin.Use("Write", map[string]any{"file_path": project + "/new", "content": "x"}),
		}
		results := r.Results()
		reply := standin.Reply{}
		if len(results) < len(steps) {
			reply = steps[len(results)]
		} else {
			reply.Text = "It says " + results[0].Content.String()
		}
		reply.Usage = usage
		return reply
	})
	project = s.Project
	s.Write("notes.txt", "PELICAN")
	if err := os.Symlink(s.Path("notes.txt"), s.Path("link")); err != nil {
		t.Fatal(err)
	}
	s.Write("~/.claude/settings.json", `{"model":"haiku","permissions":{"defaultMode":"bypassPermissions","allow":["Edit","Write"]}}`)
	s.Write("~/tasks.yaml", "- {name: ../read, prompt: look, expect: pelican}\n")
	s.Config("notes: {vault: " + s.Project + "}\n")
	before := tree(t, s.Project)
	report := decode[bench.Report](t, s.Run("bench", "--live", "--yes", "--json", "--repeat=2", "--presets=stock,sh", "--tasks="+s.Path("~/tasks.yaml")))
	if diff := cmp.Diff(before, tree(t, s.Project)); diff != "" {
		t.Errorf("the user's files changed:\n%s", diff)
	}
	for _, r := range s.Requests() {
		if !strings.Contains(r.Model, "opus") {
			t.Fatalf("a request went to %s", r.Model)
		}
	}
	for _, row := range report.Comparisons[0].Rows {
		if len(row.Runs) != 2 || row.Requests != 6 || row.Input != 6000 || row.Output != 600 || math.Abs(row.Dollars-0.036) > 0.01 {
			t.Errorf("%+v", row)
		}
		for _, run := range row.Runs {
			if answer, _ := os.ReadFile(run.Answer); !*run.Right || run.Seconds <= 0 || !strings.Contains(string(answer), "It says PELICAN") {
				t.Errorf("%s: %+v saved %q", row.Arm, run, answer)
			}
		}
	}
}

func TestLiveKeepsOutOfAddedFolders(t *testing.T) {
	t.Parallel()
	other := t.TempDir()
	s := clitest.New(t, func(r *standin.Request) standin.Reply {
		return []standin.Reply{
			standin.Shell(r, "echo changed > "+other+"/shell"),
			standin.Use("Write", map[string]any{"file_path": other + "/tool", "content": "x"}),
			{Text: "done"},
		}[len(r.Results())]
	})
	s.Write("~/.claude/settings.json", `{"permissions":{"additionalDirectories":["`+other+`"]}}`)
	s.Run("bench", "--live", "-y", "--tasks=hello", "--presets=stock,bash")
	if left, _ := os.ReadDir(other); len(left) > 0 || len(s.Requests()) != 6 {
		t.Errorf("%d requests wrote %v", len(s.Requests()), left)
	}
}

func TestLiveRunsTheArmAsItIsNamed(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Env = append(s.Env, "CLAUDE_CODE_EFFORT_LEVEL=low")
	s.Write("~/.claude/settings.json", `{"env":{"CLAUDE_CODE_EFFORT_LEVEL":"low"},"permissions":{"allow":["Bash(go test:*)"]}}`)
	s.Write("tasks.yaml", "- {prompt: hi, then: [/compact, again]}\n")
	s.Run("bench", "--live", "-y", "--tasks=tasks.yaml", "--presets=bash", "--effort=high")
	for _, r := range s.Requests() {
		if tools := strings.Join(r.ToolNames(), ","); tools != "Bash" || !strings.Contains(string(r.Body), `"effort":"high"`) {
			t.Errorf("tools %s, and %s", tools, regexp.MustCompile(`"effort":"\w+"`).Find(r.Body))
		}
	}
	if len(s.Requests()) != 3 {
		t.Errorf("%d requests", len(s.Requests()))
	}
}

// The model here does as the task says, and looks the seal up in its context alone.
func TestLiveRecallIsPrunedAndChecked(t *testing.T) {
	t.Parallel()
	logs, crate := regexp.MustCompile(`logs/\w+\.log`), regexp.MustCompile(`Which seal closed crate (\d+)`)
	s := clitest.New(t, func(r *standin.Request) standin.Reply {
		text := r.Text()
		if asked := crate.FindStringSubmatch(text); asked != nil {
			return standin.Reply{Text: "I see: " + regexp.MustCompile(`Crate `+asked[1]+` .*`).FindString(text)}
		}
		if results := r.Results(); len(results) > 0 {
			text = results[len(results)-1].Content.String()
		}
		if next := logs.FindString(text); next != "" {
			return standin.Shell(r, "cat "+next)
		}
		return standin.Reply{Text: "24"}
	})
	s.NeedMods()
	rows := decode[bench.Report](t, s.Run("bench", "--live", "-y", "--json", "--tasks=recall", "--presets=flags-only,read-edit")).Comparisons[0].Rows
	if whole, pruned := rows[0], rows[1]; whole.Prunes != 0 || !*whole.Runs[0].Right || pruned.Prunes == 0 || *pruned.Runs[0].Right || whole.Requests != 26 || len(s.Refusals()) > 0 {
		t.Errorf("%+v\nrefused: %q", rows, s.Refusals())
	}
}

func TestLiveTellsASummaryFromAPrune(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Steps(4, func(step int, r *standin.Request) standin.Reply {
		reply := standin.Shell(r, "true")
		if step == 3 {
			reply.Usage = &standin.Usage{Input: 190_000}
		}
		return reply
	}))
	row := decode[bench.Report](t, s.Run("bench", "--live", "-y", "--json", "--tasks=hello", "--presets=flags-only")).Comparisons[0].Rows[0]
	if row.Summaries != 1 || row.Prunes != 0 || row.Peak != 190_000 {
		t.Errorf("%+v", row)
	}
}

func TestLiveStopsAtAFailure(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, func(r *standin.Request) standin.Reply {
		if len(r.Tools) > 6 {
			return standin.Reply{Status: 400, Text: "no quota left"}
		}
		return standin.Reply{Text: "hello"}
	})
	r := s.Try(s.Bin, "bench", "--live", "-y", "--presets=bash,stock,sh")
	if r.Status != 1 || !strings.Contains(r.Stderr, "no quota left") || strings.Contains(r.Stderr, "run 3") || !strings.Contains(r.Stdout, "\nbash ") {
		t.Errorf("%+v", r)
	}
}
