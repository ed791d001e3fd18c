package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const stamped = `"timestamp":"2026-03-02T03:30:00Z"`

func reply(id string, input, output int, content ...string) string {
	return fmt.Sprintf(`{"type":"assistant",%s,"requestId":"r-%s","message":{"id":%q,"model":"m","content":[%s],"usage":{"input_tokens":%d,"output_tokens":%d}}}`+"\n",
		stamped, id, id, strings.Join(content, ","), input, output)
}

func use(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
}

func result(id, text string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]}}`+"\n", id, text, failed)
}

func prompt(text string) string {
	return fmt.Sprintf(`{"type":"user",%s,"message":{"content":%q}}`+"\n", stamped, text)
}

// with adds fields to the front of a record.
func with(fields, record string) string { return "{" + fields + "," + record[1:] }

func boundary(metadata string) string {
	return `{"type":"system","subtype":"compact_boundary",` + stamped + `,"compactMetadata":{` + metadata + "}}\n"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project writes files into a project's folder, with a cache of its own, and returns the folder.
func project(t testing.TB, files map[string]string) string {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := filepath.Join(t.TempDir(), "projects", "-work")
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func session(t testing.TB, text string) string {
	return filepath.Join(project(t, map[string]string{"s1.jsonl": text}), "s1.jsonl")
}

func TestEachResponseCountsOnce(t *testing.T) {
	a, b := reply("m1", 0, 100), reply("m2", 0, 100)
	spaced := strings.NewReplacer(`":`, `": `, `,"`, `, "`, "\n", "\r\n")
	for name, c := range map[string]struct {
		text                      string
		requests, output, damaged int
	}{
		"lines of one response":     {reply("m1", 10, 4) + reply("m1", 10, 250) + reply("m1", 10, 4), 1, 250, 0},
		"a 20 MB line":              {a + result("c", strings.Repeat("x", 20<<20), false) + b, 2, 200, 0},
		"spaces and CRLF":           {spaced.Replace(a + b), 2, 200, 0},
		"a byte-order mark":         {"\ufeff" + a + "\n \n" + b, 2, 200, 0},
		"two records on a line":     {strings.TrimSpace(a) + b, 2, 200, 0},
		"no final newline":          {a + strings.TrimSpace(b), 2, 200, 0},
		"half-written at the end":   {a + b[:len(b)-4], 1, 100, 1},
		"a record behind a torn":    {a[:60] + b, 1, 100, 1},
		"zeros from a crash":        {a + "\x00\x00\x00" + b, 2, 200, 1},
		"not records":               {a + "garbage\n[1]\n\xff\xfe\n" + b, 2, 200, 3},
		"deep nesting":              {`{"x":` + strings.Repeat("[", 1<<20) + "\n" + b, 1, 100, 1},
		"a negative count":          {reply("m1", -5, 1) + b, 1, 100, 1},
		"a count as a float":        {strings.Replace(a, "100", "1.0e2", 1), 1, 100, 0},
		"a count that is null":      {strings.Replace(a, `"input_tokens":0`, `"input_tokens":null`, 1), 1, 100, 0},
		"JSON inside text":          {result("c", a+`語 \`, false) + b, 1, 100, 0},
		"usage in a call's input":   {reply("m1", 0, 100, use("c", "Write", strings.TrimSpace(b))), 1, 100, 0},
		"a subagent's report":       {with(`"toolUseResult":{"usage":{"output_tokens":7}}`, result("c", "", false)), 0, 0, 0},
		"a made-up reply":           {strings.Replace(reply("m1", 0, 0), `"m"`, `"<synthetic>"`, 1), 0, 0, 0},
		"a progress record":         {`{"type":"progress","data":{"message":` + strings.TrimSpace(a) + `,"normalizedMessages":[` + strings.TrimSpace(b) + "]}}\n", 1, 100, 0},
		"no message id":             {strings.NewReplacer(`"id":"m1",`, "", `"id":"m2",`, "").Replace(a + a + b), 2, 200, 0},
		"an advisor beside a reply": {strings.Repeat(strings.Replace(a, "100", `100,"iterations":[{"type":"message","output_tokens":100},{"type":"advisor_message","model":"big","output_tokens":7}]`, 1), 2), 2, 107, 0},
	} {
		t.Run(name, func(t *testing.T) {
			requests, total, damaged := sum(ScanSession(session(t, c.text)))
			if requests != c.requests || total.Output != c.output || damaged != c.damaged {
				t.Errorf("%d requests, %d output, %d damaged; want %d, %d, %d", requests, total.Output, damaged, c.requests, c.output, c.damaged)
			}
		})
	}
}

func TestCacheWritesKeepTheirLifetimes(t *testing.T) {
	whole := strings.Replace(reply("m1", 1, 1), `"input_tokens"`, `"cache_creation_input_tokens":140000,"input_tokens"`, 1)
	split := strings.Replace(whole, `"input_tokens"`, `"cache_creation":{"ephemeral_5m_input_tokens":40000,"ephemeral_1h_input_tokens":100000},"input_tokens"`, 1)
	for text, want := range map[string][2]int{whole: {140_000, 0}, split: {40_000, 100_000}, whole + split + whole: {40_000, 100_000}} {
		if _, got, _ := sum(ScanSession(session(t, text))); [2]int{got.CacheWrite5m, got.CacheWrite1h} != want {
			t.Errorf("%s: got %+v, want %v", text, got, want)
		}
	}
}

func TestWhoPays(t *testing.T) {
	dir := project(t, map[string]string{
		"s1.jsonl":                   reply("m1", 0, 60) + reply("m5", 0, 1) + reply("m6", 0, 1),
		"a-fork.jsonl":               with(`"requestSessionId":"s1"`, reply("m1", 0, 100)) + reply("m2", 0, 30),
		"s1/subagents/agent-1.jsonl": reply("m3", 0, 40),
		"agent-2.jsonl":              with(`"sessionId":"s1"`, reply("m4", 0, 5)),
		"s1/subagents/model-calls/calls.jsonl.record": `{"attachment":{"type":"model_call","source":"compact","sent":{"model":"m"}}}` + "\n" +
			`{"attachment":{"type":"model_call","source":"compact","came":{"requestId":"r9","usage":{"output_tokens":9}}}}`,
		"s1/subagents/agent-1.meta.json": reply("no", 0, 1000),
		"s1/tool-results/out.jsonl":      reply("nor", 0, 1000),
		"empty.jsonl":                    "",
	})
	must(t, os.Symlink("..", filepath.Join(dir, "circle")))
	must(t, os.Symlink("gone", filepath.Join(dir, "dangling.jsonl")))
	archive, got := Scan([]string{filepath.Dir(dir)}), map[string]int{}
	for _, f := range archive.Files {
		for _, r := range f.Requests {
			if !r.Repeat {
				got[fmt.Sprint(f.Folder, " ", f.Session(), " ", f.Names[r.Model], " ", r.Thread)] += r.Output
			}
		}
	}
	want := map[string]int{"-work s1 m 0": 102, "-work a-fork m 0": 30, "-work s1 m 1": 45, "-work s1 m 2": 9}
	if diff := cmp.Diff(want, got); diff != "" || archive.Problems != nil {
		t.Error(diff, archive.Problems)
	}
}

func TestRoots(t *testing.T) {
	t.Setenv("HOME", "/h")
	t.Setenv("XDG_CONFIG_HOME", "")
	comma := filepath.Join(t.TempDir(), "a,b")
	must(t, os.Mkdir(comma, 0o700))
	for named, want := range map[string][]string{
		"": {"/h/.claude/projects", "/h/.config/claude/projects"}, "/a, /b/,": {"/a/projects", "/b/projects"}, comma: {comma + "/projects"},
	} {
		t.Setenv("CLAUDE_CONFIG_DIR", named)
		if diff := cmp.Diff(want, Roots()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTail(t *testing.T) {
	last, long := reply("m1", 170_000, 5), result("c", strings.Repeat("x", 5<<20), false)
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"empty":                 {"", 0},
		"the last response":     {reply("m0", 9, 1) + last + prompt("usage"), 170_000},
		"a compaction":          {last + boundary(`"postTokens":12000`), 12_000},
		"one with no size":      {last + `{"type": "system", "subtype": "compact_boundary"}`, 0},
		"a prune's copies":      {last + boundary(`"postTokens":12000`) + reply("copy", 0, 0) + with(`"copyOf":"u"`, last), 12_000},
		"a response since":      {boundary(`"postTokens":12000`) + last, 170_000},
		"a subagent's":          {last + with(`"isSidechain":true`, reply("m2", 9, 1)), 170_000},
		"behind long lines":     {last + long + strings.Repeat(prompt("x"), 3000) + long, 170_000},
		"longer than a block":   {prompt("x") + reply("m1", 7, 1, use("c", "Write", `"`+strings.Repeat("x", 200_000)+`"`)), 7},
		"before a half-written": {last + reply("m2", 9, 1)[:150], 170_000},
	} {
		if got, err := Tail(session(t, c.text)); err != nil || got.Tokens != c.want {
			t.Errorf("%s: got %d, %v, want %d", name, got.Tokens, err, c.want)
		}
	}
}

func TestTailAtEveryBlockEdge(t *testing.T) {
	path, last := session(t, ""), reply("m1", 7, 1)
	for gap := tailBlock - len(last) - 3; gap < tailBlock+3; gap++ {
		must(t, os.WriteFile(path, []byte(reply("m0", 9, 1)+last+strings.Repeat(" ", gap)), 0o600))
		if got, err := Tail(path); err != nil || got.Tokens != 7 {
			t.Fatalf("%d bytes from the end: got %d, %v", gap, got.Tokens, err)
		}
	}
}

func TestReadFollowsAPrunedSession(t *testing.T) {
	test, edit := `{"command":"make test"}`, `{"file_path":"/w/a.go"}`
	copies := with(`"copyOf":"u"`, prompt("fix \"é\"\n")) + strings.Replace(reply("x", 0, 0, use("c2", "Edit", edit)), `"m"`, `"<synthetic>"`, 1) + result("c2", "[removed]", false)
	c, err := Read(session(t, with(`"isMeta":true,"cwd":"/w"`, prompt("a caveat"))+prompt("<command-name>/clear</command-name>")+prompt("fix \"é\"\n")+
		reply("m1", 10, 1, `{"type":"thinking","thinking":"hm"}`)+reply("m1", 10, 9, `{"type":"text","text":"a\nb"}`, use("c1", "Bash", test))+result("c1", "FAIL", true)+
		reply("m2", 20, 1, use("c2", "Edit", edit), use("c3", "Write", `{"file_path":"/w/no.go"}`))+result("c2", "ok", false)+result("c3", "denied", true)+
		boundary(`"trigger":"auto","preTokens":25,"postTokens":5`)+copies+
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"and hurry"}}`+"\n"+reply("m3", 8, 1)+
		boundary(`"trigger":"manual"`)+with(`"isCompactSummary":true`, prompt("so far"))))
	must(t, err)
	if len(c.Steps) != 3 || c.Cwd != "/w" || len(c.Prompts) != 4 {
		t.Fatalf("got %+v", c)
	}
	if s := c.Steps[0]; s.Text != 3 || s.Thinking != 2 || s.Usage.Output != 9 || len(s.Prompts) != 3 || s.Prompts[2].Size != 9 {
		t.Errorf("first step: %+v", s)
	}
	if s := c.Steps[2]; c.Steps[1].Calls[0].ResultSize != 2 || s.Compaction != &c.Compactions[0] || s.Prompts[0].Size != len("and hurry") {
		t.Errorf("around the prune: %+v", c.Steps[1:])
	}
	want := []Compaction{{Step: 2, Before: 25, After: 5, Calls: 3, Prune: true}, {Step: 3, Summary: 6, Manual: true}}
	if diff := cmp.Diff(want, c.Compactions, cmpopts.IgnoreFields(Compaction{}, "At", "id")); diff != "" {
		t.Error(diff)
	}
	if run, edit := c.Calls[0], c.Calls[1]; run.Command != "make test" || !run.Failed || edit.File != "/w/a.go" || !edit.Edits() {
		t.Errorf("calls: %+v", c.Calls)
	}
}

func BenchmarkTail(b *testing.B) {
	path := session(b, strings.Repeat(reply("m1", 7, 1)+result("c", strings.Repeat("x", 20_000), false), 2000))
	for b.Loop() {
		_, _ = Tail(path)
	}
}

func TestLongLinesAreReadWhole(t *testing.T) {
	long := func(id string, size int) string {
		return reply(id, 1, 100, use("c"+id, "Write", `"`+strings.Repeat("x", size)+`"`))
	}
	c, err := Read(session(t, reply("m0", 1, 100)+long("m1", 900_000)+long("m2", 300_000)+strings.TrimSpace(long("m3", 2_000_000))))
	if must(t, err); len(c.Calls) != 3 || c.Calls[0].InputSize != 900_002 || c.Calls[1].InputSize != 300_002 || c.Calls[2].InputSize != 2_000_002 {
		t.Errorf("got %+v", c.Calls)
	}
}
