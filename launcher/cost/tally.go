package cost

import "claudecut/launcher/transcript"

// Tally is the sum of some requests.
type Tally struct {
	Requests     int     `json:"requests"`
	Input        int     `json:"input"`
	Output       int     `json:"output"`
	CacheRead    int     `json:"cache_read"`
	CacheWrite   int     `json:"cache_write"`
	CacheWrite1h int     `json:"cache_write_1h"`
	USD          float64 `json:"cost_usd"`
	// Incomplete says that USD leaves out a model that has no price.
	Incomplete bool `json:"incomplete"`
}

// Tokens is the tokens of every kind.
func (t *Tally) Tokens() int { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// PerRequest is the mean cost of a request.
func (t *Tally) PerRequest() float64 { return t.USD / float64(max(t.Requests, 1)) }

// charge sets t to one request, and split to its cost. A nil price is none.
func (t *Tally) charge(u *transcript.Usage, price *Price, split *Split) {
	t.Requests, t.Input, t.Output, t.CacheRead = 1, u.Input, u.Output, u.CacheRead
	t.CacheWrite, t.CacheWrite1h = u.CacheWrite(), u.CacheWrite1h
	if t.Incomplete = price == nil; t.Incomplete {
		t.USD, *split = 0, Split{}
	} else {
		t.USD = price.split(u, split)
	}
}

func (t *Tally) add(o *Tally) {
	t.Requests += o.Requests
	t.Input += o.Input
	t.Output += o.Output
	t.CacheRead += o.CacheRead
	t.CacheWrite += o.CacheWrite
	t.CacheWrite1h += o.CacheWrite1h
	t.USD += o.USD
	t.Incomplete = t.Incomplete || o.Incomplete
}

func (s *Split) add(o *Split) {
	s.Input += o.Input
	s.Output += o.Output
	s.CacheRead += o.CacheRead
	s.CacheWrite += o.CacheWrite
	s.Searches += o.Searches
}

// priced finds the prices of requests, and looks each model up only once.
type priced struct {
	prices Prices
	// known has nil for a model with no price.
	known map[string]*Price
	model string
	last  *Price
}

func (ps Prices) lookup() *priced { return &priced{prices: ps, known: map[string]*Price{}} }

func (p *priced) of(model string) *Price {
	if model == p.model && p.last != nil {
		return p.last
	}
	price, seen := p.known[model]
	if !seen {
		if found, ok := p.prices.For(model); ok {
			price = &found
		}
		p.known[model] = price
	}
	p.model, p.last = model, price
	return price
}
