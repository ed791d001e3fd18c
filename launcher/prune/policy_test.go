package prune

import (
	"flag"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"claudecut/launcher/cost"
)

// steps is a prompt, and then one call for each size of result.
func steps(sizes ...int) History {
	h := History{{Kind: Text, Tokens: 100}}
	for i, size := range sizes {
		h = append(h, Block{Kind: Input, Tokens: 20, Request: i + 1}, Block{Kind: Result, Tokens: size, Request: i + 1})
	}
	return h
}

func even(n, size int) History { return steps(slices.Repeat([]int{size}, n)...) }

func TestTiming(t *testing.T) {
	const hour = time.Hour
	prompt := Block{Kind: Text, Tokens: 10, Request: 20}
	for name, c := range map[string]struct {
		h       History
		f       Figures
		reason  Reason
		summary bool
	}{
		"empty":                          {nil, Figures{Expired: true, Asked: true}, "", false},
		"all recent":                     {even(10, 1000), Figures{Expired: true}, "", false},
		"expired":                        {even(12, 1000), Figures{Expired: true}, Expired, false},
		"expired with too little to go":  {even(12, 100), Figures{Expired: true}, "", false},
		"asked for however little":       {even(12, 100), Figures{Asked: true}, Asked, false},
		"warm and not repaid":            {even(20, 1000), Figures{}, "", false},
		"warm and repaid":                {even(23, 1000), Figures{}, Repays, false},
		"the hour's cache waits longer":  {even(23, 1000), Figures{Lifetime: hour}, "", false},
		"but not for ever":               {even(27, 1000), Figures{Lifetime: hour}, Repays, false},
		"cheap writes are repaid sooner": {even(20, 1000), Figures{Price: cost.Price{CacheRead: 0.5, CacheWrite5m: 6.25}}, Repays, false},
		"tools are not written again":    {even(23, 1000), Figures{Fixed: 50_000}, Repays, false},
		"a young session waits":          {even(5, 10_000), Figures{}, "", false},
		"too soon after the last":        {even(20, 1000), Figures{Expired: true, LastPrune: 18}, "", false},
		"which a new turn never is":      {append(even(20, 1000), prompt), Figures{Expired: true, LastPrune: 18}, Expired, false},
		"full":                           {even(18, 1000), Figures{Limit: 18_000}, Full, false},
		"full, and soon again":           {even(14, 1000), Figures{Limit: 14_000}, "", true},
		"full of what must stay":         {even(11, 1000), Figures{Limit: 11_000}, "", true},
	} {
		c.f.Context = c.f.Fixed + c.h.Tokens()
		if p := Decide(c.h, c.f); p.Reason != c.reason || p.Summarise != c.summary || (p.Reason == "") != (p.Cuts == nil) {
			t.Errorf("%s: reason %q, summary %v, %d cuts", name, p.Reason, p.Summarise, len(p.Cuts))
		}
	}
}

func TestFreedIsInTheTokensOfTheContext(t *testing.T) {
	h := even(11, 1000)
	if p := Decide(h, Figures{Context: 500 + 2*h.Tokens(), Fixed: 500, Asked: true}); p.Freed != 2*(1000-NoteTokens) {
		t.Errorf("freed %d", p.Freed)
	}
}

func TestWhatAPruneKeeps(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		var h History
		size := rapid.OneOf(rapid.IntRange(0, 60), rapid.IntRange(0, 9000))
		for request := range rapid.IntRange(1, 30).Draw(t, "requests") {
			add := func(b Block) {
				b.Request, b.Tokens = request+1, size.Draw(t, "size")+b.Bulk
				h = append(h, b)
			}
			add(Block{Kind: Thinking})
			add(Block{Kind: Text})
			for range rapid.IntRange(0, 3).Draw(t, "calls") {
				tool := rapid.SampledFrom([]string{"Bash", "Read", "Skill"}).Draw(t, "tool")
				add(Block{Kind: Input, Tool: tool, Bulk: size.Draw(t, "bulk")})
				add(Block{Kind: Result, Tool: tool, Pinned: rapid.IntRange(0, 9).Draw(t, "image") == 0})
			}
		}
		f := Figures{Context: h.Tokens(), Asked: true}
		plan := Decide(h, f)
		after, recent := plan.Apply(h), 0
		for i, b := range slices.Backward(h) {
			stays := b.Kind == Text || b.Pinned || b.Tool == "Skill" || b.Kind != Thinking && b.Request == h.Requests()
			if b.Kind == Result && b.Request > h.Requests()-10 {
				recent += b.Tokens
				stays = stays || recent <= 16_000
			}
			if got := after[i].Tokens; stays && got != b.Tokens || b.Kind == Thinking && got != 0 || got > b.Tokens || got < 0 {
				t.Fatalf("block %d, %+v, has %d tokens left", i, b, got)
			}
		}
		if h.Tokens()-after.Tokens() != plan.Freed {
			t.Fatalf("freed %d, and says %d", h.Tokens()-after.Tokens(), plan.Freed)
		}
		if again := Decide(after, f); again.Reason != "" {
			t.Fatalf("a second prune cuts %v", again.Cuts)
		}
	})
}

func TestAdvance(t *testing.T) {
	now := time.Now()
	ago := func(d time.Duration) time.Time { return now.Add(-d) }
	const short = 5 * time.Minute
	for name, c := range map[string]struct {
		s             Session
		r             Request
		expired, look bool
	}{
		"the first request":        {Session{}, Request{Context: 50_000}, false, false},
		"warm":                     {Session{}, Request{CacheUsed: ago(4 * time.Minute), Lifetime: short}, false, false},
		"expired":                  {Session{}, Request{CacheUsed: ago(6 * time.Minute), Lifetime: short}, true, true},
		"an unknown lifetime":      {Session{Sent: ago(6 * time.Minute)}, Request{}, false, false},
		"a remembered one":         {Session{Sent: ago(6 * time.Minute), Lifetime: short}, Request{}, true, true},
		"an override":              {Session{Sent: ago(4 * time.Second)}, Request{TakenLifetime: 3 * time.Second}, true, true},
		"another model":            {Session{Model: "a"}, Request{Model: "b"}, true, true},
		"the context has grown":    {Session{LookAtTokens: 900, LookAtRequest: 9}, Request{Context: 900}, false, true},
		"results have grown older": {Session{Requests: 8, LookAtTokens: 900, LookAtRequest: 9}, Request{}, false, true},
	} {
		c.r.Now = now
		if look := c.s.Advance(c.r); look != c.look || c.s.Expired != c.expired {
			t.Errorf("%s: look %v, expired %v", name, look, c.s.Expired)
		}
	}
	for _, expired := range []bool{false, true} {
		var s Session
		s.Resume(now, 20*time.Minute, expired)
		if look := s.Advance(Request{Now: now}); !look || s.Expired != expired || s.Habits != (Habits{1, 1}) {
			t.Errorf("resumed: look %v, %+v", look, s)
		}
	}
}

func TestALargeInputGoesBeforeASmallOne(t *testing.T) {
	h := even(5, 10)
	for request, bulk := range map[int]int{1: 499, 2: 500, 3: 500} {
		h[2*request-1].Tokens, h[2*request-1].Bulk = bulk, bulk
	}
	if cuts := h.cuts(); len(cuts) != 1 || h[cuts[0].Index].Request != 2 {
		t.Errorf("%+v", cuts)
	}
}
