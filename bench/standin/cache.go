package standin

import (
	"slices"
	"strings"
	"time"
)

// The two lifetimes of a cache entry, counted from its last use.
const (
	ShortLife = 5 * time.Minute
	LongLife  = time.Hour
)

func (m *Mark) life() time.Duration {
	if m.TTL == "1h" {
		return LongLife
	}
	return ShortLife
}

// cache holds the prefixes that were marked, on the server's clock.
type cache map[digest]entry

type entry struct{ used, life time.Duration }

// Preamble is the system prompt without the line that the API takes for itself.
func (r *Request) Preamble() Content {
	return slices.DeleteFunc(slices.Clone(r.System), func(b Block) bool {
		return strings.HasPrefix(b.Text, "x-anthropic-billing-header:")
	})
}

// spans lists the request in the order in which it is cached.
func (r *Request) spans() []span {
	var all []span
	for _, t := range r.Tools {
		if !t.Deferred {
			all = append(all, span{hash(t.Name, t.Description, string(t.Schema)), t.Weight(), t.Mark})
		}
	}
	all = append(all, r.Preamble().spans("system")...)
	for _, m := range r.Messages {
		all = append(all, m.spans...)
	}
	return all
}

// charge reads the longest live prefix up to the last mark, writes from there
// to each later mark, and leaves the rest as plain input.
func (c cache) charge(model string, spans []span, now time.Duration, tokens func(bytes int) int) Usage {
	keys, ends := make([]digest, len(spans)), make([]int, len(spans))
	key, weight, lastMark := hash(model), 0, -1
	for i, s := range spans {
		key, weight = key.then(s.digest), weight+s.weight
		keys[i], ends[i] = key, tokens(weight)
		if s.mark != nil {
			lastMark = i
		}
	}
	var u Usage
	for i := lastMark; i >= 0; i-- {
		if e, ok := c[keys[i]]; ok && now-e.used < e.life {
			c[keys[i]], u.CacheRead = entry{now, e.life}, ends[i]
			break
		}
	}
	for i, s := range spans {
		if s.mark == nil {
			continue
		}
		c[keys[i]] = entry{now, s.mark.life()}
		if fresh := max(0, ends[i]-u.Context()); s.mark.life() == LongLife {
			u.CacheWrite1h += fresh
		} else {
			u.CacheWrite5m += fresh
		}
	}
	u.Input = tokens(weight) - u.Context()
	return u
}
