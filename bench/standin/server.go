// Package standin is a loopback Messages API with a scripted model. It lets the
// real Claude Code run with no account, and records all that it sends. It counts
// tokens, keeps a prompt cache, and refuses what the API refuses.
package standin

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// maxBodies is the bytes of Request.Body that a server holds on to.
const maxBodies = 64 << 20

// Server is a running stand-in.
type Server struct {
	URL string

	model  Model
	http   *http.Server
	parser parser

	mu       sync.Mutex
	requests []*Request
	// The requests from firstBody on have their bodies, bodies bytes in all.
	firstBody, bodies int
	cache             cache
	// now moves only when told to, so that a slow machine expires nothing.
	now     time.Duration
	density float64
}

// Start serves model on a free loopback port.
func Start(model Model) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String(), model: model, cache: cache{}, density: BytesPerToken}
	s.parser.seed = maphash.MakeSeed()
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { _ = s.http.Close() }

// Requests returns every request for a message so far, in order.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals says why each request that the API would not have taken was refused.
func (s *Server) Refusals() []string {
	var all []string
	for _, r := range s.Requests() {
		if r.Refusal != nil {
			all = append(all, r.Refusal.Error())
		}
	}
	return all
}

// Forget drops the record of all requests but the refused ones. The cache stays.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = slices.DeleteFunc(s.requests, func(r *Request) bool { return r.Refusal == nil })
	s.firstBody, s.bodies = len(s.requests), 0
}

// Advance moves the cache's clock on. Nothing else but Reply.Pause does.
func (s *Server) Advance(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now += d
}

// SetDensity makes a token that many bytes. Call it before the first request.
func (s *Server) SetDensity(bytesPerToken float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.density = bytesPerToken
}

// Tokens is the count for that many bytes of Weight.
func (s *Server) Tokens(bytes int) int { return int(math.Ceil(float64(bytes) / s.density)) }

// serve refuses all but the two endpoints. The CLI has this server as its
// proxy too, so a refused CONNECT keeps its traffic on the machine.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	counting := r.URL.Path == "/v1/messages/count_tokens"
	if r.Method != http.MethodPost || !counting && r.URL.Path != "/v1/messages" {
		refuse(w, http.StatusForbidden, "the stand-in serves only messages")
		return
	}
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), maxBodies)+bytes.MinRead))
	if _, err := body.ReadFrom(r.Body); err != nil {
		return
	}
	req, err := s.parser.parse(body.Bytes())
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	req.Header = r.Header
	spans, weight := req.spans(), 0
	for _, span := range spans {
		weight += span.weight
	}
	if counting {
		writeJSON(w, http.StatusOK, object{"input_tokens": s.Tokens(weight)})
		return
	}
	req.Refusal = req.fault(spans, s.Tokens(weight))
	s.record(req, spans)
	s.answer(w, req)
}

func (s *Server) record(req *Request, spans []span) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if req.Refusal == nil {
		req.Usage = s.cache.charge(req.Model, spans, s.now, s.Tokens)
	}
	s.requests = append(s.requests, req)
	for s.bodies += len(req.Body); s.bodies > maxBodies; s.firstBody++ {
		// A copy, since a caller may be reading the original.
		old := *s.requests[s.firstBody]
		s.bodies -= len(old.Body)
		old.Body, s.requests[s.firstBody] = nil, &old
	}
}

func (s *Server) answer(w http.ResponseWriter, req *Request) {
	if req.Refusal != nil {
		refuse(w, http.StatusBadRequest, req.Refusal.Error())
		return
	}
	reply := s.model(req)
	s.Advance(reply.Pause)
	if reply.Status != 0 {
		refuse(w, reply.Status, reply.Text)
		return
	}
	if reply.ID == "" {
		// Claude Code and audit tell responses apart by id, also across servers.
		reply.ID = strconv.FormatInt(time.Now().UnixNano(), 36)
	}
	if reply.Usage == nil {
		usage := req.Usage
		usage.Output, reply.Usage = s.Tokens(reply.Weight()), &usage
	}
	reply.write(w, req)
}

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v)
}

func refuse(w http.ResponseWriter, status int, why string) {
	kind := "invalid_request_error"
	switch status {
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case 529:
		kind = "overloaded_error"
	}
	writeJSON(w, status, object{"type": "error", "error": object{"type": kind, "message": why}})
}
