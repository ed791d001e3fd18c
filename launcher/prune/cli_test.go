package prune_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func TestPrunesInTheMiddleOfATurn(t *testing.T) {
	for _, preset := range []string{"read-edit", "sh", "tuned"} {
		t.Run(preset, func(t *testing.T) {
			s := start(t)
			s.shell("yes broken | head -c 5000; exit 3")
			s.work(18, 12_000)
			s.shell(`echo "override=$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE window=$CLAUDE_CODE_AUTO_COMPACT_WINDOW."`)
			s.Env = append(s.Env, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=90")
			s.Run("--preset", preset, "-p", "mind the gap")

			s.wantReasons("repays( repays)?")
			s.sees("mind the gap", "Running yes step-0: |", "override=90 window=.")
			results := s.Last().Results()
			if len(results) != 20 || s.summaries() > 0 {
				t.Fatalf("%d results and %d summaries", len(results), s.summaries())
			}
			m := noteForm.FindStringSubmatch(results[0].Content.String())
			if m == nil || m[1] != "5 KB" || m[2] == "" || !results[0].IsError || strings.Count(read(t, m[3]), "broken") != 714 {
				t.Fatalf("the failed command left %q", results[0].Content)
			}
			if info, _ := os.Stat(m[3]); info.Mode().Perm() != 0o600 {
				t.Errorf("the copy has mode %v", info.Mode())
			}
			for _, r := range s.Requests() {
				// The result that is new, and the five that fit in 16,000 tokens.
				if len(copies(r)) > max(len(r.Results())-6, 0) {
					t.Fatalf("%d of %d results were pruned", len(copies(r)), len(r.Results()))
				}
			}
		})
	}
}

func TestEachPruneKeepsTheLastTenRequests(t *testing.T) {
	s := start(t)
	s.expire()
	s.work(20, 5000)
	s.Run("-p", "go")
	s.wantReasons("expired expired expired")
	for _, r := range s.Requests() {
		if notes, results := len(copies(r)), len(r.Results()); notes > max(results-10, 0) {
			t.Fatalf("%d of %d results were pruned", notes, results)
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for name, args := range map[string][]string{"stock": {"--full"}, "off": nil} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			if name == "off" {
				s.Config("prune: off\n")
			}
			s.expire()
			s.work(13, 9000)
			s.Run(append(args, "-p", "go")...)
			if len(copies(s.Last())) > 0 || s.Exists(stateDir+"out") {
				t.Error("something was pruned")
			}
		})
	}
}

func TestResumeAndFork(t *testing.T) {
	s := start(t)
	s.Env = append(s.Env, "CLAUDECUT_PRUNE=off")
	s.work(24, 25_000)
	s.Run("-p", "first")
	whole := s.Last().Usage.Context()

	s.Env = append(s.Env, "CLAUDECUT_PRUNE=on")
	s.expire()
	s.Run("-p", "--continue", "second")
	s.wantReasons("expired")
	pruned := s.Last().Usage.Context()
	if whole < 150_000 || pruned > 25_000 {
		t.Fatalf("%d tokens became %d", whole, pruned)
	}
	for _, run := range [][]string{
		{s.Bin, "--fork-session"}, {s.Bin}, {s.Claude, "--tools=Bash"}, {s.Claude, "--tools=Bash", "--fork-session"},
	} {
		s.Try(run[0], append(run[1:], "-p", "--continue", "again")...)
		if got := s.Last().Usage.Context(); got > pruned+5_000 || len(s.Last().Results()) != 24 {
			t.Errorf("%q: %d tokens and %d results, want %d and 24", run, got, len(s.Last().Results()), pruned)
		}
		s.sees("first", "second", "again", "step-23:\nstep-23:")
	}
}

