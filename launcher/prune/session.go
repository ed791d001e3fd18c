package prune

import (
	"cmp"
	"time"

	"claudecut/launcher/state"
)

// Session is what pruning remembers between one request and the next.
type Session struct {
	// Prunes counts the prunes, and Freed is the tokens that they keep out of each request.
	Prunes int `json:"prunes"`
	Freed  int `json:"freed"`

	// Requests counts the requests, and LastPrune is that count at the latest prune.
	Requests  int `json:"requests"`
	LastPrune int `json:"last_prune"`
	// Sent and Model are those of the latest request, and Lifetime is its cache's.
	Sent     time.Time     `json:"sent"`
	Model    string        `json:"model"`
	Lifetime time.Duration `json:"lifetime"`
	// Expired says that the coming request finds nothing cached.
	Expired bool `json:"expired"`
	// Asked says that a /prune is still to be done.
	Asked bool `json:"asked"`

	// Reading the history takes a moment, so it waits for either of these.
	LookAtTokens  int `json:"look_at_tokens"`
	LookAtRequest int `json:"look_at_request"`
	// Habits is what the session has not yet added to the user's.
	Habits Habits `json:"habits"`
	// Told says that the user knows why pruning cannot run.
	Told bool `json:"told"`
}

// Record is where a session's figures are kept. Loading it costs one small read.
func Record(session string) state.Record[Session] {
	return state.Record[Session]{Path: state.Path("sessions", session, "prune.json"), Version: 1}
}

// Request describes the request that is about to be sent.
type Request struct {
	Now     time.Time
	Context int
	Model   string
	// CacheUsed and Lifetime are the cache's, where Claude Code tells them.
	CacheUsed time.Time
	Lifetime  time.Duration
	// TakenLifetime replaces the lifetime for expiry, and for nothing else.
	TakenLifetime time.Duration
}

// Advance counts a request, and reports whether the history is worth a look before it.
func (s *Session) Advance(r Request) bool {
	s.Lifetime = cmp.Or(r.Lifetime, s.Lifetime)
	used := s.Sent
	if !r.CacheUsed.IsZero() {
		used = r.CacheUsed
	}
	// Each model has a cache of its own.
	s.Expired = !used.IsZero() && r.Now.Sub(used) > cmp.Or(r.TakenLifetime, s.lifetime()) || s.Model != "" && s.Model != r.Model
	s.Habits.Requests++
	if idle := r.Now.Sub(used); idle > 5*time.Minute && idle <= time.Hour {
		s.Habits.Pauses++
	}
	s.Requests, s.Sent, s.Model = s.Requests+1, r.Now, r.Model
	if s.LookAtRequest == 0 {
		s.Wait(r.Context, recentTokens)
	}
	return s.Expired || s.Asked || r.Context >= s.LookAtTokens || s.Requests >= s.LookAtRequest
}

// Until the lifetime is known it is the longer one, by which no prune comes too early.
func (s *Session) lifetime() time.Duration { return cmp.Or(s.Lifetime, time.Hour) }

// Look is Decide with the figures that the session knows. It sets the next look.
func (s *Session) Look(h History, f Figures) Plan {
	f.Lifetime, f.Expired, f.Asked = s.lifetime(), s.Expired, s.Asked
	if s.LastPrune > 0 {
		f.LastPrune = h.Requests() - (s.Requests - s.LastPrune)
	}
	plan := Decide(h, f)
	s.Wait(f.Context, plan.Lacking)
	return plan
}

// Pruned notes that a plan from Look was carried out, and returns the history after it.
func (s *Session) Pruned(h History, f Figures, plan Plan) History {
	s.Prunes, s.Freed, s.LastPrune = s.Prunes+1, s.Freed+plan.Freed, s.Requests
	s.Expired, s.Asked = false, false
	h, f.Context, f.Limit = plan.Apply(h), f.Context-plan.Freed, 0
	s.Look(h, f)
	return h
}

// Wait puts off the next look until the context has grown by tokens, or the
// results that are recent now have grown old.
func (s *Session) Wait(context, tokens int) {
	s.LookAtTokens, s.LookAtRequest = context+max(tokens, leastFreed), s.Requests+recentRequests
}

// Resume takes what Claude Code says of a resumed or forked session's last response.
func (s *Session) Resume(now time.Time, idle time.Duration, expired bool) {
	s.Sent, s.LookAtRequest = now.Add(-idle), s.Requests+1
	switch {
	case idle <= 5*time.Minute || idle > time.Hour:
	case expired:
		s.Lifetime = 5 * time.Minute
	default:
		s.Lifetime = time.Hour
	}
}

// Context estimates the coming request from the API's count of the last one,
// which is 0 when there is none.
func (c *Conversation) Context(last, fixed int) int {
	all := c.History.Tokens()
	sent := max(all-c.History.latest().Tokens(), 1)
	// Dense text has fewer bytes to a token. Past these bounds the count is of something else.
	scale := min(max(float64(last-fixed)/float64(sent), 1), 2)
	return fixed + int(float64(all)*scale)
}
