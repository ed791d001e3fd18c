package guard_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/plugin"
)

func start(t *testing.T, yaml string, model standin.Model) *clitest.Session {
	t.Helper()
	t.Parallel()
	s := clitest.New(t, model)
	s.NeedMods()
	s.Config(yaml)
	return s
}

// converse sends the prompts to one -p process, each after the answer to the last.
func converse(t *testing.T, s *clitest.Session, program string, flags []string, prompts ...string) string {
	t.Helper()
	cmd := s.Command(program, append(flags, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json")...)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	lines := json.NewDecoder(out)
	for _, prompt := range prompts {
		_ = json.NewEncoder(in).Encode(map[string]any{"type": "user", "message": map[string]string{"role": "user", "content": prompt}})
		for line := json.RawMessage(nil); gjson.GetBytes(line, "type").Str != "result"; all.Write(line) {
			if err := lines.Decode(&line); err != nil {
				t.Fatalf("after %q: %v\n%s", prompt, err, &all)
			}
		}
	}
	_ = in.Close()
	_ = cmd.Wait()
	return all.String()
}

func count(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("%q came %d times, not %d, in:\n%q", part, got, want, text[max(0, len(text)-1500):])
	}
}

func decisions(s *clitest.Session) string {
	log, _ := os.ReadFile(s.Path("~/.local/state/claudecut/decisions.jsonl"))
	return string(log)
}

func sized(tokens int, reply standin.Reply) standin.Reply {
	reply.Usage = &standin.Usage{Input: 10, CacheRead: tokens - 10}
	return reply
}

func TestGearLastsOneTurn(t *testing.T) {
	for _, preset := range []string{"read-edit", "sh", "plain"} {
		t.Run(preset, func(t *testing.T) {
			s := start(t, "", standin.Commands("ls"))
			s.Write("notes.txt", "a line of notes")
			program, flags := s.Bin, []string{"--preset=" + preset}
			if preset == "plain" {
				for name, data := range plugin.Files(plugin.Options{Binary: s.Bin}) {
					s.Write("~/.claude/skills/claudecut/"+name, string(data))
				}
				program, flags = s.Claude, nil
			}
			out := converse(t, s, program, append(flags, "--effort=high"), "/gear max secret words on @notes.txt", "two", "/gear low", "/gear lowest x", "three", "four")
			var efforts []string
			for _, r := range s.Requests() {
				efforts = append(efforts, gjson.GetBytes(r.Body, "output_config.effort").Str)
			}
			if want := []string{"max", "max", "high", "low", "high"}; !slices.Equal(efforts, want) {
				t.Errorf("efforts %q, want %q", efforts, want)
			}
			count(t, s.Last().Text(), "a line of notes", 1)
			count(t, s.Last().Text(), "hooks are not running", 0)
			count(t, decisions(s), `"kind":"gear"`, 2)
			count(t, decisions(s), "secret", 0)
			count(t, s.Run("index", "--json").Stdout, `"prompt": "secret words on @notes.txt"`, 1)
			if !strings.Contains(out, "your next prompt runs at low effort") {
				t.Error(out)
			}
		})
	}
}

// A hook on a turn's first step alone would be cheaper, and would fail this.
func TestGearOutlastsAPrune(t *testing.T) {
	s := start(t, "", standin.Commands(slices.Repeat([]string{"seq 3000"}, 24)...))
	s.Run("--allowedTools=Bash", "-p", "/gear max count")
	count(t, s.Last().Text(), "hooks are not running", 0)
	if !strings.Contains(string(s.Last().Body), "[pruned ") {
		t.Fatal("nothing was pruned")
	}
	for i, r := range s.Requests() {
		if effort := gjson.GetBytes(r.Body, "output_config.effort").Str; effort != "max" {
			t.Errorf("request %d ran at %q", i, effort)
		}
	}
}

func TestGearNamesItsPriceWhereNoMessageCarriesIt(t *testing.T) {
	for _, c := range [][2]string{{"opus", "0"}, {"opus", "1"}, {"claude-fable-5", "0"}, {"fable", "0"}} {
		t.Run(c[0]+c[1], func(t *testing.T) {
			s := start(t, "", standin.Script())
			s.Env = append(s.Env, "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS="+c[1])
			out := converse(t, s, s.Bin, []string{"--model=" + c[0]}, "one", "/gear max", "two")
			carried := strings.Contains(gjson.GetBytes(s.Last().Body, "messages.#.output_config.effort").Raw, "max")
			if priced := strings.Contains(out, "breaks the cache"); priced == carried {
				t.Errorf("a message carried the effort: %v, and a price was named: %v", carried, priced)
			}
		})
	}
}

func TestAddsNothingToTheFirstRequest(t *testing.T) {
	s := start(t, "guard.mode: enforce", standin.Script())
	s.Run("--preset=tuned", "-p", "refactor it")
	for _, word := range []string{"short handoff", "claudecut:", "/gear", "ceiling", "creative"} {
		count(t, string(s.Last().Body), word, 0)
	}
}

func TestProfileHoldsFromTheNextPrompt(t *testing.T) {
	const yaml = "# mine\nprofile: dev # for now\n\nprune: off\n"
	s := start(t, yaml, standin.Script())
	converse(t, s, s.Bin, nil, "one", "/profile", "two", "three", "/profile dev", "four", "five", "/profile creative")
	if len(s.Requests()) != 5 {
		t.Fatalf("%d requests for 5 prompts", len(s.Requests()))
	}
	count(t, s.Requests()[0].Text(), "This is writing", 0)
	count(t, s.Requests()[1].Text(), "This is writing", 1)
	count(t, s.Last().Text(), "This is writing", 1)
	count(t, s.Requests()[3].Text(), "context: The earlier instruction", 1)
	count(t, s.Last().Text(), "context: The earlier instruction", 1)
	s.Run("-p", "later")
	_, shown, _ := strings.Cut(s.Run("profile", "show").Stdout, "\n")
	count(t, s.Last().Text(), strings.TrimSpace(shown), 1)
	saved, _ := os.ReadFile(s.Path("~/.config/claudecut/config.yaml"))
	count(t, string(saved), strings.Replace(yaml, "dev", "creative", 1), 1)
}

func TestAdviceCostsNoTokens(t *testing.T) {
	for _, preset := range []string{"bash", "sh"} {
		t.Run(preset, func(t *testing.T) {
			s := start(t, "", standin.Steps(6, func(step int, r *standin.Request) standin.Reply {
				return sized([]int{9_000, 121_000, 130_000, 151_000, 152_000, 153_000}[step], standin.Shell(r, "ls missing"))
			}))
			out := converse(t, s, s.Bin, []string{"--preset=" + preset}, "go")
			for _, message := range []string{"121k, near its ceiling of 150k", "151k, at its ceiling", "4 calls in a row have failed"} {
				count(t, out, message, 1)
				count(t, s.Last().Text(), message, 0)
			}
			count(t, decisions(s), `"kind":"warning"`, 3)
		})
	}
}

func TestEnforce(t *testing.T) {
	for _, preset := range []string{"read-edit", "sh-read"} {
		t.Run(preset, func(t *testing.T) {
			s := start(t, "guard: {mode: enforce, routine: 100k}", standin.Steps(5, func(step int, r *standin.Request) standin.Reply {
				read := standin.Use("Read", map[string]any{"file_path": "b.log"})
				return []standin.Reply{
					standin.Shell(r, "cat a.log"), standin.Shell(r, "cat a.log"), read, sized(101_000, read),
					{Text: "Done.\n\n# Handoff\n## Goal\nRead the logs."},
				}[step]
			}))
			s.Write("a.log", strings.Repeat("a line of the log\n", 3400))
			s.Write("b.log", strings.Repeat(strings.Repeat("word ", 20)+"\n", 600))
			out := converse(t, s, s.Bin, []string{"--preset=" + preset}, "go", "/compact", "/compact")
			last := s.Requests()[4]
			for i, result := range last.Results() {
				if refused := strings.Contains(result.Content.String(), "repeat this call"); refused != (i%2 == 0) {
					t.Errorf("call %d: %.200s", i, result.Content)
				}
			}
			count(t, last.Text(), "reached the size limit", 1)
			count(t, s.Run("handoff", "show").Stdout, "# Handoff\n## Goal\nRead the logs.", 1)
			if len(s.Requests()) != 6 || !s.Last().IsSummary() || !strings.Contains(out, "run /compact again") {
				t.Errorf("%d requests; only the second /compact should make one", len(s.Requests()))
			}
		})
	}
}

func TestColdCache(t *testing.T) {
	s := start(t, "{cache_ttl: 1s, prune: off}", standin.Script(sized(120_000, standin.Reply{Text: "first reply"})))
	if s.Version()[2] < 358 {
		t.Skip("this CLI does not tell a mod when the cache expires")
	}
	term := s.Interactive("go")
	term.Until("the warning", func() bool { return strings.Contains(decisions(s), "cold") })
	term.Exit()
	// A resumed session draws its old messages again, so the new one gets a price of its own.
	s.Config("{cache_ttl: 1s, prune: off, prices: {claude-opus-5-6: {input: 8, output: 40, cache_write_5m: 10}}}")
	s.Terminal(s.Bin, "--continue").Wait("going on: about $1.20 now")
}

func TestStatusLineInTheTerminal(t *testing.T) {
	s := start(t, "", standin.Script(sized(130_000, standin.Reply{Text: "ok"})))
	term := s.Interactive()
	term.Send("redesign it")
	term.Wait("130k/157k")
	term.Wait("Near the ceiling")
}

func TestPruneIsNeverRefused(t *testing.T) {
	s := start(t, "{guard.mode: enforce, profile: creative, notes.vault: ~/notes}", standin.Commands(slices.Repeat([]string{"seq 5000"}, 10)...))
	s.Write("~/notes/project/SUMMARY.md", "We ship on Fridays.")
	term := s.Interactive("--allowedTools=Bash", "--", "go")
	term.Wait("done")
	term.Send("/prune")
	term.Until("the prune", func() bool { return strings.Contains(decisions(s), `"asked"`) })
	term.Send("more")
	term.Until("a request", func() bool { return strings.Contains(s.Last().Text(), "more") && len(s.Last().Tools) > 0 })
	count(t, decisions(s), "refusal", 0)
	s.Stdin = `{"session_id":` + gjson.Get(decisions(s), "session").Raw + "}"
	count(t, s.Run("statusline").Stdout, "creative · pruned ", 1)
	count(t, s.Last().Text(), "This is writing", 1)
	count(t, s.Last().Text(), "We ship on Fridays.", 1)
}

// TestWhereTheCLICompacts holds the facts behind Limit.
func TestWhereTheCLICompacts(t *testing.T) {
	for name, c := range map[string]struct{ setting, flag, variable, percent string }{
		"setting":  {setting: "120000"},
		"flag":     {setting: "300000", flag: "--autocompact=120000"},
		"variable": {setting: "300000", flag: "--autocompact=300000", variable: "120000"},
		"percent":  {setting: "194000", percent: "50"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, "", standin.Steps(2, func(step int, r *standin.Request) standin.Reply {
				return sized([]int{86_000, 87_000}[step], standin.Shell(r, "ls"))
			}))
			s.Write(".claude/settings.json", `{"autoCompactWindow":`+c.setting+"}")
			s.Env = append(s.Env, "CLAUDE_CODE_AUTO_COMPACT_WINDOW="+c.variable, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE="+c.percent)
			s.Try(s.Claude, strings.Fields(c.flag+" --tools=Bash -p go")...)
			if at := slices.IndexFunc(s.Requests(), (*standin.Request).IsSummary); at != 2 {
				t.Errorf("the summary was request %d, not 2", at)
			}
		})
	}
}