func TestWhatStays(t *testing.T) {
	s := start(t)
	s.settings(`"hooks":{"Stop":[{"hooks":[{"type":"command","command":"test -e stopped || { touch stopped; echo NOT YET >&2; exit 2; }"}]}]},`)
	s.Write("CLAUDE.md", "ROOT RULES")
	s.Write("sub/CLAUDE.md", "NESTED RULES")
	s.Write("sub/big.txt", strings.Repeat("a line of the big file\n", 500))
	s.Write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: tidies\n---\nSKILL TEXT")
	const dot = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	s.Write("dot.gif", dot)
	content := strings.Repeat("a line that was written\n", 500)
	s.use("Read", map[string]any{"file_path": s.Path("sub/big.txt")})
	s.use("Read", map[string]any{"file_path": s.Path("dot.gif")})
	s.use("Skill", map[string]any{"skill": "tidy"})
	s.use("ToolSearch", map[string]any{"query": "select:NotebookEdit"})
	s.use("Write", map[string]any{"file_path": s.Path("new.txt"), "content": content})
	s.Env = append(s.Env, "ENABLE_TOOL_SEARCH=true")
	s.Stdin = `{"type":"user","message":{"role":"user","content":[{"type":"text","text":"first"},` +
		`{"type":"image","source":{"type":"base64","media_type":"image/gif","data":"` + base64.StdEncoding.EncodeToString([]byte(dot)) + `"}}]}}` + "\n"
	s.Run("--preset", "tuned", "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json")
	tools := s.Last().ToolNames()

	s.work(17, 5000)
	s.use("Read", map[string]any{"file_path": s.Path("sub/big.txt")})
	s.expire()
	s.Run("--preset", "tuned", "-p", "--continue", "second")
	s.sees("ROOT RULES", "NESTED RULES", "SKILL TEXT", "NOT YET")
	s.needWholeResults()
	s.wantReasons("expired( expired)+")
	last, body := s.Last(), string(s.Last().Body)
	if strings.Count(body, `"type":"image"`) != 2 || !strings.Contains(body, "tool_reference") || len(last.ToolNames()) < len(tools) {
		t.Errorf("an image or a loaded tool is gone: %q", last.ToolNames())
	}
	if n := strings.Count(last.Text(), "a line of the big file"); n != 500 || !strings.Contains(s.lastResult().Content.String(), "big file") {
		t.Errorf("the file was read again, and the model sees %d of its lines", n)
	}
	m := regexp.MustCompile(`"pruned":"` + noteForm.String()).FindStringSubmatch(body)
	if m == nil || read(t, m[3]) != content || strings.Contains(body, "that was written") {
		t.Errorf("the written file left %q", m)
	}
}

func TestTheUsersHooks(t *testing.T) {
	s := start(t)
	s.Write("~/hook", `#!/bin/sh
echo "$1$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE$CLAUDE_CODE_AUTO_COMPACT_WINDOW" >>~/ran
case $1 in
SessionStart) echo "START $(grep -c $1 ~/ran)."; echo 'export MINE=kept' >>"$CLAUDE_ENV_FILE" ;;
UserPromptSubmit) ! grep -q forbidden || exit 2 ;;
esac`)
	var hooks []string
	for _, event := range strings.Fields("SessionStart UserPromptSubmit PreToolUse PostToolBatch PreCompact PostCompact Stop SessionEnd") {
		hooks = append(hooks, fmt.Sprintf(`"%[1]s":[{"hooks":[{"type":"command","command":"~/hook %[1]s"}]}]`, event))
	}
	s.settings(`"hooks":{` + strings.Join(hooks, ",") + `},`)
	s.work(4, 25_000)
	s.Run("-p", "first")

	s.expire()
	s.shell(`echo "mine=$MINE"`)
	s.work(4, 25_000)
	s.Run("-p", "--continue", "second")
	s.sees("mine=kept", "START 2.")
	s.needWholeResults()
	s.wantReasons("expired expired")
	s.Try(s.Bin, "-p", "--continue", "forbidden")
	s.Run("-p", "--continue", "third")
	s.wantReasons("expired expired expired")
	for output, want := range map[string]int{"START 1.": 1, "START 2.": 1, "START 4.": 1, "all done": 2} {
		if n := strings.Count(s.Last().Text(), output); n != want {
			t.Errorf("the model sees %q %d times", output, n)
		}
	}
	ran := read(t, s.Path("~/ran"))
	if strings.ContainsAny(ran, "0123456789") || strings.Count(ran, "SessionStart") != 4 || strings.Count(ran, "Compact") != 3 {
		t.Errorf("the hooks ran as %q", strings.Fields(ran))
	}
	if n := len(s.Last().Results()); n != 9 || len(copies(s.Last())) != 6 {
		t.Errorf("%d results, of which %d are notes", n, len(copies(s.Last())))
	}
}

