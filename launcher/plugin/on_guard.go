package plugin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"claudecut/launcher/guard"
	"claudecut/launcher/handoff"
)

func init() {
	on("SessionStart", guardStart)
	on("prompt.submit", guardPrompt)
	on("UserPromptSubmit", guardPrompt)
	on("PreToolUse", guardRead)
	on("PostToolBatch", guardBatch)
	on("turn.complete", guardTurn)
	on("Stop", guardTurn)
	on("PreCompact", guardCompact)
	on("cache.expired", guardExpired)
}

// measured is false when the mod has no figure. The transcript lags a
// compaction, so its figure may then be that of the history before.
func measured(e *Event) bool { return e.Usage.Context.Tokens > 0 || e.Usage.Context.Window == 0 }

// typedPrompt is the prompt's text, or "" if it is a notification or the like.
func typedPrompt(e *Event) string {
	if !slices.Contains([]string{"", "composer", "bridge", "sdk"}, e.Get("origin.kind").Str) {
		return ""
	}
	return cmp.Or(e.Get("text").Str, e.Get("prompt").Str)
}

func warnCold(e *Event, g *guard.Guard) {
	trail, _ := handoff.TrailOf(e.Session).Load()
	own, _ := handoff.In(e.Root).Own(e.Session)
	g.Cold(trail.Wrapped && own.Text != "" && !own.Used, bool(e.Config.Prune))
}

func guardStart(e *Event, a *Answer) error {
	source := e.Get("source").Str
	if source == "compact" {
		return nil
	}
	return decide(e, a, func(g *guard.Guard) {
		g.CheckProfile()
		g.Session.Gear = ""
		if (source == "resume" || source == "fork") && !g.Warm {
			warnCold(e, g)
		}
	})
}

func guardExpired(e *Event, a *Answer) error {
	return decide(e, a, func(g *guard.Guard) { warnCold(e, g) })
}

func guardPrompt(e *Event, a *Answer) error {
	if a.Blocked() {
		return nil
	}
	prompt, gate := typedPrompt(e), false
	err := decide(e, a, func(g *guard.Guard) {
		g.CheckProfile()
		g.Instruct()
		g.RaiseTier(prompt)
		if trail, _ := handoff.TrailOf(e.Session).Load(); measured(e) && !trail.Wrapping {
			g.Measure()
			g.Stop()
		}
		gate = g.GatesReads()
	})
	if err != nil {
		a.Tellf("the guard is paused, since it cannot store its state: %v", err)
	}
	a.Set("gateReads", gate)
	return err
}

func guardRead(e *Event, a *Answer) error {
	input := e.Get("tool_input")
	var files []guard.File
	if e.Get("tool_name").Str != "Read" {
		files = guard.ShellWhole(e.Cwd, shellCommand(e.Get("tool_name").Str, input))
	} else if input.Get("limit").Int() == 0 && input.Get("offset").Int() <= 1 {
		files = guard.ReadWhole(e.Cwd, input.Get("file_path").Str)
	}
	if len(files) == 0 {
		return nil
	}
	return decide(e, a, func(g *guard.Guard) { g.Read(files) })
}

// shellCommand is the command of a call to either shell tool, or "".
func shellCommand(tool string, input gjson.Result) string {
	switch tool {
	case "Bash":
		return input.Get("command").Str
	case "mcp__sh__sh":
		return input.Get("cmd").Str
	}
	return ""
}

// callFailed reads the start of a call's result, since a batch carries no error
// flag. A call that was refused or interrupted has not failed.
func callFailed(call gjson.Result) bool {
	result := call.Get("tool_response").Raw
	starts := []string{`"Exit code `, `"Command timed out`, `"<tool_use_error>`, `"File does not exist`}
	if call.Get("tool_name").Str == "mcp__sh__sh" {
		starts = []string{`"exit status `, `"timed out after `, `"signal: `}
	}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(result, start) })
}

func guardBatch(e *Event, a *Answer) error {
	if e.Agent != "" {
		return nil
	}
	calls := e.Get("tool_calls").Array()
	return decide(e, a, func(g *guard.Guard) {
		for _, call := range calls {
			g.Call(call.Get("tool_name").Str, callFailed(call))
		}
		g.Measure()
		g.Stop()
	})
}

func guardTurn(e *Event, a *Answer) error {
	if e.Agent != "" {
		return nil
	}
	trail, _ := handoff.TrailOf(e.Session).Load()
	return decide(e, a, func(g *guard.Guard) {
		if measured(e) && !trail.Wrapping {
			g.Measure()
		}
		// The warning is of use only before the user comes back and types.
		if cache := e.Usage.PromptCache; e.Interactive && g.AwaitsCold() && cache != nil && cache.IsWarm {
			a.Set("coldIn", cmp.Or(time.Duration(e.Config.CacheTTL), time.Until(time.UnixMilli(cache.ExpiresAt))).Milliseconds())
		}
	})
}

func guardCompact(e *Event, a *Answer) error {
	if e.Agent != "" {
		return nil
	}
	return decide(e, a, func(g *guard.Guard) { g.Compact(e.Get("trigger").Str == "manual") })
}
