package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func start(t testing.TB, model Model) *Server {
	t.Helper()
	s, err := Start(model)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// post sends messages, each "ROLE BLOCKS", and returns the response.
func post(t testing.TB, s *Server, messages ...string) gjson.Result {
	t.Helper()
	var list []string
	for _, m := range messages {
		role, blocks, _ := strings.Cut(m, " ")
		list = append(list, fmt.Sprintf(`{"role":%q,"content":[%s]}`, role, blocks))
	}
	response, err := http.Post(s.URL+"/v1/messages", "", strings.NewReader(`{"model":"m","messages":[`+strings.Join(list, ",")+`]}`))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(body)
}

// text is a block of that many tokens, marked if ttl is given.
func text(letter string, tokens int, ttl string) string {
	b := object{"type": "text", "text": strings.Repeat(letter, tokens*BytesPerToken)}
	if ttl != "" {
		b["cache_control"] = object{"type": "ephemeral", "ttl": ttl}
	}
	data, _ := json.Marshal(b)
	return string(data)
}

func TestCache(t *testing.T) {
	s := start(t, Script())
	a, b, c := text("a", 100, ""), text("b", 20, ""), text("c", 3, "")
	for _, step := range []struct {
		what   string
		pause  time.Duration
		blocks []string
		want   Usage
	}{
		{"no mark, no write", 0, []string{a, b}, Usage{Input: 120}},
		{"written up to the mark", 0, []string{a, text("b", 20, "5m"), c}, Usage{CacheWrite5m: 120, Input: 3}},
		{"no entry between marks", 0, []string{text("a", 100, "5m")}, Usage{CacheWrite5m: 100}},
		{"the longest prefix, with the mark moved", 4 * time.Minute, []string{a, b, text("c", 3, "5m")}, Usage{CacheRead: 120, CacheWrite5m: 3}},
		{"a read renews", 4 * time.Minute, []string{a, b, text("d", 5, "5m")}, Usage{CacheRead: 120, CacheWrite5m: 5}},
		{"an edit, and the shorter entry has expired", 0, []string{a, text("x", 20, "5m")}, Usage{CacheWrite5m: 120}},
		{"both lifetimes", 5 * time.Minute, []string{text("a", 100, "1h"), text("b", 20, "5m")}, Usage{CacheWrite1h: 100, CacheWrite5m: 20}},
		{"the long one is left", 59 * time.Minute, []string{a, text("b", 20, "5m")}, Usage{CacheRead: 100, CacheWrite5m: 20}},
		{"and then not", time.Hour, []string{a, text("b", 20, "1h")}, Usage{CacheWrite1h: 120}},
	} {
		s.Advance(step.pause)
		usage := post(t, s, "user "+strings.Join(step.blocks, ",")).Get("usage")
		requests := s.Requests()
		if got := requests[len(requests)-1].Usage; got != step.want || int(usage.Get("cache_read_input_tokens").Int()) != got.CacheRead {
			t.Errorf("%s: got %+v and %s, want %+v", step.what, got, usage, step.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := start(t, func(*Request) Reply { return Reply{Thinking: "hm", Text: "ok"} })
	hi, marked := text("a", 1, ""), text("a", 1, "5m")
	thought := "assistant " + strings.Trim(post(t, s, "user "+hi).Get("content").Raw, "[]")
	const call, result = `{"type":"tool_use","id":"x","name":"T","input":{}}`, `{"type":"tool_result","tool_use_id":"x","content":"r"}`
	const summary = `user {"type":"text","text":"This session is being continued from a previous conversation."}`
	refused := 0
	for _, c := range []struct {
		want     string
		messages []string
	}{
		{"", []string{"user " + marked, thought, "user " + hi}},
		{"", []string{"user " + hi, "assistant " + call, "assistant " + hi, "user " + result + "," + hi, "system " + hi}},
		{"", []string{summary, thought, "user " + hi}},
		{"signature", []string{summary, thought, "user " + hi, thought, "user " + hi}},
		{"signature", []string{"user " + text("b", 1, ""), thought, "user " + hi}},
		{"signature", []string{"user " + hi, strings.Replace(thought, `"hm"`, `"ha"`, 1), "user " + hi}},
		{"without `tool_result`", []string{"user " + hi, "assistant " + call, "user " + hi}},
		{"without `tool_result`", []string{"user " + hi, "assistant " + call, "user " + hi + "," + result}},
		{"unexpected `tool_use_id`", []string{"user " + result}},
		{"unexpected `tool_use_id`", []string{"user " + hi, "assistant " + call, "user " + result + "," + result}},
		{"unique", []string{"user " + hi, "assistant " + call, "user " + result, "assistant " + call, "user " + result}},
		{"non-empty", []string{"user " + text(" ", 1, "")}},
		{"non-empty", []string{"user " + hi, "assistant ", "user " + hi}},
		{"first message", []string{"assistant " + hi, "user " + hi}},
		{"must end", []string{"user " + hi, "assistant " + hi}},
		{"maximum of 4", []string{"user " + strings.Repeat(marked+",", 4) + marked}},
		{"1h mark", []string{"user " + marked + "," + text("a", 1, "1h")}},
		{"too long", []string{"user " + text("a", window+1, "")}},
	} {
		got := post(t, s, c.messages...).Get("error.message").Str
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%.200s: refused with %q, want %q", c.messages, got, c.want)
		}
		if c.want != "" {
			refused++
		}
	}
	if got := s.Refusals(); len(got) != refused {
		t.Errorf("recorded %d refusals, want %d", len(got), refused)
	}
}

func TestMemoryOfALongSession(t *testing.T) {
	s := start(t, Script())
	var messages []string
	sent := 0
	for i := range 2000 {
		messages = append(messages[max(0, len(messages)-40):], "user "+text(fmt.Sprintf("%04d", i), 250, ""))
		post(t, s, messages...)
		sent += len(messages) * 4000
	}
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	if requests := s.Requests(); m.HeapAlloc > 2*maxBodies || len(requests[0].Text()) < 4000 || requests[1999].Body == nil {
		t.Errorf("holds %d MB after %d MB of requests", m.HeapAlloc>>20, sent>>20)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"system":"s","tools":[{"name":"T"}],"messages":[{"role":"user","content":"hi"},{"content":[{"type":"thinking"}]},null]}`)
	s := start(f, Script())
	f.Fuzz(func(_ *testing.T, body string) {
		if r, err := s.parser.parse([]byte(body)); err == nil {
			_ = r.fault(r.spans(), 0)
			cache{}.charge(r.Model, r.spans(), 0, s.Tokens)
		}
	})
}
