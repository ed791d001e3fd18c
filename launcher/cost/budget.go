package cost

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"claudecut/launcher/config"
	"claudecut/launcher/transcript"
	"claudecut/launcher/ui"
)

const (
	week = 7 * 24 * time.Hour
	// A rate taken over less time than this would be mostly noise.
	leastSpan = 10 * time.Minute
)

// Budget is the use of the last window and week, against every limit that is known.
type Budget struct {
	Now           time.Time `json:"now"`
	WindowSeconds int       `json:"window_seconds"`
	Window        Tally     `json:"window"`
	Week          Tally     `json:"week"`
	// The burn rate is that of the last hour, from its first request on.
	TokensPerHour float64 `json:"tokens_per_hour"`
	USDPerHour    float64 `json:"usd_per_hour"`
	Gauges        []Gauge `json:"limits"`
	Gaps
}

// Gauge is the use of one limit: the plan's, or a budget of the user's.
type Gauge struct {
	Name           string  `json:"name"`
	Percent        float64 `json:"percent"`
	PercentPerHour float64 `json:"percent_per_hour"`
	// FullAt is when the limit is reached at that rate, if it is.
	FullAt time.Time `json:"full_at,omitzero"`
	// ReadAt and ResetsAt are set for a plan's limit.
	ReadAt   time.Time `json:"read_at,omitzero"`
	ResetsAt time.Time `json:"resets_at,omitzero"`

	// until is when a warning about the gauge may be given again.
	until time.Time
}

// spend is one request's part of a budget.
type spend struct {
	at          int64
	tokens, usd float64
}

// Measure sets the requests of an archive and a plan's reading against the limits.
func Measure(a *transcript.Archive, plan Plan, costs *config.Costs, now time.Time) *Budget {
	own, window := &costs.Budget, time.Duration(costs.Budget.Window)
	b := &Budget{Now: now, WindowSeconds: int(window.Seconds()), Gauges: append([]Gauge{}, plan.gauges(now)...), Gaps: gapsOf(a)}
	var spends []spend
	var hour Tally
	var busy time.Duration
	prices, t := Prices(costs.Prices).lookup(), &Tally{}
	for r, model := range a.Since(now.Add(-max(window, week))) {
		age := now.Sub(time.UnixMilli(r.At))
		if age < -leastSpan {
			continue
		}
		if t.charge(&r.Usage, prices.of(model), &Split{}); t.Incomplete {
			b.unpriced(model)
		}
		spends = append(spends, spend{r.At, float64(t.Tokens()), t.USD})
		if age < week {
			b.Week.add(t)
		}
		if age < window {
			b.Window.add(t)
		}
		if age < time.Hour {
			hour.add(t)
			busy = max(busy, age)
		}
	}
	hours := max(busy, leastSpan).Hours()
	b.TokensPerHour, b.USDPerHour = float64(hour.Tokens())/hours, hour.USD/hours

	slices.SortFunc(spends, func(x, y spend) int { return cmp.Compare(x.at, y.at) })
	for _, limit := range []struct {
		length      time.Duration
		used        *Tally
		tokens, usd float64
	}{
		{window, &b.Window, float64(own.WindowTokens), float64(own.WindowUSD)},
		{week, &b.Week, float64(own.WeekTokens), float64(own.WeekUSD)},
	} {
		if limit.tokens > 0 {
			b.gauge(ui.Tokens(int(limit.tokens))+" tokens", limit.length, float64(limit.used.Tokens()), b.TokensPerHour, limit.tokens, spends, func(s spend) float64 { return s.tokens })
		}
		if limit.usd > 0 {
			b.gauge(ui.Dollars(limit.usd), limit.length, limit.used.USD, b.USDPerHour, limit.usd, spends, func(s spend) float64 { return s.usd })
		}
	}
	return b
}

// gauge adds a budget of the user's. Its window rolls, so what was spent long
// ago leaves it while new use comes in.
func (b *Budget) gauge(amount string, length time.Duration, used, perHour, limit float64, spends []spend, size func(spend) float64) {
	g := Gauge{
		Name:    fmt.Sprintf("budget of %s in %s", amount, ui.Span(length)),
		Percent: 100 * used / limit, PercentPerHour: 100 * perHour / limit, until: b.Now.Add(length),
	}
	left := limit - used
	for _, s := range spends {
		if leaves := time.UnixMilli(s.at).Add(length).Sub(b.Now); leaves > 0 {
			if left <= perHour*leaves.Hours() {
				break
			}
			left += size(s)
		}
	}
	if used >= limit {
		g.FullAt = b.Now
	} else if hours := left / perHour; hours < length.Hours() {
		g.FullAt = b.Now.Add(time.Duration(hours * float64(time.Hour)))
	}
	b.Gauges = append(b.Gauges, g)
}
