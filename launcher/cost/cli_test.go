package cost_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

func audit(s *clitest.Session, args ...string) gjson.Result {
	return gjson.Parse(s.Run(append([]string{"audit", "--json"}, args...)...).Stdout)
}

func sameDollars(t *testing.T, report, result gjson.Result) {
	t.Helper()
	got, want := report.Get("totals.cost_usd").Float(), result.Get("total_cost_usd").Float()
	if want == 0 || math.Abs(got-want) > 1e-9 || report.Get("totals.incomplete").Bool() {
		t.Errorf("the audit has %s, and Claude Code $%v", report.Get("totals|@ugly"), want)
	}
}

// addToUsage puts the fields into the usage of the stand-in's responses, one entry to each.
func addToUsage(t *testing.T, s *clitest.Session, fields []string) {
	target, _ := url.Parse(s.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	var sent atomic.Int64
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte("message_start")) {
			body = bytes.ReplaceAll(body, []byte(`"usage":{`), []byte(`"usage":{`+fields[int(sent.Add(1)-1)%len(fields)]))
		}
		r.Header.Del("Content-Length")
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), -1
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+server.URL)
}

func TestPricesAreClaudeCodes(t *testing.T) {
	t.Parallel()
	if slices.Compare(clitest.New(t, nil).Version(), []int{2, 1, 358}) < 0 {
		t.Skip("an older CLI has older prices")
	}
	list, err := os.ReadFile("prices.txt")
	if err != nil {
		t.Fatal(err)
	}
	models := []string{"opus", "claude-opus-4-20250514", "claude-sonnet-4-5-20250929[1m]"}
	for line := range strings.Lines(string(list)) {
		if !strings.HasPrefix(line, "#") {
			models = append(models, strings.Fields(line)[0])
		}
	}
	tiers := []string{
		``, `"speed":"fast",`, `"inference_geo":"us","speed":"standard","server_tool_use":{"web_search_requests":2},`,
		`"iterations":[{"type":"advisor_message","model":"claude-haiku-4-5","input_tokens":7000,"output_tokens":100,"cache_read_input_tokens":0,"cache_creation_input_tokens":0}],`,
		`"iterations":[],`, ``,
	}
	for _, model := range models {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			s := clitest.New(t, standin.Steps(len(tiers), func(step int, _ *standin.Request) standin.Reply {
				reply := standin.Use("Glob", map[string]any{"pattern": fmt.Sprint(step)})
				read := []int{9001, 9002, 9003, 9004, 100_000, 300_000}[step]
				if step == len(tiers)-1 {
					reply = standin.Reply{Text: "done"}
				}
				reply.Usage = &standin.Usage{Input: 1103, Output: 701, CacheRead: read, CacheWrite5m: 2309, CacheWrite1h: 3701}
				return reply
			}))
			addToUsage(t, s, tiers)
			s.Env = append(s.Env, "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1")
			result := gjson.Parse(s.Try(s.Claude, "-p", "go", "--tools=Glob", "--output-format=json", "--model="+model).Stdout)
			sameDollars(t, audit(s), result)
		})
	}
}

func TestAuditHasSubagentsSummariesAndForks(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, standin.Script(standin.Use("Agent", map[string]any{"description": "look", "prompt": "look", "subagent_type": "general-purpose"})))
	if slices.Compare(s.Version(), []int{2, 1, 358}) < 0 {
		t.Skip("an older CLI may not record what a summary cost")
	}
	id := gjson.Get(s.Try(s.Claude, "-p", "go", "--output-format=json").Stdout, "session_id").Str
	s.Try(s.Claude, "-c", "-p", "/compact")
	last := gjson.Parse(s.Try(s.Claude, "-c", "--fork-session", "-p", "more", "--output-format=json").Stdout)
	report := audit(s)
	sameDollars(t, report, last)
	if report.Get("totals.requests").Int() != int64(len(s.Requests())) || !report.Get(`causes.#(id=="subagents")`).Exists() || !report.Get(`causes.#(id=="compactions")`).Exists() {
		t.Errorf("%d requests were sent: %s", len(s.Requests()), report)
	}
	fork := audit(s, last.Get("session_id").Str)
	if kinds := audit(s, id).Get("compactions.#.kind").Raw; kinds != `["summary"]` || fork.Get("totals.requests").Int() != 1 || fork.Get("compactions.#").Int() != 0 {
		t.Errorf("the session has compactions %s, and its fork is %s", kinds, fork)
	}
}

