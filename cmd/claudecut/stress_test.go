package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

var (
	jobForm  = regexp.MustCompile(`job (\w+) of (\d+) steps`)
	noteForm = regexp.MustCompile(`^\[pruned [^]]+\] (/.*)`)
)

// job is the prompt that has worker go on until its history holds that many results.
func job(name string, steps int) string { return fmt.Sprintf("job %s of %d steps", name, steps) }

// worker goes by the request alone, so it serves many sessions, retries and resumes.
func worker(r *standin.Request) standin.Reply {
	jobs, step := jobForm.FindAllStringSubmatch(r.Text(), -1), len(r.Results())
	if len(jobs) == 0 || len(r.Tools) == 0 || r.IsSummary() || jobs[len(jobs)-1][2] == fmt.Sprint(step) {
		return standin.Reply{Text: "finished"}
	}
	reply := standin.Shell(r, fmt.Sprintf("seq -f '%s é %d %%g' 400", jobs[0][1], step))
	reply.Thinking, reply.Text = "Hm.", fmt.Sprintf("Step %d.", step)
	return reply
}

// stressed is a scratch home in which every request finds the cache expired, so
// that a job is first pruned after 11 steps, and then after every fourth.
func stressed(t *testing.T, model standin.Model) *clitest.Session {
	t.Helper()
	t.Parallel()
	s := clitest.New(t, model)
	s.NeedMods()
	s.Env = append(s.Env, "CLAUDECUT_CACHE_TTL=1ns")
	return s
}

// wantWhole checks that the last request of a job holds each reply, and each result
// or the path of its exact copy. It returns those paths.
func wantWhole(t *testing.T, s *clitest.Session, name string, steps int) (copies []string) {
	t.Helper()
	var last *standin.Request
	for _, r := range s.Requests() {
		if r.IsSummary() || r.Refusal != nil {
			t.Fatalf("a request was a summary, or refused: %v", r.Refusal)
		}
		if strings.Contains(r.Text(), job(name, steps)) {
			last = r
		}
	}
	if last == nil || len(last.Results()) != steps {
		t.Fatalf("job %s did not reach step %d", name, steps)
	}
	interrupted := false
	for i, result := range last.Results() {
		got, _, _ := strings.Cut(result.Content.String(), "\n\n<system-reminder>")
		if m := noteForm.FindStringSubmatch(got); m != nil {
			saved, _ := os.ReadFile(m[1])
			got, _, _ = strings.Cut(string(saved), "\n\n<system-reminder>")
			copies = append(copies, m[1])
		}
		// Claude Code records a result a moment late, so a kill may cost that of the step in hand.
		if !interrupted && strings.HasPrefix(got, "[Tool call interrupted") {
			interrupted = true
			continue
		}
		var want []string
		for line := range 400 {
			want = append(want, fmt.Sprintf("%s é %d %d", name, i, line+1))
		}
		if strings.TrimSpace(got) != strings.Join(want, "\n") || !strings.Contains(last.Text(), fmt.Sprintf("Step %d.", i)) {
			t.Fatalf("job %s lost step %d: %.200q", name, i, result.Content)
		}
	}
	return copies
}

func wantPruned(t *testing.T, s *clitest.Session, name string, steps int) []string {
	t.Helper()
	copies := wantWhole(t, s, name, steps)
	if len(copies) == 0 {
		t.Fatalf("job %s was not pruned", name)
	}
	return copies
}

func TestTwentySessionsAtOnce(t *testing.T) {
	const sessions, steps = 20, 12
	s := stressed(t, worker)
	var running sync.WaitGroup
	for i := range sessions {
		// Ids that start alike share a folder of copies.
		id := fmt.Sprintf("--session-id=00000000-0000-4000-8000-%012d", i)
		cmd := s.Command(s.Bin, id, "--preset", []string{"read-edit", "sh"}[i%2], "--allowedTools=Bash", "-p", job(fmt.Sprint("n", i), steps))
		running.Go(func() {
			if out, err := cmd.Output(); err != nil || string(out) != "finished\n" {
				t.Errorf("session %d: %v: %s", i, err, out)
			}
		})
	}
	running.Wait()
	for i := range sessions {
		wantPruned(t, s, fmt.Sprint("n", i), steps)
	}
	log, _ := os.ReadFile(s.Path("~/.local/state/claudecut/decisions.jsonl"))
	if n := bytes.Count(log, []byte(`"kind":"prune"`)); n != sessions {
		t.Errorf("%d prunes were logged", n)
	}
}