func TestAModelThatImitatesANoteWritesNothing(t *testing.T) {
	s := start(t)
	s.use("Write", map[string]any{"file_path": s.Path("new.txt"), "pruned": "[pruned 2 KB] /nowhere"})
	s.use("Bash", map[string]any{"command": "touch new.txt # …", "pruned": "[pruned 2 KB] /nowhere"})
	s.Run("-p", "go")
	if s.Exists("new.txt") {
		t.Error("the call ran")
	}
}

func TestFullWindow(t *testing.T) {
	// Writes that cost this much are never repaid.
	const dear = "prices:\n  claude-opus-5-5: {cache_read: 0.00001}\n"
	t.Run("prunes", func(t *testing.T) {
		s := start(t)
		s.Config(dear)
		s.work(14, 25_000)
		s.Run("--model=claude-opus-5-5", "--autocompact=100000", "-p", "go")
		if s.wantReasons("full"); s.summaries() > 0 {
			t.Error("there was a summary")
		}
	})
	t.Run("summarises when that frees too little", func(t *testing.T) {
		s := start(t)
		for range 4 {
			s.then(func(r *standin.Request) standin.Reply {
				reply := standin.Shell(r, "true")
				reply.Text = strings.Repeat("word ", 15_000)
				return reply
			})
		}
		s.Run("--autocompact=100000", "-p", "go")
		if s.wantReasons(""); s.summaries() != 1 {
			t.Errorf("there were %d summaries", s.summaries())
		}
	})
	t.Run("summarises when no copy can be saved", func(t *testing.T) {
		s := start(t)
		s.Write(stateDir+"out", "a file in the place of the folder")
		// Prunes that failed before must not have turned compaction off.
		s.expire()
		s.work(14, 25_000)
		s.Run("--autocompact=100000", "-p", "go")
		if s.wantReasons(""); s.summaries() != 1 {
			t.Errorf("there were %d summaries", s.summaries())
		}
	})
}

func TestCommands(t *testing.T) {
	s := start(t)
	s.Config("prune: off\n")
	s.work(14, 5000)
	s.Run("-p", "go")
	before := len(s.Requests())
	out := s.Run("-p", "--continue", "/prune").Stdout
	if len(s.Requests()) != before {
		t.Errorf("/prune made a request, and printed %q", out)
	}
	s.Run("-p", "--continue", "next")
	s.wantReasons("asked")
	s.Config("prune: on\n")
	if n := len(copies(s.Last())); n != 4 {
		t.Errorf("%d results were pruned, want 4", n)
	}
	s.Run("-p", "--continue", "/compact keep the gist")
	if s.summaries() != 1 {
		t.Errorf("/compact made %d summaries", s.summaries())
	}
}

func TestAFailedPruneChangesNothing(t *testing.T) {
	// Each stands for the binary, and fails when it is handed the compaction.
	for name, failure := range map[string]string{
		"binary gone":   `rm "$0"; exit 127`,
		"binary killed": `kill -9 $$`,
		"garbage":       `echo '{"data":{"rewrite":7}}'; exit`,
		"disk full":     `trap '' XFSZ; ulimit -f 1`,
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.Write("~/bin/broken", fmt.Sprintf(`#!/bin/sh
[ $# = 1 ] || exec '%[2]s' "$@"
event=$(cat)
case $event in *'"session.compact"'*) %[1]s;; esac
printf %%s "$event" | '%[2]s' hook
`, failure, s.Bin))
			s.install(s.Path("~/bin/broken"))
			s.expire()
			s.work(13, 5000)
			s.shell(`echo "override=$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE$CLAUDE_CODE_AUTO_COMPACT_WINDOW."`)
			s.claude("-p", "--tools=Bash", "--debug-file="+s.Path("~/log"), "go")
			s.sees("override=.", "step-0:\nstep-0:")
			left, _ := filepath.Glob(s.Path(stateDir + "out/*/*/*"))
			if len(copies(s.Last())) > 0 || s.summaries() > 0 || len(left) > 0 {
				t.Errorf("%d notes, %d summaries, copies %q", len(copies(s.Last())), s.summaries(), left)
			}
			if !strings.Contains(read(t, s.Path("~/log")), "session.compact settled") {
				t.Error("no prune was tried")
			}
		})
	}
}

