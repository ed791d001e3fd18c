package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"claudecut/launcher/claude"
	"claudecut/launcher/cost"
	"claudecut/launcher/prune"
	"claudecut/launcher/state"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

// A prune takes three steps, so that most requests pay for the first alone:
// pruneRequest says whether the history is worth a look, pruneLook whether a
// compaction should start, and pruneCompact what that compaction leaves.
func init() {
	on("SessionStart", pruneStart)
	on("prompt.submit", pruneRequest)
	on("PostToolBatch", pruneRequest)
	on("prune.ask", pruneAsk)
	on("prune.look", pruneLook)
	on("session.compact", pruneCompact)
	on("prune.read", pruneRead)
	on("SessionEnd", pruneEnd)
}

func pruneStart(e *Event, _ *Answer) error {
	idle := e.Get("seconds_since_last_response")
	summarised := e.Get("source").Str == "compact" && e.Agent == ""
	if !bool(e.Config.Prune) || !idle.Exists() && !summarised {
		return nil
	}
	return prune.Record(e.Session).Update(func(s *prune.Session) error {
		if summarised {
			s.Freed, s.LookAtRequest = 0, 0
		} else {
			s.Resume(time.Now(), time.Duration(idle.Float()*float64(time.Second)), e.Get("prompt_cache_likely_expired").Bool())
		}
		return nil
	})
}

func pruneRequest(e *Event, a *Answer) error {
	// A prompt typed during a turn rides on that turn's next request.
	if e.Agent != "" || e.Get("turnId").Exists() || a.Blocked() {
		return nil
	}
	if !e.Config.Prune {
		s, err := prune.Record(e.Session).Load()
		if s.Asked {
			a.Set("look", true)
		}
		return err
	}
	r := prune.Request{
		Now: time.Now(), Model: e.Model, TakenLifetime: time.Duration(e.Config.CacheTTL),
		Context: e.Usage.Context.Tokens + len(e.Get("tool_calls").Raw)/4,
	}
	if cache := e.Usage.PromptCache; cache != nil && cache.ExpiresAt != 0 {
		r.Lifetime, _ = time.ParseDuration(cache.TTL)
		r.CacheUsed = time.UnixMilli(cache.ExpiresAt).Add(-r.Lifetime)
	}
	look := false
	err := prune.Record(e.Session).Update(func(s *prune.Session) error {
		if r.Lifetime == 0 && s.Lifetime == 0 {
			r.Lifetime = recordedLifetime(e.Transcript)
		}
		look = s.Advance(r)
		return nil
	})
	if look && err == nil {
		a.Set("look", true)
	}
	return err
}

// recordedLifetime is that of the last cache write, for a release that does not tell it.
func recordedLifetime(path string) time.Duration {
	switch latest, _ := transcript.Tail(path); {
	case latest.Usage.CacheWrite1h > 0:
		return time.Hour
	case latest.Usage.CacheWrite5m > 0:
		return 5 * time.Minute
	}
	return 0
}

// pruneAsk remembers a /prune, since `-p /prune` ends before a compaction can start.
func pruneAsk(e *Event, a *Answer) error {
	return prune.Record(e.Session).Update(func(s *prune.Session) error {
		s.Asked = true
		a.Set("reply", "Old tool output will be pruned before the next request.")
		return nil
	})
}

// pruneFigures reads the history that the mod sent, and the figures that go with it.
func pruneFigures(e *Event) (*prune.Conversation, prune.Figures) {
	c, window := prune.Read(e.Get("history")), e.Get("compaction")
	c.RebuildAll = !(&claude.CLI{Version: window.Get("version").Str}).AtLeast(prune.FirstToResumeWhole)
	f := prune.Figures{Fixed: int(window.Get("fixed").Int())}
	f.Context = c.Context(e.Usage.Context.Tokens, f.Fixed)
	f.Price, _ = cost.Prices(e.Config.Prices).For(e.Model)
	return c, f
}

