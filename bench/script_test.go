package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"claudecut/bench/standin"
	"claudecut/launcher/claude"
	"claudecut/launcher/cost"
)

func TestRecord(t *testing.T) {
	reply := func(id string, minute, output int, blocks string) string {
		return fmt.Sprintf(`{"type":"assistant","timestamp":"2026-03-02T03:%02d:00Z","message":{"id":%q,"model":"claude-opus-5-6","content":[%s],`+
			`"usage":{"output_tokens":%d,"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_1h_input_tokens":9}}}}`+"\n", minute, id, blocks, output)
	}
	user := func(content string) string { return `{"type":"user","message":{"content":` + content + "}}\n" }
	call := func(id, tool string) string {
		return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{"file_path":"f"}}`, id, tool)
	}
	result := func(id string, size int) string {
		return user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q}]`, id, filler(size)))
	}
	first := user(`"fix it"`) + reply("m1", 0, 1, `{"type":"thinking","thinking":"hmm"},`+call("a", "Read")) + result("a", 40_000)
	dir := t.TempDir()
	for name, text := range map[string]string{
		"empty": "",
		"s1":    first + user(`"stop"`) + reply("m2", 7, 1, call("b", "Skill")) + result("b", 500) + reply("m3", 8, 1, call("c", "MultiEdit")) + result("c", 9),
		"s2":    first + reply("m4", 1, 100, `{"type":"text","text":"four"}`),
	} {
		if err := os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	got := Record(append(paths, filepath.Join(dir, "gone.jsonl")), 1)
	half := Call{Tool: toolRead, File: "f", Input: minInput, Result: 20_000}
	want := []Script{
		{Name: "s1", Density: usualDensity, Requests: 3, Steps: []Step{
			{Prompt: 6, Thinking: 3, Calls: []Call{half, half}},
			{Text: 1},
			{Pause: 7 * time.Minute, Prompt: 4, Text: 17},
			{Pause: time.Minute, Prompt: 500, Calls: []Call{{toolEdit, "f", minInput, confirmation}}},
			{Text: 1},
		}},
		{Name: "s2", Density: usualDensity, Requests: 2, Steps: []Step{
			{Prompt: 6, Thinking: 3, Calls: []Call{half, half}, Copied: true},
			{Pause: time.Minute, Text: 4, Thinking: 295},
		}},
	}
	if diff := cmp.Diff(want, got.Scripts); diff != "" || len(got.Unread) != 1 || got.Lifetime != standin.LongLife {
		t.Errorf("unread %v, lifetime %v\n%s", got.Unread, got.Lifetime, diff)
	}
}

func TestEveryArmGetsTheScriptedSizes(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		tools := []string{toolShell, toolRead, toolEdit, toolWrite}
		call := Call{Tool: rapid.SampledFrom(tools).Draw(t, "tool"), Input: rapid.IntRange(0, 9000).Draw(t, "input"), Result: rapid.IntRange(0, 99_000).Draw(t, "result")}
		for _, c := range call.playable() {
			for _, offered := range [][]string{nil, tools[:1], tools} {
				input, _ := json.Marshal(origin{c, 1, 0}.call(offered).Input)
				if over := len(input) - c.Input; over < 0 || over > 20 {
					t.Fatalf("%+v with %q has an input of %d bytes", c, offered, len(input))
				}
			}
			if short := c.Result - len(listing(c.Result, false)); short < 0 || short > 1 || c.Result > maxResult {
				t.Fatalf("%+v is short by %d bytes", c, short)
			}
		}
	})
}

func TestAnEditOfAPrunedFileCostsARead(t *testing.T) {
	price, _ := cost.Prices(nil).For("opus")
	rig := Rig{Price: price, Lifetime: standin.ShortLife}
	for file, want := range map[string]int{"read": 1, "other": 0} {
		s := Script{Density: 4}
		s.add(Step{Calls: []Call{{Tool: toolRead, File: "read", Result: 20_000}}})
		for range 15 {
			s.add(Step{Calls: []Call{{Tool: toolShell}}})
		}
		s.add(Step{Pause: time.Hour, Calls: []Call{{Tool: toolEdit, File: file}}})
		s.add(Step{Calls: []Call{{Tool: toolEdit, File: file}}})
		s.end()
		rows := compare(t, rig.Estimate, []Script{s}, testArms(t, flagsOnly, "read-edit"))[0].Rows
		if whole, pruned := rows[0], rows[1]; whole.Rereads != 0 || pruned.Rereads != want || pruned.Requests != whole.Requests+want || pruned.Peak < 5000 {
			t.Errorf("editing %s: %+v", file, rows)
		}
	}
}

func TestManagedRoutingIsRefused(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for text, refused := range map[string]bool{
		`{"apiKeyHelper":"key"}`: true, `{"env":{"CLAUDE_CODE_USE_VERTEX":"1"}}`: true, `{"env":{"ANTHROPIC_BASE_URL":"x"}}`: true,
		`{"env":{"HTTP_PROXY":"x"}}`: true, `{"env":{"ANTHROPIC_MODEL":"opus"},"permissions":{}}`: false,
	} {
		source := claude.FlagSource("", text)
		source.Scope, source.Path = claude.Managed, claude.ManagedDir()+"/managed-settings.json"
		if _, err := variables(claude.Settings{source}); (err != nil) != refused {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestLookupHasTheAnswerItExpects(t *testing.T) {
	task := lookupTask()
	after := func(text, mark string) string {
		_, rest, _ := strings.Cut(text, mark)
		return strings.FieldsFunc(rest, func(r rune) bool { return r < '0' || r > '9' })[0]
	}
	found := ""
	for _, text := range task.files {
		if strings.Contains(text, "PORT = "+after(task.Prompt, "port")) {
			limit := after(task.files["pools/pool_"+after(text, "pool_")+".py"], "LIMIT_")
			found += after(task.files["limits.py"], "LIMIT_"+limit)
		}
	}
	if !*task.right("It is " + found + ".") || *task.right("1" + found) || *task.right("none") {
		t.Errorf("the files say %s, and the task expects %q", found, task.Expect)
	}
}
