package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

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
		look = s.Advance(r)
		return nil
	})
	if look && err == nil {
		a.Set("look", true)
	}
	return err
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
func pruneFigures(e *Event, s *prune.Session) (*prune.Conversation, prune.Figures) {
	c := prune.Read(e.Get("history"))
	window := e.Get("compaction")
	f := prune.Figures{
		Fixed: int(window.Get("fixed").Int()), Limit: int(window.Get("limit").Int()),
		Lifetime: s.BilledLifetime(), Expired: s.Expired, Asked: s.Asked,
	}
	f.Context = c.Context(e.Usage.Context.Tokens, f.Fixed)
	if s.LastPrune > 0 {
		f.LastPrune = c.History.Requests() - (s.Requests - s.LastPrune)
	}
	f.Price, _ = cost.Prices(e.Config.Prices).For(e.Model)
	return c, f
}

func pruneLook(e *Event, a *Answer) error {
	return prune.Record(e.Session).Update(func(s *prune.Session) error {
		c, f := pruneFigures(e, s)
		plan := prune.Decide(c.History, f)
		start := plan.Reason != "" && e.Get("compaction.automatic").Bool()
		s.Wait(f.Context, plan.Lacking)
		s.Asked = s.Asked && start
		if start {
			a.Set("start", true)
		} else if plan.Reason != "" && !s.Told {
			s.Told = true
			a.Tellf("old tool output is not pruned while auto-compact is off: type /prune, or turn it on in /config")
		}
		return nil
	})
}

// pruneCompact answers a compaction. The mod says who started it: the user with
// /prune ("asked"), a look ("due"), or else Claude Code, whose window is full.
func pruneCompact(e *Event, a *Answer) error {
	cause := e.Get("cause").Str
	if !bool(e.Config.Prune) && cause == "" {
		return nil
	}
	if e.Get("trigger").Str == "precompute" {
		a.Set("skip", "claudecut prunes when the window is full")
		return nil
	}
	record := prune.Record(e.Session)
	s, _ := record.Load()
	c, f := pruneFigures(e, &s)
	f.Asked, s.Asked = f.Asked || cause == "asked", false
	if cause == "" {
		f.Limit = f.Context
	}
	plan := prune.Decide(c.History, f)
	if plan.Reason == "" {
		if cause != "" {
			a.Set("skip", "claudecut: there is no old tool output to prune")
		}
		return record.Save(s)
	}
	rewrite, err := pruneSave(e, c, plan)
	if err != nil {
		why := fmt.Sprintf("claudecut: nothing was pruned, since no copy could be saved: %v", err)
		if cause != "" {
			a.Set("skip", ui.Text(why))
		}
		// Trying at every request would fill the screen with this.
		s.Wait(f.Context, f.Context)
		return errors.Join(err, record.Save(s))
	}
	a.Set("rewrite", rewrite)
	if e.Interactive || f.Asked {
		a.Tellf("pruned old tool output: %s tokens of context are now %s", ui.Tokens(f.Context), ui.Tokens(f.Context-plan.Freed))
	}
	state.Log(state.Decision{Session: e.Session, Kind: "prune", Reason: string(plan.Reason), Tokens: f.Context, Freed: plan.Freed})
	s.Prunes, s.Freed, s.LastPrune = s.Prunes+1, s.Freed+plan.Freed, s.Requests
	f.Context, f.Limit = f.Context-plan.Freed, 0
	s.Wait(f.Context, prune.Decide(plan.Apply(c.History), f).Lacking)
	return record.Save(s)
}

func pruneSave(e *Event, c *prune.Conversation, plan prune.Plan) (*prune.Rewrite, error) {
	var rows []prune.Row
	if err := json.Unmarshal([]byte(e.Get("rows").Raw), &rows); err != nil {
		return nil, err
	}
	copies, err := prune.OpenCopies(e.Root, e.Session)
	if err != nil {
		return nil, err
	}
	rewrite, err := c.Rewrite(plan, rows, copies.Save)
	if err != nil {
		copies.Discard()
	}
	return rewrite, err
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
	if verdict.Get("decision").Str == "ask" && prune.IsCopy(e.Root, e.Get("input.file_path").Str+e.Get("input.path").Str) {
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
