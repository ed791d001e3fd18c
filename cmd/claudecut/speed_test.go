package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
	"claudecut/launcher/ui"
)

// timed is a row of docs/speed.md. A command's first word names a program in
// stopwatch.programs, and before is a shell command that runs ahead of each turn.
type timed struct {
	name, ours, peer, stdin, before string
	runs                            int
}

type stopwatch struct {
	*clitest.Session
	b        *testing.B
	programs map[string]string
	table    *ui.Table
}

func (w *stopwatch) once(line, stdin string) time.Duration {
	words := strings.Split(line, " ")
	cmd := w.Command(cmp.Or(w.programs[words[0]], words[0]), words[1:]...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		w.b.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	return time.Since(start)
}

// peak asks GNU time, since a child's own count starts at the size of its parent.
func (w *stopwatch) peak(line, stdin string) string {
	words := strings.Split(line, " ")
	w.Stdin = stdin
	out := strings.Fields(w.Try(w.programs["time"], slices.Concat([]string{"-f", "%M", w.programs[words[0]]}, words[1:])...).Stderr)
	var kb int
	if _, err := fmt.Sscan(out[len(out)-1], &kb); err != nil {
		return "-"
	}
	return fmt.Sprint(kb / 1000)
}

// time takes turns between ours and the peer, so that both meet the same load.
func (w *stopwatch) time(rows ...timed) {
	for _, row := range rows {
		if only := os.Getenv("CLAUDECUT_TEST_ONLY"); !strings.Contains(row.name, only) {
			continue
		}
		prepare := func() {
			if row.before != "" {
				w.Try("/bin/sh", "-c", row.before)
			}
		}
		prepare()
		cells := []string{row.name, "", w.peak(row.ours, row.stdin), row.peer, "", ""}
		var ours, peer []time.Duration
		for range cmp.Or(row.runs, 101) {
			prepare()
			if ours = append(ours, w.once(row.ours, row.stdin)); row.peer != "" {
				peer = append(peer, w.once(row.peer, row.stdin))
			}
		}
		cells[1] = fmt.Sprintf("%.1f", median(ours))
		if row.peer != "" {
			cells[4], cells[5] = fmt.Sprintf("%.1f", median(peer)), fmt.Sprintf("%.2f", median(peer)/median(ours))
		}
		w.table.Row(cells...)
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// BenchmarkSpeed times each verb and hook as a whole process. scripts/time runs it.
func BenchmarkSpeed(b *testing.B) {
	if os.Getenv("CLAUDECUT_TEST_CCUSAGE") == "" {
		b.Skip("needs the peers: run scripts/time")
	}
	s := clitest.New(b, standin.Commands("seq 3000", "ls"))
	node, _ := exec.LookPath("node")
	s.Env = append(s.Env, "PATH="+filepath.Dir(node)+":/usr/bin:/bin")
	w := &stopwatch{s, b, map[string]string{
		"claudecut": s.Bin, "claude": s.Claude, "ccusage": os.Getenv("CLAUDECUT_TEST_CCUSAGE"),
		"ccstatusline": os.Getenv("CLAUDECUT_TEST_CCSTATUSLINE"), "time": os.Getenv("CLAUDECUT_TEST_TIME"),
	}, ui.NewTable("", ">ms", ">MB", "peer", ">ms", ">times faster")}
	s.Run("-p", "a first session")
	w.sessions()
	w.hooks()
	w.reports()
	w.predictions()
	fmt.Print(w.table)
	b.ReportMetric(0, "ns/op")
}

func (w *stopwatch) sessions() {
	w.time(
		timed{name: "launch, up to the exec", ours: "claudecut --show"},
		timed{name: "launch with sh", ours: "claudecut --preset sh --show"},
		timed{name: "config", ours: "claudecut config"},
		timed{name: "profile", ours: "claudecut profile show"},
		timed{name: "handoff", ours: "claudecut handoff"},
		timed{name: "checkup", ours: "claudecut checkup", runs: 21},
		timed{name: "setup", ours: "claudecut setup --yes", before: ui.Quote(w.Bin, "uninstall", "--yes"), runs: 21},
		timed{name: "uninstall", ours: "claudecut uninstall --yes", before: ui.Quote(w.Bin, "setup", "--yes"), runs: 21},
		timed{name: "skills export", ours: "claudecut skills export", before: "rm -f *.zip", runs: 21},
		timed{name: "completion", ours: "claudecut completion zsh"},
		timed{name: "mini-sh, start to exit", ours: "claudecut mini-sh"},
		timed{name: "mcp-server, start to exit", ours: "claudecut mcp-server"},
		timed{name: "a whole -p hi", ours: "claudecut -p hi --no-session-persistence", peer: "claude -p hi --no-session-persistence", runs: 21},
		timed{name: "a whole -p hi with sh", ours: "claudecut --preset sh -p hi --no-session-persistence", peer: "claude -p hi --no-session-persistence", runs: 21},
		timed{name: "context", ours: "claudecut context", runs: 3},
		timed{name: "checkup --deep", ours: "claudecut checkup --deep", runs: 1},
		timed{name: "bench", ours: "claudecut bench", runs: 1},
	)
}

func (w *stopwatch) hooks() {
	paths, _ := filepath.Glob(w.Path("~/.claude/projects/*/*.jsonl"))
	session, _ := os.ReadFile(paths[0])
	w.Write("~/large.jsonl", strings.Repeat(string(session), 40_000_000/len(session)+1))
	for size, path := range map[string]string{"": paths[0], ", 40 MB transcript": w.Path("~/large.jsonl")} {
		common := fmt.Sprintf(`"session_id":"s","cwd":%q,"transcript_path":%q`, w.Project, path)
		w.time(timed{
			name: "statusline" + size, ours: "claudecut statusline", peer: "ccstatusline", runs: 21,
			stdin: `{` + common + `,"model":{"id":"claude-opus-5-6","display_name":"Opus 5.6"}}`,
		})
		for _, event := range []string{"SessionStart", "prompt.submit", "PostToolBatch", "turn.complete", "PreCompact", "SessionEnd"} {
			w.time(timed{name: "hook " + event + size, ours: "claudecut hook", stdin: `{` + common + `,"hook_event_name":"` + event + `",` +
				`"model":"claude-opus-5-6","text":"fix the parser","source":"startup","trigger":"auto",` +
				`"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"` + strings.Repeat("a line\\n", 500) + `"}],` +
				`"claudecut":{"interactive":true,"window":200000,"usage":{"context":{"tokens":60000,"window":1000000}}}}`})
		}
	}
}

func (w *stopwatch) reports() {
	const ccusage, forget = "ccusage claude daily --offline --json", "rm -rf ~/.cache/claudecut/audit"
	w.time(timed{name: "audit, one session", ours: "claudecut audit --json", peer: ccusage, before: forget, runs: 21})
	dir := os.Getenv("CLAUDECUT_TEST_TRANSCRIPTS")
	if dir == "" {
		return
	}
	w.Try("cp", "-R", filepath.Join(dir, "projects"), w.Path("~/.claude"))
	w.time(
		timed{name: "audit, no cache", ours: "claudecut audit --json", peer: ccusage, before: forget, runs: 11},
		timed{name: "audit, nothing changed", ours: "claudecut audit --json", peer: ccusage, before: "sleep 0.1", runs: 21},
		timed{name: "audit, one file changed", ours: "claudecut audit --json", peer: ccusage, runs: 21,
			before: `cd ~/.claude/projects; set -- */*.jsonl; shift $(($# / 2)); echo >> "./$1"`},
		timed{name: "budget", ours: "claudecut budget", peer: "ccusage claude blocks --active --offline --json", runs: 11},
		timed{name: "bench --replay", ours: "claudecut bench --replay", runs: 3},
	)
}

func (w *stopwatch) predictions() {
	const task = "fix-the-timeout-when-parsing-a-config-header"
	for _, repo := range filepath.SplitList(os.Getenv("CLAUDECUT_TEST_REPOS")) {
		w.Project = repo
		size := fmt.Sprintf(", %s files", ui.Count(strings.Count(w.Try("find", ".", "-name", ".git", "-prune", "-o", "-type", "f", "-print").Stdout, "\n")))
		w.time(
			timed{name: "predict, first index" + size, ours: "claudecut predict " + task, before: "rm -rf ~/.cache/claudecut/index", runs: 3},
			timed{name: "predict" + size, ours: "claudecut predict " + task, runs: 31},
			timed{name: "task --show" + size, ours: "claudecut task --show " + task, runs: 31},
			timed{name: "index" + size, ours: "claudecut index", runs: 31},
		)
	}
}
