package guard

import (
	"cmp"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/launcher/config"
	"claudecut/launcher/handoff"
	"claudecut/launcher/prune"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// maxStatus is far above the 2 KB that Claude Code sends.
const maxStatus = 1 << 20

// ReadStatus builds a Status from the JSON that Claude Code gives a status line,
// and from what the session's hooks have stored. window is the launcher's cap, or 0.
func ReadStatus(in io.Reader, window int, now time.Time) (*Status, error) {
	raw, err := io.ReadAll(io.LimitReader(in, maxStatus))
	doc := gjson.ParseBytes(raw)
	if err != nil || !doc.IsObject() || !gjson.Valid(doc.Raw) {
		return nil, ui.Errorf("statusline: the input is not a JSON object of at most 1 MiB").Hint("Claude Code runs this command, and sends it one")
	}
	dir := cmp.Or(doc.Get("workspace.project_dir").Str, doc.Get("cwd").Str, ".")
	cfg, err := config.Load(dir)
	s := &Status{
		Guard:  Guard{Profile: ProfileOf(cfg), Session: &Session{}},
		Title:  cmp.Or(doc.Get("model.display_name").Str, doc.Get("model.id").Str),
		Window: int(doc.Get("context_window.context_window_size").Int()),
	}
	if err != nil {
		s.Problem = err.Error()
	}
	s.Effort, s.Limit = doc.Get("effort.level").Str, Limit(dir, s.Window, window)
	usage := doc.Get("context_window.current_usage")
	for _, kind := range []string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"} {
		s.Context += max(0, int(usage.Get(kind).Int()))
	}
	if s.Context == 0 {
		latest, _ := transcript.Tail(doc.Get("transcript_path").Str)
		s.Context = latest.Tokens
	}
	until := func(unix gjson.Result) time.Duration {
		if unix.Int() <= 0 {
			return 0
		}
		return cmp.Or(time.Unix(unix.Int(), 0).Sub(now), -1)
	}
	s.CacheLeft = until(doc.Get("prompt_cache.expires_at"))
	for _, w := range [][2]string{{"5h", "five_hour"}, {"7d", "seven_day"}} {
		limit := doc.Get("rate_limits." + w[1])
		if used, left := limit.Get("used_percentage"), until(limit.Get("resets_at")); used.Type == gjson.Number && left >= 0 {
			s.Quotas = append(s.Quotas, Quota{w[0], used.Num, left})
		}
	}
	if id := doc.Get("session_id").Str; id != "" {
		*s.Session, _ = SessionOf(id).Load()
		pruning, _ := prune.Record(id).Load()
		if s.Pruned = pruning.Freed; s.near() {
			trail, _ := handoff.TrailOf(id).Load()
			s.Wrapped = trail.Wrapped
		}
	}
	return s, nil
}
