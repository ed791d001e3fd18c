package handoff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/handoff"
	"claudecut/launcher/plugin"
)

const written = "# Handoff\n## Goal\nMend the login.\n## State\nUse DB_PASSWORD=hunter22.\n## Next step\nAdd a test."

// start makes a session whose model takes the steps, and answers /wrap with a handoff.
func start(t *testing.T, steps standin.Model) *clitest.Session {
	t.Helper()
	t.Parallel()
	s := clitest.New(t, func(r *standin.Request) standin.Reply {
		if text := r.Text(); len(r.Tools) > 0 && strings.Contains(text, handoff.Format) && !strings.Contains(text, written) {
			return standin.Reply{Text: written}
		}
		return steps(r)
	})
	s.NeedMods()
	return s
}

// seen sends a prompt, and returns what the model then sees.
func seen(s *clitest.Session, term *clitest.Terminal, prompt string) (text string) {
	term.Send(prompt)
	term.Until("a request", func() bool {
		for _, r := range s.Requests() {
			if len(r.Tools) > 0 && strings.Contains(r.Text(), prompt) {
				text = r.Text()
			}
		}
		return text != ""
	})
	return text
}

func has(t *testing.T, what, text, part string, want bool) {
	t.Helper()
	if strings.Contains(text, part) != want {
		t.Errorf("%s: holds %q: %v, in:\n%s", what, part, !want, text)
	}
}

func TestSkillHoldsTheFormat(t *testing.T) {
	has(t, "the skill", string(plugin.Files(plugin.Options{})["skills/wrap/SKILL.md"]), handoff.Format, true)
}

func TestWrapThenClear(t *testing.T) {
	s := start(t, standin.Commands("ls missing"))
	s.Write("login.go", "")
	s.Try("git", "init", "-q", "-b", "mend")
	term := s.Interactive("--preset=sh")
	term.Send("the first prompt")
	term.Wait("done")
	term.Send("/wrap")
	term.Wait("saved handoff")

	has(t, "a parallel session", seen(s, s.Interactive(), "in parallel"), "Mend the login", false)

	term.Send("/clear")
	term.Wait("type /clear again to start without it")
	text := seen(s, term, "carry on")
	for part, want := range map[string]bool{
		"Mend the login.": true, "Branch: `mend`": true, "`login.go`": true, "failing command: `ls missing`": true, "hunter22": false, "the first prompt": false,
	} {
		has(t, "after /clear", text, part, want)
	}
	has(t, "the repository", s.Try("git", "status", "--porcelain").Stdout, "handoff", false)
}

func TestNextSessionLoadsItOnce(t *testing.T) {
	s := start(t, standin.Script())
	s.Run("--preset=bash", "-p", "/wrap")
	s.Run("-p", "a script")
	has(t, "-p", s.Last().Text(), "Mend the login", false)

	term := s.Terminal(s.Bin)
	term.Wait("loaded the handoff")
	term.Wait("❯")
	has(t, "the next session", seen(s, term, "morning"), "Mend the login", true)
	term.Wait("done")
	term.Exit()
	has(t, "the one after", seen(s, s.Interactive(), "evening"), "Mend the login", false)
	has(t, "the list", s.Run("handoff").Stdout, "used   Mend the login.", true)
}

func TestNotes(t *testing.T) {
	s := start(t, standin.Script(standin.Use("Write", map[string]any{"file_path": "new.go", "content": "x"})))
	const mine = "# App\n\nWe ship on Fridays.\n"
	s.Config("notes:\n  vault: ~/My Notes\n")
	s.Write("~/My Notes/project/SUMMARY.md", mine)
	s.Run("--permission-mode=acceptEdits", "-p", "add a file")
	has(t, "the first request", s.Requests()[0].Text(), "We ship on Fridays.", true)
	s.Run("-p", "/wrap")
	if len(s.Requests()) != 3 {
		t.Errorf("%d requests, not 3", len(s.Requests()))
	}
	summary, _ := os.ReadFile(s.Path("~/My Notes/project/SUMMARY.md"))
	for _, part := range []string{mine, "`add a file`", "`Mend the login.` Next: `Add a test.`"} {
		has(t, "the summary", string(summary), part, true)
	}
	names, _ := filepath.Glob(s.Path("~/My Notes/project/sessions/2*.md"))
	notes := s.Try("cat", names...).Stdout
	has(t, "the notes", notes, "Files changed: `new.go`", true)
	has(t, "the notes", notes, "DB_PASSWORD=[masked]", true)
}

func TestWrapSurvives(t *testing.T) {
	for name, c := range map[string]struct{ prompt, settings string }{
		"a second line": {"/wrap\nstress the tests", "{}"},
		"a Stop hook":   {"/wrap", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"test -e once || { touch once; echo run the tests >&2; exit 2; }"}]}]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, standin.Script())
			s.Write("~/.claude/settings.json", c.settings)
			s.Run("-p", c.prompt)
			has(t, "the handoff", s.Try(s.Bin, "handoff", "show").Stdout, "Mend the login.", true)
		})
	}
}

func TestAShellEditCountsWithoutGit(t *testing.T) {
	s := start(t, standin.Commands("cat old.txt > new.txt"))
	s.Write("old.txt", "a")
	s.Run("--allowedTools=Bash", "--permission-mode=acceptEdits", "-p", "copy the file")
	s.Run("-c", "-p", "/wrap")
	has(t, "the handoff", s.Run("handoff", "show").Stdout, "Files changed: `new.txt`\n", true)
}
