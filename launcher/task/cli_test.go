package task_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/predict"
)

func project(t *testing.T, model standin.Model) *clitest.Session {
	t.Parallel()
	s := clitest.New(t, model)
	s.Write("auth/session.go", "package auth\n\nfunc LoginTimeout() {}\n")
	s.Write("vault/session.go", "package vault\n\nfunc LoginTimeout() {}\n")
	s.Write("flagged/session.go", "package flagged\n\nfunc LoginTimeout() {}\n")
	s.Write("mail.go", "package mail\n")
	s.Write("README.md", "# Shop\n")
	s.Write(".claude/settings.json", `{"permissions":{"deny":["Read(vault/**)"]}}`)
	return s
}

func tasks(t *testing.T, s *clitest.Session) []predict.Task {
	t.Helper()
	var stats predict.Stats
	if err := json.Unmarshal([]byte(s.Run("index", "--json").Stdout), &stats); err != nil {
		t.Fatal(err)
	}
	return stats.Latest
}

func converse(s *clitest.Session, prompts ...string) {
	for _, prompt := range prompts {
		s.Run("-p", "--continue", prompt)
	}
}

func TestATaskReachesTheModelAsTypedWithItsOutline(t *testing.T) {
	s := project(t, standin.Script())
	s.Config("hints: on")
	const words = "fix the  \"login\" timeout\nfor $5"
	s.Run("task", "--yes", "-p", words, "--", "--disallowedTools", "Read(flagged/**)")
	text := s.Last().Text()
	if !strings.Contains(text, words+"\n\n<likely-files") || !strings.Contains(text, "auth/session.go (1-3) LoginTimeout:3") {
		t.Errorf("the model saw: %s", text)
	}
	for _, unwanted := range []string{"vault/session", "flagged/session", "Likely files"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("the model saw %q", unwanted)
		}
	}
	if s.NeedMods(); tasks(t, s)[0].Prompt != words {
		t.Errorf("recorded %+v", tasks(t, s))
	}
}

func TestEveryFileThatClaudeCodeDeniesIsLeftOut(t *testing.T) {
	files := strings.Fields("a/x.go b/c/x.go d/e/x.go f/x.go g/x.sec h/i/x.go j/x.go k/l/x.go open/x.go")
	var s *clitest.Session
	s = project(t, standin.Steps(len(files), func(step int, _ *standin.Request) standin.Reply {
		return standin.Use("Read", map[string]any{"file_path": s.Path(files[step])})
	}))
	for _, file := range files {
		s.Write(file, "walrus")
	}
	s.Write(".claude/settings.json", `{"permissions":{"deny":["Read(./a/**)","Read(c/**)","Read(e)","Read(/f/**)","Read(*.sec)","Read(h/)"],"ask":["Read(j/*)"]}}`)
	s.Write("~/.claude/settings.json", `{"permissions":{"defaultMode":"default","deny":["Read(/`+s.Path("k")+`/**)"]}}`)
	s.Run("--full", "-p", "go")
	shown, denied := s.Run("task", "--show", "--verbose", "walrus").Stdout, 0
	for i, result := range s.Last().Results() {
		if result.IsError {
			if denied++; strings.Contains(shown, files[i]) {
				t.Errorf("%s is denied, yet in: %s", files[i], shown)
			}
		}
	}
	if denied < 6 || !strings.Contains(shown, "open/x.go") {
		t.Errorf("%d files were denied; the plan: %s", denied, shown)
	}
}

func TestTheModelOfATask(t *testing.T) {
	s := project(t, standin.Script())
	expect := func(want string, args ...string) {
		t.Helper()
		if s.Run(append([]string{"task", "-y", "-p"}, args...)...); !strings.Contains(s.Last().Model, want) {
			t.Errorf("%q ran on %s, want %s", args, s.Last().Model, want)
		}
	}
	expect("opus", "--model=opus", "update")
	expect("opus", "--model=opus", "--full", "fix a typo in the README")
	expect("haiku", "fix a typo in the README")
	s.NeedMods()
	s.Run("index", "correct", "--model=wrong")
	expect("sonnet", "fix a typo in the README")
}