func TestOddPaths(t *testing.T) {
	for _, preset := range []string{"read-edit", "sh"} {
		t.Run(preset, func(t *testing.T) {
			var next atomic.Pointer[string]
			s := stressed(t, func(r *standin.Request) standin.Reply {
				if path := next.Swap(nil); path != nil && preset == "sh" {
					return standin.Shell(r, `cat "`+*path+`"`)
				} else if path != nil {
					return standin.Use("Read", map[string]any{"file_path": *path})
				}
				return worker(r)
			})
			dir := filepath.Join(filepath.Dir(s.Home), "Zoë's 作業 (old) [2]")
			binary, err := os.ReadFile(s.Bin)
			if s.Bin = filepath.Join(dir, "claudecut"); err != nil || os.Mkdir(dir, 0o700) != nil || os.WriteFile(s.Bin, binary, 0o700) != nil {
				t.Fatal("cannot copy the binary")
			}
			scratch, err := s.Scratch(dir)
			if err != nil {
				t.Fatal(err)
			}
			s.Home, s.Project, s.Env = scratch.Home, scratch.Project, append(s.Env, scratch.Env...)
			s.Run("--preset", preset, "--allowedTools=Bash(seq:*)", "-p", job("a", 12))
			next.Store(&wantPruned(t, s, "a", 12)[0])
			s.Run("--preset", preset, "-p", "--continue", job("a", 13))
			if got := s.Last().Results()[12]; got.IsError || !strings.Contains(got.Content.String(), "a é 0 400") {
				t.Errorf("reading a copy gave %.300s", got.Content)
			}
		})
	}
}

// A file in the place of a folder fails each write as a full disk does, for root too.
func TestFoldersThatCannotBeWritten(t *testing.T) {
	for _, preset := range []string{"read-edit", "sh"} {
		t.Run(preset, func(t *testing.T) {
			s := stressed(t, standin.Commands("true", "touch done"))
			s.Write("~/.local/state/claudecut", "")
			s.Write("~/.cache/claudecut/passes", "")
			if s.Run("--preset", preset, "--allowedTools=Bash", "-p", "go"); !s.Exists("done") {
				t.Errorf("the command gave %s", s.Last().Results()[1].Content)
			}
		})
	}
}

func TestAFailingAPIAroundAPrune(t *testing.T) {
	for name, failure := range map[string]standin.Reply{
		"429": {Status: 429, Text: "slow down"}, "529": {Status: 529, Text: "overloaded"},
		"dropped stream": {Thinking: "Hm.", Text: "Half a", Drop: true},
	} {
		for _, retries := range []string{"0", "3"} {
			t.Run(name+" with "+retries+" retries", func(t *testing.T) {
				var failed sync.Map
				s := stressed(t, func(r *standin.Request) standin.Reply {
					// The request before the first prune, and the first after it.
					if step := len(r.Results()); step == 10 || step == 11 {
						if _, again := failed.LoadOrStore(step, true); !again {
							return failure
						}
					}
					return worker(r)
				})
				s.Env = append(s.Env, "CLAUDE_CODE_MAX_RETRIES="+retries)
				for range 3 {
					if s.Try(s.Bin, "--allowedTools=Bash", "-p", "--continue", job("a", 16)).Status == 0 {
						break
					}
				}
				// An older release cannot prune once a prompt has come straight after a result.
				if copies := wantWhole(t, s, "a", 16); len(copies) == 0 && slices.Compare(s.Version(), []int{2, 1, 358}) >= 0 {
					t.Error("nothing was pruned")
				}
				if strings.Contains(s.Last().Text(), "API Error") {
					t.Error("the model is sent an error as its own words")
				}
			})
		}
	}
}

// children lists the processes that one of the test's own has started, whose command line matches.
func children(pid int, pattern string) []string {
	out, _ := exec.Command("pgrep", "-P", strconv.Itoa(pid), "-f", pattern).Output()
	return strings.Fields(string(out))
}

// runAnd runs a job, and calls meddle again and again while it lasts.
func runAnd(t *testing.T, s *clitest.Session, prompt string, meddle func(cli *os.Process)) error {
	t.Helper()
	cmd := s.Command(s.Bin, "--allowedTools=Bash", "-p", "--continue", prompt)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(time.Millisecond):
			meddle(cmd.Process)
		}
	}
}

func TestKillingTheHooks(t *testing.T) {
	s := stressed(t, worker)
	random, kills := rand.New(rand.NewPCG(1, 2)), 0
	err := runAnd(t, s, job("a", 24), func(cli *os.Process) {
		for _, hook := range children(cli.Pid, "claudecut hook") {
			if pid, _ := strconv.Atoi(hook); syscall.Kill(pid, syscall.SIGKILL) == nil {
				kills++
				time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
			}
		}
	})
	if wantWhole(t, s, "a", 24); err != nil || kills == 0 {
		t.Fatalf("%d kills: %v", kills, err)
	}
	s.Run("--allowedTools=Bash", "-p", "--continue", job("a", 25))
	wantPruned(t, s, "a", 25)
}

