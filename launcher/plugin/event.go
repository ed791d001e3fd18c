package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/launcher/config"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
)

// Event is a settings hook's input, or a mod event in that shape. Only the mod
// knows the fields from Interactive on.
type Event struct {
	Name       string
	Session    string
	Transcript string
	Cwd        string
	Model      string
	// Agent is set when the event is a subagent's.
	Agent string
	// Root is where the session started. A cd does not move it.
	Root   string
	Config *config.Config

	Interactive bool
	// Window is that of Options. Sh reports that the sh tool stands in for Bash.
	Window int
	Sh     bool
	Usage  Usage

	fields map[string]gjson.Result
}

// Usage is the session's figures. One that Claude Code does not have is zero.
type Usage struct {
	Context struct {
		// Tokens is the input of the last request, and Window is the model's own.
		Tokens, Window int
	}
	PromptCache *struct {
		IsWarm bool
		// ExpiresAt is in Unix milliseconds, and TTL is "5m" or "1h".
		ExpiresAt     int64
		TTL           string
		RecacheTokens int
	}
	RateLimits []struct {
		Kind        string
		PercentUsed float64
		ResetsAt    time.Time
	}
	Cost struct{ USD float64 }
}

func parseEvent(raw string) *Event {
	// One pass over the event, which may hold a whole history.
	e := &Event{fields: gjson.Parse(raw).Map()}
	e.Name, e.Session, e.Transcript = e.Get("hook_event_name").Str, e.Get("session_id").Str, e.Get("transcript_path").Str
	e.Cwd, e.Model, e.Agent = e.Get("cwd").Str, e.Get("model").Str, cmp.Or(e.Get("agent_id").Str, e.Get("agentId").Str)
	if mod := e.Get("claudecut"); mod.Exists() {
		e.Root, e.Interactive = mod.Get("root").Str, mod.Get("interactive").Bool()
		e.Window, e.Sh = int(mod.Get("window").Int()), mod.Get("sh").Bool()
		_ = json.Unmarshal([]byte(mod.Get("usage").Raw), &e.Usage)
	}
	e.Root = cmp.Or(e.Root, e.Cwd, ".")
	// The id names a folder.
	if e.Session == "" || len(e.Session) > 100 || strings.ContainsAny(e.Session, `/\.`) {
		e.Session = state.Key(e.Session)
	}
	return e
}

// Get reads one of the event's own fields, by gjson path.
func (e *Event) Get(path string) gjson.Result {
	name, rest, deeper := strings.Cut(path, ".")
	if deeper {
		return e.fields[name].Get(rest)
	}
	return e.fields[name]
}

// Answer is what the handlers of an event decided.
type Answer struct {
	messages, context []string
	reason            string
	data              map[string]any
}

// Tellf shows the user a line. It costs no tokens.
func (a *Answer) Tellf(format string, args ...any) {
	a.messages = append(a.messages, ui.Lines(fmt.Sprintf(format, args...)))
}

// AddContext gives the model text, which every later request pays for.
func (a *Answer) AddContext(text string) { a.context = append(a.context, text) }

// Blockf stops what the event announces, and says why.
func (a *Answer) Blockf(format string, args ...any) {
	a.reason = ui.Lines(fmt.Sprintf(format, args...))
}

// Blocked reports whether an earlier handler has stopped the event.
func (a *Answer) Blocked() bool { return a.reason != "" }

// Set hands the mod a value, as answer.data[key].
func (a *Answer) Set(key string, value any) {
	if a.data == nil {
		a.data = map[string]any{}
	}
	a.data[key] = value
}

// output is the answer in the form of a settings hook's.
func (a *Answer) output(event string) map[string]any {
	out := map[string]any{}
	if len(a.messages) > 0 {
		out["systemMessage"] = strings.Join(a.messages, "\n")
	}
	if len(a.context) > 0 {
		out["hookSpecificOutput"] = map[string]string{"hookEventName": event, "additionalContext": strings.Join(a.context, "\n\n")}
	}
	if a.Blocked() {
		out["decision"], out["reason"] = "block", a.reason
	}
	if a.data != nil {
		out["data"] = a.data
	}
	return out
}
