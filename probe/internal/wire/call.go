package wire

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/network"
)

// Encode marshals one of our own request types, which cannot fail.
func Encode[T any](value T) jsontext.Value {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return text
}

// Get reads a JSON document.
func (w *Wire) Get(ctx context.Context, address *url.URL) *evidence.Call {
	return w.Fetch(ctx, http.MethodGet, address, http.Header{"Accept": {"application/json"}}, nil)
}

// Fetch makes a plain HTTP request.
func (w *Wire) Fetch(
	ctx context.Context, method string, address *url.URL, header http.Header, body []byte,
) *evidence.Call {
	return w.Call(ctx, func(ctx context.Context) {
		request := (&http.Request{Method: method, URL: address, Header: header}).WithContext(ctx)
		if body != nil {
			request.Body = io.NopCloser(bytes.NewReader(body))
		}
		response, err := w.RoundTrip(request)
		if err != nil {
			return
		}
		if RoleOf(ctx) == evidence.RolePlainGet {
			_, _ = io.Copy(io.Discard, response.Body) // to see whether it ends
		}
		_ = response.Body.Close()
	})
}

// Call runs send, which makes one request by any means, and returns what the record
// holds of it.
func (w *Wire) Call(ctx context.Context, send func(context.Context)) *evidence.Call {
	outer := slotOf(ctx)
	own := &slot{lane: outer.lane, role: outer.role}
	inner, cancel := context.WithCancel(withSlot(ctx, own))
	send(inner)
	cancel()
	own.unfinished.wait()

	x := own.exchange.Load()
	if x == nil { // the transport had already given up, as when a legacy stream has closed
		x = &evidence.Exchange{Failure: network.Classify(ctx, io.ErrUnexpectedEOF)}
	}
	c := x.Call()
	if c.Fault != nil && c.Fault.Kind == evidence.FaultUnanswered {
		if late, ok := w.lateReplyTo(c.ID); ok {
			c.Answer(late.message, late.in)
		} else if ctx.Err() != nil {
			c = x.Fail(network.Classify(ctx, ctx.Err()))
		}
	}
	_ = w.config.Budget.SpendBytes(ctx, c.Decoded) // the next request finds the budget spent
	return c
}

// Retry makes a call, and once more after a failure that may pass.
func (w *Wire) Retry(ctx context.Context, call func() *evidence.Call) *evidence.Call {
	c := call()
	if c.Fault != nil && c.Fault.Transient && w.config.Budget.Pause(ctx, c.Fault.RetryAfter) {
		return call()
	}
	return c
}

// Stream is a GET that stays open, and carries the replies to other requests.
type Stream struct {
	ctx  context.Context
	end  context.CancelCauseFunc
	slot *slot
}

// OpenStream runs start, which opens the stream. It returns the stream, or else why not.
func OpenStream(ctx context.Context, start func(context.Context) error) (*Stream, *evidence.Fault) {
	s := &Stream{}
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.slot = &slot{streamEnded: func(err error) { s.end(cmp.Or(err, io.ErrUnexpectedEOF)) }}
	if start(withSlot(s.ctx, s.slot)) == nil {
		return s, nil
	}
	s.Close()
	if x := s.slot.exchange.Load(); x != nil && x.Call().Fault != nil {
		return nil, x.Call().Fault
	}
	return nil, &evidence.Fault{Kind: evidence.FaultNotHere}
}

// While returns a context that also ends when the stream does, and for the same cause.
func (s *Stream) While(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	stopWatching := context.AfterFunc(s.ctx, func() { cancel(context.Cause(s.ctx)) })
	stop := func() {
		stopWatching()
		cancel(nil)
	}
	return ctx, stop
}

// Close ends the stream, and waits until it is recorded.
func (s *Stream) Close() {
	s.end(nil)
	s.slot.unfinished.wait()
}