func TestKillingClaudeCodeInAPrune(t *testing.T) {
	for moment, sign := range map[string]struct{ files, text, end string }{
		"a copy is saved":      {"~/.local/state/claudecut/out/*/*/*", "", ""},
		"the prune is decided": {"~/.local/state/claudecut/decisions.jsonl", `"prune"`, ""},
		"it is recorded":       {"~/.claude/projects/*/*.jsonl", "compact_boundary", "\n"},
	} {
		t.Run(moment, func(t *testing.T) {
			s := stressed(t, worker)
			err := runAnd(t, s, job("a", 40), func(cli *os.Process) {
				if files, _ := filepath.Glob(s.Path(sign.files)); len(files) > 0 {
					if data, _ := os.ReadFile(files[0]); bytes.Contains(data, []byte(sign.text)) && bytes.HasSuffix(data, []byte(sign.end)) {
						_ = cli.Kill()
					}
				}
			})
			before := len(s.Requests())
			s.Run("--allowedTools=Bash", "-p", "--continue", job("a", 16))
			// Claude Code's transcript may lag by the step in hand.
			if kept := len(s.Requests()[before].Results()); err == nil || kept < before-2 {
				t.Fatalf("%d steps of %d were resumed, after: %v", kept, before, err)
			}
			wantPruned(t, s, "a", 16)
		})
	}
}

// BenchmarkLongSession shows whether a request costs more as a session goes on.
func BenchmarkLongSession(b *testing.B) {
	const requests, stretch = 2000, 250
	for _, pruning := range []string{"on", "off"} {
		b.Run("prune="+pruning, func(b *testing.B) {
			var s *clitest.Session
			var cli atomic.Pointer[exec.Cmd]
			var summaries, largest atomic.Int64
			since := time.Now()
			steps := standin.Steps(requests, func(i int, r *standin.Request) standin.Reply {
				if largest.Store(max(largest.Load(), int64(r.Usage.Context()))); (i+1)%stretch == 0 {
					b.Logf("request %d: %v each, at most %d tokens, %d summaries so far, resident KB and CPU time:%s", i+1,
						time.Since(since).Round(time.Second/4)/stretch, largest.Swap(0), summaries.Load(), resident(cli.Load().Process.Pid))
					since = time.Now()
				}
				s.Forget()
				reply := standin.Use("Read", map[string]any{"file_path": s.Path(fmt.Sprint("file", i))})
				reply.Thinking, reply.Text = "Hm.", fmt.Sprintf("Step %d.", i)
				return reply
			})
			s = clitest.New(b, func(r *standin.Request) standin.Reply {
				if r.IsSummary() {
					summaries.Add(1)
				}
				return steps(r)
			})
			for i := range requests {
				s.Write(fmt.Sprint("file", i), strings.Repeat(fmt.Sprintf("a line of file %d\n", i), 20+i*37%300))
			}
			// Not s.Command, which has less patience.
			cmd := exec.CommandContext(b.Context(), s.Bin, "-p", "--output-format=json", "go")
			cmd.Dir, cmd.Env = s.Project, append(slices.Clone(s.Env), "CLAUDECUT_PRUNE="+pruning)
			cli.Store(cmd)
			out, err := cmd.Output()
			if err != nil || gjson.GetBytes(out, "result").Str != "done" || len(s.Refusals()) > 0 {
				b.Fatalf("%v: %s; refused: %q", err, out, s.Refusals())
			}
			b.ReportMetric(gjson.GetBytes(out, "total_cost_usd").Num, "dollars")
			transcripts, _ := filepath.Glob(s.Path("~/.claude/projects/*/*.jsonl"))
			transcript, _ := os.ReadFile(transcripts[0])
			b.ReportMetric(float64(len(transcript))/1e6, "transcript-MB")
			b.ReportMetric(float64(summaries.Load()), "summaries")
			b.ReportMetric(float64(bytes.Count(transcript, []byte(`"compact_boundary"`)))-float64(summaries.Load()), "prunes")
		})
	}
}

// resident gives the memory and CPU time of Claude Code and of the hook that it keeps.
func resident(pid int) string {
	pids := append(children(pid, "hook --lines"), strconv.Itoa(pid))
	out, _ := exec.Command("ps", "-o", "rss=,time=", "-p", strings.Join(pids, ",")).Output()
	return " " + strings.Join(strings.Fields(string(out)), " ")
}
