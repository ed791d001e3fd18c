package cost_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/ui"
)

// TestScreensFit80By24 has long names, wide letters and large figures in every column.
func TestScreensFit80By24(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Commands())
	s.Config("budget: {window_usd: 200, week_tokens: 900M}\n")
	const command = "curl -H 'Authorization: Bearer Zq8xW3mK9pL2' https://example.com/a/long/way/down/the/site"
	projects := map[string]string{
		"/w/" + strings.Repeat("deep/", 50) + "end": ("-w-" + strings.Repeat("deep-", 50))[:200] + "-1a2b3c",
		"/w/" + strings.Repeat("語", 30):             "-w-" + strings.Repeat("-", 30),
		"/w/🎉 app":                                  "-w----app",
	}
	n := 0
	for cwd, folder := range projects {
		var lines strings.Builder
		for i := range 300 {
			n++
			at := time.Now().Add(time.Duration(i-300) * 30 * time.Minute).Format(time.RFC3339)
			fmt.Fprintf(&lines, `{"type":"assistant","cwd":%q,"timestamp":%q,"message":{"id":"m%d","model":"claude-sonnet-4-5-20250929","usage":{"input_tokens":5000,"output_tokens":9000,"cache_read_input_tokens":%d,"cache_creation_input_tokens":3000},`, cwd, at, n, 20000+3000*i)
			fmt.Fprintf(&lines, `"content":[{"type":"tool_use","id":"c%d","name":%q,"input":{"command":%q}}]}}`+"\n", n, []string{"Bash", "mcp__plugin_playwright_playwright__browser_snapshot", "mcp__atlassian__searchJiraIssuesUsingJql"}[i%3], command)
			fmt.Fprintf(&lines, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c%d","content":%q}]}}`+"\n", n, strings.Repeat("x", 2000-i))
		}
		s.Write(fmt.Sprintf("~/.claude/projects/%s/%08d-0.jsonl", folder, n), lines.String())
	}
	for _, row := range audit(s, "--by", "project").Get("rows.#.key").Array() {
		if projects[row.Str] == "" {
			t.Errorf("a project is named %s", row.Str)
		}
	}
	for _, line := range []string{"audit", "audit --by project", "audit --by model", "audit --by session", "audit last", "budget"} {
		cmd := s.Command(s.Bin, strings.Fields(line)...)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
		if err != nil {
			t.Fatal(err)
		}
		// The end of a terminal's output is an error on Linux.
		shown, _ := io.ReadAll(terminal)
		if err := errors.Join(cmd.Wait(), terminal.Close()); err != nil {
			t.Fatal(err)
		}
		rows := strings.Split(string(shown), "\r\n")
		if slices.ContainsFunc(rows, func(row string) bool { return ui.Width(row) > 80 }) || line != "audit last" && len(rows) > 24 || strings.Contains(string(shown), "Zq8x") {
			t.Errorf("%s:\n%s", line, shown)
		}
	}
}