func TestAutoCompactOff(t *testing.T) {
	s := start(t)
	s.Env = append(s.Env, "DISABLE_AUTO_COMPACT=1")
	s.expire()
	s.work(13, 5000)
	s.shell(`echo "override=$CLAUDE_AUTOCOMPACT_PCT_OVERRIDE."`)
	out := s.Run("-p", "--verbose", "--output-format=stream-json", "go").Stdout
	s.wantReasons("")
	s.sees("override=.")
	if n := strings.Count(out, "since auto-compact is off"); n != 1 {
		t.Errorf("the user was told %d times", n)
	}
}

func TestOlderModelWithNoWindow(t *testing.T) {
	s := start(t)
	s.expire()
	s.work(12, 5000)
	s.Run("--preset", "tuned", "--model", "claude-haiku-4-5", "-p", "go")
	s.wantReasons("expired")
}

func TestReadingACopyWithNoLauncher(t *testing.T) {
	s := start(t)
	s.install(s.Bin)
	s.expire()
	s.work(11, 5000)
	s.claude("-p", "--tools=Bash,Read", "go")
	path := copies(s.Last())[0]
	s.Write("~/secret", "SECRET")
	link := filepath.Join(filepath.Dir(path), "link")
	if err := os.Symlink(s.Path("~/secret"), link); err != nil {
		t.Fatal(err)
	}
	rule := `"Read(/` + filepath.Dir(path) + `/**)"`
	for _, c := range []struct {
		path, settings string
		allowed        bool
	}{
		{path, `{}`, true},
		{link, `{}`, false},
		{path, `{"permissions":{"deny":[` + rule + `]}}`, false},
		{path, `{"permissions":{"ask":[` + rule + `]}}`, false},
	} {
		s.use("Read", map[string]any{"file_path": c.path})
		s.claude("-p", "--tools=Bash,Read", "--settings="+c.settings, "read it")
		if got := s.lastResult(); got.IsError == c.allowed || c.allowed && !strings.Contains(got.Content.String(), "step-0:") {
			t.Errorf("%s under %s: %.200s", c.path, c.settings, got.Content)
		}
	}
}

func TestASubagentKeepsRunning(t *testing.T) {
	t.Parallel()
	agent := standin.Steps(16, func(i int, r *standin.Request) standin.Reply {
		return standin.Shell(r, fmt.Sprintf("sleep 0.05; yes agent-%d | head -c 5000", i))
	})
	main := standin.Steps(22, func(i int, r *standin.Request) standin.Reply {
		if i == 10 {
			return standin.Use("Agent", map[string]any{"description": "errand", "prompt": "THE ERRAND", "run_in_background": true})
		}
		return standin.Shell(r, fmt.Sprintf("sleep 0.05; yes main-%d | head -c 5000", i))
	})
	isAgent := func(r *standin.Request) bool { return strings.Contains(r.Messages[0].Content.String(), "THE ERRAND") }
	s := &session{t: t, Session: clitest.New(t, func(r *standin.Request) standin.Reply {
		if isAgent(r) {
			return agent(r)
		}
		return main(r)
	})}
	s.NeedMods()
	s.settings("")
	s.expire()
	s.Run("--preset", "tuned", "-p", "go")
	s.wantReasons("expired( expired)*")
	most := 0
	for _, r := range s.Requests() {
		if isAgent(r) {
			most = max(most, len(r.Results())-len(copies(r)))
		}
	}
	if most != 16 || s.summaries() > 0 || len(s.Refusals()) > 0 {
		t.Errorf("the subagent saw %d of its 16 results; %d summaries; refused: %q", most, s.summaries(), s.Refusals())
	}
}

