package guard

import (
	"cmp"
	"os"
	"strconv"

	"claudecut/launcher/claude"
	"claudecut/launcher/cost"
	"claudecut/launcher/transcript"
)

// Claude Code keeps replyRoom of its window for a reply, and compacts Reserve short of the window.
const (
	replyRoom = 20_000
	Reserve   = replyRoom + 13_000
)

// Limit is the size at which a session in dir compacts, or 0 if that is not
// known. It takes the model's window and the launcher's cap, either of which may be 0.
func Limit(dir string, model, launched int) int {
	window, _ := strconv.Atoi(os.Getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW"))
	percent, _ := strconv.ParseFloat(os.Getenv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"), 64)
	// A process that starts as a prune is asked for inherits the mod's values: under 1%, of the model's window.
	if percent > 0 && percent < 1 && window == model {
		window = 0
	}
	if window = cmp.Or(window, launched); window <= 0 {
		window = int(claude.ReadSettings(dir, claude.Args{}).Get("autoCompactWindow").Int())
	}
	if window <= 0 || model > 0 && model < window {
		window = model
	} else {
		window = max(window, 100_000)
	}
	limit := window - Reserve
	if percent >= 1 && percent <= 100 {
		limit = min(limit, int(float64(window-replyRoom)*percent/100))
	}
	return max(0, limit)
}

// RatesOf returns a model's prices at this size of context, or zeros if it has none.
func RatesOf(prices cost.Prices, model string, context int, hourCache bool) Rates {
	price, known := prices.For(model)
	if !known || context == 0 {
		return Rates{}
	}
	write := transcript.Usage{CacheWrite5m: context}
	if hourCache {
		write = transcript.Usage{CacheWrite1h: context}
	}
	read := price.Cost(transcript.Usage{CacheRead: context})
	return Rates{
		Read: read / float64(context), Write: price.Cost(write) / float64(context),
		Output: price.Cost(transcript.Usage{CacheRead: context, Output: 1}) - read,
	}
}