func TestClassicHookInput(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script())
	s.Config("guard.mode: enforce")
	hook := func(event, more string) string {
		s.Stdin = fmt.Sprintf(`{"session_id":"s","cwd":%q,"transcript_path":"t.jsonl","hook_event_name":%q,%s}`, s.Project, event, more)
		return s.Run("hook").Stdout
	}
	const reply = `{"type":"assistant","message":{"id":"m","model":"claude-opus-5-6","usage":{"input_tokens":170000}}}` + "\n"
	s.Write("t.jsonl", reply+`{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":12000}}`+"\n")
	count(t, hook("UserPromptSubmit", `"prompt":"hi"`), "ceiling", 0)
	s.Write("t.jsonl", reply)
	count(t, hook("PreCompact", `"trigger":"auto"`), "block", 0)
	s.Write("~/.local/state/claudecut/sessions/s/guard.json", `{"version":1,"da`)
	count(t, hook("UserPromptSubmit", `"prompt":"hi"`), "170k, at its ceiling", 1)
	count(t, hook("PreCompact", `"trigger":"manual"`), `"decision":"block"`, 1)

	// With nowhere to remember a refusal, there is none.
	s.Write("file", "")
	s.Env = append(s.Env, "XDG_STATE_HOME="+s.Path("file"))
	count(t, hook("PreCompact", `"trigger":"manual"`), "block", 0)
}