func TestAuditOfAPrunedSession(t *testing.T) {
	t.Parallel()
	commands := slices.Concat(slices.Repeat([]string{"seq 100000 104000"}, 9), slices.Repeat([]string{"echo"}, 15))
	s := clitest.New(t, standin.Commands(commands...))
	s.NeedMods()
	run := func(args ...string) gjson.Result {
		return gjson.Parse(s.Run(append(args, "-p", "go", "--output-format=json", "--allowedTools=Bash")...).Stdout)
	}
	result := run()
	session := audit(s, "last")
	sameDollars(t, session, result)
	prune, requests := session.Get("compactions.0"), s.Requests()
	if prune.Get("kind").Str != "prune" || session.Get("requests.#").Int() != int64(len(requests)) {
		t.Fatalf("%d requests were sent: %s", len(requests), session)
	}
	if sent := requests[prune.Get("request").Int()-1].Usage.Context(); prune.Get("after").Int() != int64(sent) || prune.Get("before").Int() < int64(sent)+7000 {
		t.Errorf("the request after it had %d tokens: %s", sent, prune)
	}
	run("-c", "--fork-session")
	all, logged := audit(s), audit(s, "--decisions").Get(`decisions.#(kind=="prune")#.count`).Array()
	prunes := all.Get("pruning.prunes").Int()
	for _, count := range logged {
		prunes -= count.Int()
	}
	if prunes != 0 || all.Get("totals.requests").Int() != int64(len(s.Requests())) {
		t.Errorf("with a fork, %d requests were sent and the log has prunes %v: %s", len(s.Requests()), logged, all.Get("{totals,pruning}"))
	}

	plain := clitest.New(t, standin.Commands(commands...))
	plain.Config("prune: off\n")
	plain.Run("-p", "go", "--allowedTools=Bash")
	saved, estimate := audit(plain).Get("totals.cost_usd").Float()-result.Get("total_cost_usd").Float(), session.Get("pruning.saved_usd_estimate").Float()
	if t.Logf("saved $%.4f, estimated $%.4f", saved, estimate); math.Abs(estimate-saved) > 0.05*math.Abs(saved)+0.002 {
		t.Error("the estimate is more than 5% out")
	}
}

// onPlan answers as the API does to a subscriber whose 5-hour limit is used by each share in turn.
func onPlan(t *testing.T, shares ...float64) *clitest.Session {
	resets := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	s := clitest.New(t, standin.Steps(len(shares), func(step int, _ *standin.Request) standin.Reply {
		const prefix = "Anthropic-Ratelimit-Unified-"
		return standin.Reply{Text: fmt.Sprint("reply ", step), Header: http.Header{
			prefix + "Status": {"allowed"}, prefix + "5h-Utilization": {fmt.Sprint(shares[step])}, prefix + "5h-Reset": {resets},
		}}
	}))
	s.NeedMods()
	s.Env = append(s.Env, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=dummy")
	return s
}

func TestPlanIsWarnedOfAndHoldsOnePrompt(t *testing.T) {
	t.Parallel()
	s := onPlan(t, 0.72, 0.75, 0.93, 0.94)
	s.Config("budget: {block: on}\n")
	term := s.Interactive()
	for _, step := range []struct{ prompt, want string }{
		{"one", "72% of your plan's 5-hour limit is used"}, {"two", "reply 1"}, {"three", "93% of your plan's"}, {"four", "send it again"},
	} {
		term.Send(step.prompt)
		term.Wait(step.want)
	}
	held := len(s.Requests())
	// The held prompt is still in the box, or on older releases in the history.
	if slices.Compare(s.Version(), []int{2, 1, 358}) < 0 {
		term.Press("\x15\x1b[A")
		term.Wait("History")
	}
	term.Press("\r")
	term.Wait("reply 3")
	term.Exit()
	if sent := string(s.Last().Body); held != 3 || strings.Contains(sent, "of your plan") || strings.Count(sent, `"four"`) != 1 {
		t.Errorf("%d requests before the hold, and the last is %s", held, sent)
	}
	if logged := audit(s, "--decisions").Get(`decisions.#(reason=="budget")#.count`).Raw; logged != "[1,2]" {
		t.Errorf("refusals and warnings: %s", logged)
	}
	if shown := s.Run("budget").Stdout; !strings.Contains(shown, "94%") || !strings.Contains(shown, " ago") {
		t.Error(shown)
	}
}

func TestOwnBudgetHoldsOnePrintRun(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, func(*standin.Request) standin.Reply {
		return standin.Reply{Text: "done", Usage: &standin.Usage{Input: 950}}
	})
	s.NeedMods()
	s.Config("budget: {window_tokens: 1k, block: on}\n")
	for i, want := range []int{1, 1, 2, 3} {
		r := s.Try(s.Bin, "-p", "go")
		if len(s.Requests()) != want || (i == 1) != (r.Status == 1 && strings.Contains(r.Stderr, "send it again")) {
			t.Fatalf("after run %d there are %d requests: %+v", i+1, len(s.Requests()), r)
		}
	}
}
