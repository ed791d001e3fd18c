// Package standin is a loopback Messages API with a scripted model. It lets the
// real Claude Code run with no account, and records all that it sends.
package standin

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Server is a running stand-in.
type Server struct {
	URL string

	model Model
	http  *http.Server

	mu       sync.Mutex
	requests []*Request
}

// Start serves model on a free loopback port.
func Start(model Model) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String(), model: model}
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

// serve refuses all but the two endpoints. The CLI has this server as its
// proxy too, so a refused CONNECT keeps its traffic on the machine.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	counting := r.URL.Path == "/v1/messages/count_tokens"
	if r.Method != http.MethodPost || !counting && r.URL.Path != "/v1/messages" {
		refuse(w, http.StatusForbidden, "the stand-in serves only messages")
		return
	}
	body, err := io.ReadAll(r.Body)
	req := &Request{Body: body, Header: r.Header, Time: time.Now()}
	if err == nil {
		err = json.Unmarshal(body, req)
	}
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, err.Error())
	case counting:
		writeJSON(w, http.StatusOK, object{"input_tokens": req.Size() / bytesPerToken})
	default:
		s.answer(w, req)
	}
}

const bytesPerToken = 4

func (s *Server) answer(w http.ResponseWriter, req *Request) {
	req.Usage = Usage{Input: req.Size() / bytesPerToken}
	s.mu.Lock()
	s.requests = append(s.requests, req)
	s.mu.Unlock()
	reply := s.model(req)
	if reply.Status != 0 {
		refuse(w, reply.Status, reply.Text)
		return
	}
	// Claude Code and audit tell responses apart by id, also across servers.
	reply.write(w, req, strconv.FormatInt(time.Now().UnixNano(), 36))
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
