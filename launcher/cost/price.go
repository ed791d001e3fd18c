// Package cost turns tokens into dollars: the prices, the audit of where they
// went, and the budget.
package cost

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/transcript"
)

//go:embed prices.txt
var priceList string

const (
	usOnly    = 1.1
	perSearch = 0.01
)

// Price is a model's rates, in dollars a million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h float64
	// Fast multiplies the rates in fast mode, and Long does past LongFrom tokens
	// of context. Zero means that there is no such tier.
	Fast, Long float64
	LongFrom   int
}

// Split is a cost in dollars, by what was charged.
type Split struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
	Searches   float64 `json:"web_search"`
}

// scale turns a rate into dollars a token, at the tiers that apply to u.
func (p *Price) scale(u *transcript.Usage) float64 {
	scale := 1e-6
	if u.Fast && p.Fast > 0 {
		scale *= p.Fast
	}
	if p.LongFrom > 0 && p.Long > 0 && u.Context() > p.LongFrom {
		scale *= p.Long
	}
	if u.US {
		scale *= usOnly
	}
	return scale
}

// split prices u into s, and returns the total. It sets field by field, since
// copying a whole Split was a third of an audit's counting.
func (p *Price) split(u *transcript.Usage, s *Split) float64 {
	scale := p.scale(u)
	s.Input, s.Output = float64(u.Input)*p.Input*scale, float64(u.Output)*p.Output*scale
	s.CacheRead = float64(u.CacheRead) * p.CacheRead * scale
	s.CacheWrite = (float64(u.CacheWrite5m)*p.CacheWrite5m + float64(u.CacheWrite1h)*p.CacheWrite1h) * scale
	s.Searches = float64(u.Searches) * perSearch
	return s.Input + s.Output + s.CacheRead + s.CacheWrite + s.Searches
}

// Cost is the dollars of one request. Tiers go by the request's size, so a sum
// of requests must be priced one at a time.
func (p Price) Cost(u transcript.Usage) float64 { return p.split(&u, &Split{}) }

// Prices is the built-in prices under the user's own: cost.Prices(cfg.Prices).
// Nil is the built-in ones alone.
type Prices map[string]config.Price

// For finds a model's price by its id, with or without a date or a provider's
// prefix, or by an alias such as "opus". It never guesses from a similar name.
func (ps Prices) For(model string) (price Price, known bool) {
	name := Canonical(model)
	price, known = builtIn(name)
	if own, ok := ps[model]; ok {
		return override(price, known, own)
	}
	for _, key := range slices.Sorted(maps.Keys(ps)) {
		if Canonical(key) == name {
			return override(price, known, ps[key])
		}
	}
	return price, known
}

func override(p Price, known bool, own config.Price) (Price, bool) {
	if !known {
		if own.Input == nil || own.Output == nil {
			return p, false
		}
		in := float64(*own.Input)
		p = Price{CacheRead: in / 10, CacheWrite5m: in * 1.25, CacheWrite1h: in * 2}
	}
	for rate, value := range map[*float64]*config.Dollars{
		&p.Input: own.Input, &p.Output: own.Output, &p.CacheRead: own.CacheRead,
		&p.CacheWrite5m: own.CacheWrite5m, &p.CacheWrite1h: own.CacheWrite1h,
	} {
		if value != nil {
			*rate = float64(*value)
		}
	}
	p.Fast, p.Long, p.LongFrom = cmp.Or(own.Fast, p.Fast), cmp.Or(own.Long, p.Long), cmp.Or(int(own.LongFrom), p.LongFrom)
	return p, true
}

func builtIn(name string) (Price, bool) {
	_, row, found := strings.Cut(priceList, "\n"+name+" ")
	if !found || !strings.HasPrefix(name, "claude-") {
		return Price{}, false
	}
	row, _, _ = strings.Cut(row, "\n")
	var v [8]float64
	for i, field := range strings.Fields(row) {
		v[i], _ = strconv.ParseFloat(field, 64)
	}
	return Price{v[0], v[1], v[2], v[3], v[4], v[5], v[7], int(v[6])}, true
}

// Canonical is a model's name without what does not change its price:
// us.anthropic.claude-opus-4-1-20250805-v1:0 is claude-opus-4-1.
func Canonical(model string) string {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(model)), "[")
	at := strings.LastIndex(name, "claude-")
	if at < 0 {
		if at = strings.Index(priceList, "\nclaude-"+name+"-"); at >= 0 && !strings.ContainsAny(name, "0123456789") {
			name, _, _ = strings.Cut(priceList[at+1:], " ")
		}
		return name
	}
	name, _, _ = strings.Cut(name[at:], "@")
	name, _, _ = strings.Cut(name, ":")
	parts := strings.Split(strings.ReplaceAll(name, ".", "-"), "-")
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		digits := strings.Trim(part, "0123456789")
		return part == "latest" || part == "0" || digits == "v" || digits == "" && len(part) == len("20060102")
	}), "-")
}