func pruneLook(e *Event, a *Answer) error {
	c, f := pruneFigures(e)
	// A full window starts its own compaction, which may fall back on a summary.
	limit := int(e.Get("compaction.limit").Int())
	full, obstacle := limit > 0 && e.Usage.Context.Tokens >= limit, c.Obstacle()
	if !e.Get("compaction.automatic").Bool() {
		obstacle = errors.New("auto-compact is off: type /prune, or turn it on in /config")
	}
	return prune.Record(e.Session).Update(func(s *prune.Session) error {
		due := s.Look(c.History, f).Reason != "" && !full
		if due && obstacle == nil {
			a.Set("start", true)
			return nil
		}
		if due && !s.Told {
			s.Told = true
			a.Tellf("old tool output is not pruned, since %v", obstacle)
		}
		s.Asked = false
		return nil
	})
}

// pruneCompact answers a compaction. The mod says who started it: the user with
// /prune ("asked"), a look ("due"), or else Claude Code, whose window is full.
// With neither a rewrite nor a skip, that last one becomes a summary.
func pruneCompact(e *Event, a *Answer) error {
	cause := e.Get("cause").Str
	if !bool(e.Config.Prune) && cause == "" {
		return nil
	}
	if e.Get("trigger").Str == "precompute" {
		a.Set("skip", "claudecut prunes when the window is full")
		return nil
	}
	// A record that cannot be read or written must not cost a prune of a full window.
	record := prune.Record(e.Session)
	s, _ := record.Load()
	c, f := pruneFigures(e)
	if cause == "" {
		f.Limit = f.Context
	}
	s.Asked = s.Asked || cause == "asked"
	plan := s.Look(c.History, f)
	s.Asked = false
	rewrite, err := pruneSave(e, c, plan)
	if err != nil {
		if cause != "" {
			a.Set("skip", ui.Text("claudecut: nothing was pruned, since "+err.Error()))
		}
		if plan.Reason != "" {
			// Trying at every request would fill the screen with this.
			s.Wait(f.Context, f.Context)
		}
		return record.Save(s)
	}
	a.Set("rewrite", rewrite)
	if e.Interactive {
		a.Tellf("pruned old tool output: %s tokens of context are now about %s", ui.Tokens(f.Context), ui.Tokens(f.Context-plan.Freed))
	}
	state.Log(state.Decision{Session: e.Session, Kind: "prune", Reason: string(plan.Reason), Tokens: f.Context, Freed: plan.Freed})
	s.Pruned(c.History, f, plan)
	return record.Save(s)
}

func pruneSave(e *Event, c *prune.Conversation, plan prune.Plan) (*prune.Rewrite, error) {
	if plan.Reason == "" {
		return nil, errors.New("there is no old tool output")
	}
	var rows []prune.Row
	if err := cmp.Or(c.Obstacle(), prune.Room(e.Transcript), json.Unmarshal([]byte(e.Get("rows").Raw), &rows)); err != nil {
		return nil, err
	}
	copies := prune.OpenCopies(e.Root, e.Session)
	rewrite, err := c.Rewrite(plan, rows, copies.Save)
	if err != nil {
		copies.Discard()
		return nil, fmt.Errorf("no copy could be saved: %w", err)
	}
	return rewrite, nil
}

// pruneRead lets the model read a copy where no launcher has added a rule for it.
// It answers only a question that no rule, hook or setting of the user's raised.
func pruneRead(e *Event, a *Answer) error {
	verdict := e.Get("verdict")
	for _, cause := range []string{"rule", "hook", "setting", "plugin", "ceiling"} {
		if verdict.Get(cause).Exists() {
			return nil
		}
	}
	if verdict.Get("decision").Str == "ask" && prune.IsCopy(e.Root, e.Get("input.file_path").Str) {
		a.Set("allow", true)
	}
	return nil
}

// pruneEnd learns the user's pauses, and keeps /rewind working after a resume.
func pruneEnd(e *Event, _ *Answer) error {
	record := prune.Record(e.Session)
	s, err := record.Load()
	if !e.Interactive || s.Requests+s.Prunes == 0 {
		return err
	}
	habits := s.Habits
	s.Habits = prune.Habits{}
	err = errors.Join(record.Save(s), prune.Learn(habits))
	if s.Prunes > 0 && e.Transcript != "" {
		err = errors.Join(err, transcript.CopyCheckpoints(e.Transcript))
	}
	return err
}
