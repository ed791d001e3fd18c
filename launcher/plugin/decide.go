package plugin

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"claudecut/launcher/cost"
	"claudecut/launcher/guard"
	"claudecut/launcher/state"
	"claudecut/launcher/transcript"
)

// amend applies edit to a record, and takes its lock only if that changes it.
// edit may run twice.
func amend[T any](r state.Record[T], edit func(*T)) error {
	before, err := r.Load()
	after := before
	if edit(&after); err == nil && reflect.DeepEqual(before, after) {
		return nil
	}
	return r.Update(func(v *T) error { edit(v); return nil })
}

// decide runs the guard's steps, and acts only once their outcome is stored:
// a refusal that is not remembered would be made for ever.
func decide(e *Event, a *Answer, steps func(*guard.Guard)) error {
	g := guard.Guard{Profile: guard.ProfileOf(e.Config), Figures: guardFigures(e)}
	err := amend(guard.SessionOf(e.Session), func(s *guard.Session) {
		g.Session, g.Verdicts = s, nil
		steps(&g)
	})
	if err != nil {
		return err
	}
	for _, v := range g.Verdicts {
		if v.Kind != "" {
			state.Log(state.Decision{Session: e.Session, Kind: v.Kind, Reason: v.Reason, Tokens: g.Context})
		}
		if v.Tell != "" {
			a.Tellf("%s", v.Tell)
		}
		if v.Context != "" {
			a.AddContext(v.Context)
		}
		if v.Refuse != "" {
			a.Blockf("%s", v.Refuse)
		}
	}
	return nil
}

func guardFigures(e *Event) guard.Figures {
	window := cmp.Or(e.Usage.Context.Window, int(e.Get("context_window.context_window_size").Int()))
	f := guard.Figures{
		Context: e.Usage.Context.Tokens, Limit: guard.Limit(e.Root, window, e.Window), Effort: e.Get("effort.level").Str,
		PlainAPI: slices.ContainsFunc([]string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS"}, isOn), Warm: true,
	}
	var latest transcript.Latest
	// A resumed session has no figures for its cache until its first response.
	if f.Context == 0 || e.Usage.PromptCache == nil {
		latest, _ = transcript.Tail(e.Transcript)
		f.Context = cmp.Or(f.Context, latest.Tokens)
	}
	cache, lifetime, used := e.Usage.PromptCache, 5*time.Minute, latest.Time
	if cache != nil && cache.TTL == "1h" || latest.Usage.CacheWrite1h > 0 {
		lifetime = time.Hour
	}
	if cache != nil {
		used = time.UnixMilli(cache.ExpiresAt).Add(-lifetime)
	}
	if expired := e.Get("prompt_cache_likely_expired"); expired.Exists() && e.Config.CacheTTL == 0 {
		f.Warm = !expired.Bool()
	} else if !used.IsZero() {
		f.Warm = time.Since(used) < cmp.Or(time.Duration(e.Config.CacheTTL), lifetime)
	}
	if !latest.Compacted {
		f.Context = cmp.Or(f.Context, int(e.Get("context_tokens").Int()))
	}
	f.Model = cost.Canonical(cmp.Or(e.Model, latest.Model))
	f.Rates = guard.RatesOf(cost.Prices(e.Config.Prices), cmp.Or(e.Model, latest.Model), f.Context, lifetime == time.Hour)
	return f
}

// isOn reads a variable as Claude Code reads a switch.
func isOn(variable string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(os.Getenv(variable))))
}
