package guard

import (
	"fmt"

	"claudecut/launcher/ui"
)

// Estimates, in tokens: a handoff, and a session that starts from one.
const (
	handoffSize = 800
	freshSize   = 5_000
)

// AwaitsCold reports whether to warn when the open session's cache expires. People
// pause often, so a second warning waits until the context has grown as much again.
func (g *Guard) AwaitsCold() bool {
	return !g.silent() && g.Context-g.Session.Cold >= int(g.Guard.Cold)
}

// Cold warns that the cache has expired, with the price of going on beside that
// of a handoff. To write one, the model must read the cold context too.
func (g *Guard) Cold(haveHandoff, pruning bool) {
	if g.silent() || g.Context < max(1, int(g.Guard.Cold)) {
		return
	}
	g.Session.Cold = g.Context
	r, context := g.Rates, float64(g.Context)
	on, fresh := "going on writes all of it to the cache again", "/clear loads this session's handoff, and starts small"
	if !haveHandoff {
		fresh = "/wrap reads it once more, and /clear then starts small"
	}
	if r.Write > 0 {
		price := func(now, each float64) string {
			return fmt.Sprintf("about %s now and %s a request", ui.Dollars(now), ui.Dollars(each))
		}
		on = "going on: " + price(context*r.Write, context*r.Read)
		fresh = "/clear, which loads this session's handoff: " + price(freshSize*r.Write, freshSize*r.Read)
		if !haveHandoff {
			fresh = "/wrap, then /clear: " + price((context+freshSize)*r.Write+handoffSize*r.Output, freshSize*r.Read)
		}
	}
	note := ""
	if pruning {
		note = " (less if old tool output can be pruned first)"
	}
	g.warnf("cold", "the cache of this %s context has expired%s\n%s\n%s", ui.Tokens(g.Context), note, on, fresh)
}