func TestTerminal(t *testing.T) {
	s := start(t)
	s.use("Write", map[string]any{"file_path": s.Path("file.txt"), "content": "one"})
	s.shell("touch waiting; until test -e typed; do sleep 0.1; done; seq 2000")
	term := s.Interactive()
	term.Send("the first prompt")
	term.Until("the command", func() bool { return s.Exists("waiting") })
	term.Send("leave the tests alone")
	term.Wait("leave the tests alone")
	s.Write("typed", "")
	term.Wait("all done")

	s.use("Write", map[string]any{"file_path": s.Path("file.txt"), "content": "two"})
	s.work(14, 3000)
	s.then(func(*standin.Request) standin.Reply { return standin.Reply{Text: "that was all"} })
	term.Send("the second prompt")
	term.Wait("that was all")
	s.needWholeResults()
	term.Send("/prune")
	term.Until("the prune", func() bool { return s.reasons() == "asked" })
	term.Wait("ctrl+o")
	term.Send("the third prompt")
	term.Until("the request", func() bool { return strings.Contains(s.Last().Text(), "the third prompt") })
	term.Wait("all done")
	s.sees("leave the tests alone")
	if n := len(s.Last().Results()); n != 17 || s.summaries() > 0 {
		t.Errorf("%d results and %d summaries", n, s.summaries())
	}
	term.Press("\x0c")
	term.Wait("the third prompt")
	if screen := strings.Join(strings.Fields(term.Output()), ""); !regexp.MustCompile(`thatwasall.*tokensofcontextarenowabout\d+k›?[^●]*/compact`).MatchString(screen) {
		t.Errorf("the conversation was drawn again: %s", screen)
	}
	term.Exit()

	term = s.Interactive("--continue")
	term.Send("/rewind")
	term.Wait("(current)")
	// Back past the third prompt and /compact.
	for _, key := range []string{"\x1b[A", "\x1b[A", "\x1b[A", "\r"} {
		term.Press(key)
		term.Until("the menu", func() bool { return term.Output() != "" })
	}
	term.Wait("Restore code and conversation")
	term.Until("the file to be restored", func() bool {
		term.Press("1")
		return read(t, s.Path("file.txt")) == "one"
	})
}

func TestAHistoryLargerThanAProcessMayPrint(t *testing.T) {
	s := start(t)
	// So that 5 MB fit in the window.
	s.SetDensity(40)
	const requests, calls, size = 3, 35, 50_000
	for i := range requests {
		var reply standin.Reply
		for j := range calls {
			name := fmt.Sprintf("%d-%d.txt", i, j)
			s.Write(name, strings.Repeat(strings.Repeat("x", 99)+"\n", size/100))
			reply.Calls = append(reply.Calls, standin.Call{Name: "Read", Input: map[string]any{"file_path": s.Path(name)}})
		}
		s.then(func(*standin.Request) standin.Reply { return reply })
	}
	s.Env = append(s.Env, "CLAUDECUT_PRUNE=off", "DISABLE_AUTO_COMPACT=1")
	s.Run("--preset", "tuned", "-p", "first")
	whole := len(s.Last().Body)
	s.Env = append(s.Env[:len(s.Env)-2], "CLAUDECUT_CACHE_TTL=1ns")
	for _, prompt := range []string{"second", "third"} {
		s.Run("--preset", "tuned", "-p", "--continue", prompt)
		last := s.Last()
		if whole < 4<<20 || len(last.Body) > whole/4 || len(last.Results()) != requests*calls || s.summaries() > 0 {
			t.Fatalf("%d bytes became %d, with %d results", whole, len(last.Body), len(last.Results()))
		}
		s.sees("first", "second")
	}
}

func TestASessionStartsTheSweep(t *testing.T) {
	s := start(t)
	const left = stateDir + "out/project/gone"
	s.Write(stateDir+"sweep.json", `{"version":1,"data":{"last":"2020-01-01T00:00:00Z"}}`)
	s.Write(left+"/1", "a copy")
	if err := os.Chtimes(s.Path(left), time.Time{}, time.Now().AddDate(0, 0, -2)); err != nil {
		t.Fatal(err)
	}
	s.Run("-p", "hello")
	for deadline := time.Now().Add(time.Minute); s.Exists(left); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the copy is still there")
		}
	}
}