func TestASessionRecordsWhatItReallyEdited(t *testing.T) {
	var s *clitest.Session
	s = project(t, standin.Steps(5, func(step int, r *standin.Request) standin.Reply {
		return []standin.Reply{
			standin.Shell(r, "cat README.md"),
			{Text: "Shall I?"},
			standin.Use("Write", map[string]any{"file_path": s.Path("new.go"), "content": "package new\n"}),
			standin.Use("Edit", map[string]any{"file_path": s.Path("README.md"), "old_string": "not there", "new_string": "x"}),
			standin.Shell(r, "cd auth && echo // >> session.go"),
		}[step]
	}))
	s.NeedMods()
	const secret = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"
	s.Run("-p", "quieten the frobnicator, with "+secret)
	s.Run("-p", "--continue", "yes", "--allowedTools", "Write,Edit,Bash")
	if _, err := os.Stat(s.Path("~/.cache/claudecut/index")); err == nil {
		t.Error("a plain session built an index")
	}
	got := tasks(t, s)
	if len(got) != 1 || !slices.Equal(got[0].Edited, []string{"new.go", "auth/session.go"}) || got[0].Tokens == 0 || got[0].USD == 0 || got[0].Model != s.Last().Model {
		t.Fatalf("recorded %+v", got)
	}
	if out := s.Run("predict", "frobnicator").Stdout; !strings.Contains(out, "new.go") {
		t.Errorf("predicted: %s", out)
	}
	converse(s, "that didn't work", "raise the login timeout")
	if got = tasks(t, s); len(got) != 2 || !got[1].Complaint || len(got[0].Predicted) == 0 || got[0].Tokens >= got[1].Tokens {
		t.Errorf("recorded %+v", got)
	}
	if path := holding(s, secret); path != "" {
		t.Errorf("%s holds the secret", path)
	}
}

// holding names a file of claudecut's state that holds text.
func holding(s *clitest.Session, text string) (found string) {
	_ = filepath.WalkDir(s.Path("~/.local/state/claudecut"), func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			found = path
		}
		return nil
	})
	return found
}

func TestLearnOffRecordsNothing(t *testing.T) {
	s := project(t, standin.Script())
	s.Config("learn: off")
	s.Run("-p", "quieten the frobnicator")
	if path := holding(s, "frobnicator"); path != "" || len(tasks(t, s)) > 0 {
		t.Errorf("%q holds the prompt; tasks: %+v", path, tasks(t, s))
	}
}

func TestHints(t *testing.T) {
	s := project(t, standin.Script())
	s.NeedMods()
	s.Run("index", "rebuild")
	if s.Run("-p", "fix the login timeout"); strings.Contains(s.Last().Text(), "Likely files") {
		t.Error("hints are on by default")
	}
	s.Config("hints: on")
	for _, preset := range []string{"read-edit", "sh"} {
		s.Run("--preset", preset, "-p", "fix the login timeout", "--disallowedTools", "Read(flagged/**)")
		if text := s.Last().Text(); !strings.Contains(text, "Task: fix, security, complexity 3 of 5. Likely files (a guess): auth/session.go") ||
			strings.Contains(text, "vault/session") || strings.Contains(text, "flagged/session") {
			t.Errorf("under %s the model saw: %s", preset, text)
		}
	}
	if converse(s, "yes"); strings.Count(s.Last().Text(), "Likely files") != 1 {
		t.Errorf("after a follow-up the model saw: %s", s.Last().Text())
	}
}

func TestHintsBuildTheirIndexInTheBackground(t *testing.T) {
	s := project(t, standin.Script())
	s.NeedMods()
	s.Config("hints: on")
	s.Run("-p", "hello")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if built, _ := filepath.Glob(s.Path("~/.cache/claudecut/index/*/files")); len(built) > 0 {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("no index was built")
		}
	}
}

func TestAPresetCanListTheServer(t *testing.T) {
	s := project(t, standin.Script(standin.Use("mcp__claudecut__predict", map[string]any{"task": "fix the login timeout"})))
	s.Write("~/.config/claudecut/presets/aim.yaml", "mcp_servers: [claudecut]\n")
	s.Run("--preset", "aim", "-p", "go", "--allowedTools", "mcp__claudecut")
	if text := s.Last().Text(); !strings.Contains(text, "auth/session.go 0.") || strings.Contains(text, "vault/session") {
		t.Errorf("the model saw: %s", text)
	}
}
