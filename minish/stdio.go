package minish

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastCall is how long the requests in hand may take once the input has closed.
const lastCall = time.Second

// stdio is the SDK's transport, but for the end of the input, at which that
// drops every request that it has not answered.
type stdio struct {
	mcp.Connection
	unanswered atomic.Int64
	// stop ends the commands that are still running.
	stop func()
}

func (s *stdio) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	s.Connection, err = (&mcp.StdioTransport{}).Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.unanswered.Add(1)
	}
	if err != nil {
		s.await(lastCall)
		s.stop()
		s.await(3 * grace)
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer s.unanswered.Add(-1)
	}
	return s.Connection.Write(ctx, message)
}

func (s *stdio) await(most time.Duration) {
	for deadline := time.Now().Add(most); s.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}
