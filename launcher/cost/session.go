package cost

import "claudecut/launcher/transcript"

// rates is a file's price for each of its names, or nil where there is none.
type rates struct {
	prices Prices
	known  map[string]*Price
	byName []*Price
	file   *transcript.File
}

// of finds the price of r, a request of f, or nil.
func (rs *rates) of(f *transcript.File, r *transcript.Request) *Price {
	if rs.file != f {
		rs.file, rs.byName = f, append(rs.byName[:0], make([]*Price, len(f.Names))...)
	}
	if price := rs.byName[r.Model]; price != nil {
		return price
	}
	model := f.Names[r.Model]
	price, seen := rs.known[model]
	if !seen {
		if p, ok := rs.prices.For(model); ok {
			price = &p
		}
		rs.known[model] = price
	}
	rs.byName[r.Model] = price
	return price
}

func (ps Prices) rates() *rates { return &rates{prices: ps, known: map[string]*Price{}} }

// Session is the dollars of the session whose transcript is at path, with its
// subagents and summaries. It is not complete if a model has no price.
func (ps Prices) Session(path string) (dollars float64, complete bool) {
	archive, rates := transcript.ScanSession(path), ps.rates()
	complete = len(archive.Problems) == 0
	for _, f := range archive.Files {
		for i := range f.Requests {
			r := &f.Requests[i]
			if price := rates.of(f, r); price == nil {
				complete = false
			} else if !r.Repeat {
				dollars += price.Cost(r.Usage)
			}
		}
	}
	return dollars, complete
}
