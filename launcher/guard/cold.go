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

// Large reports whether the context is worth a warning when its cache goes cold.
func (g *Guard) Large() bool {
	return !g.silent() && g.Context > 0 && g.Context >= int(g.Guard.Cold)
}

// Cold warns that the cache has expired, with the price of going on beside that
// of a handoff. To write one, the model must read the cold context too.
func (g *Guard) Cold(haveHandoff, pruning bool) {
	if !g.Large() {
		return
	}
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
