// Package wire carries every request to an agent. It applies the allowlist that it is
// given, the budget, the credentials and the rules for redirects, and records each
// exchange.
//
// A reply is parsed once, from the record. What mcp-go gets back is only what it needs
// to run the session: the headers, and an empty result with the same id.
package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/budget"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/redact"
)

// closeTimeout bounds the request that ends an MCP session.
const closeTimeout = 500 * time.Millisecond

// Authorizer supplies the credentials for an agent's own origin. It is given the wire's
// context, so that a request that is given up does not take the others' token with it.
type Authorizer interface {
	// Header returns what to add to a request for an address.
	Header(ctx context.Context, address *url.URL) (http.Header, error)
	// Reconsider is told of a 401, and reports whether the request is worth sending again.
	Reconsider(ctx context.Context, sent, refusal http.Header) bool
}

// Config describes the wire to one agent.
type Config struct {
	Budget *budget.Budget
	Log    *Log
	Role   evidence.Role

	// Permit decides whether a request may leave, from the bytes that would be sent.
	Permit func(request *http.Request, body []byte) error

	// Origin is the agent's own. Only it gets credentials, and the keys in its address.
	Origin     string
	Authorizer Authorizer

	ToOrigin, ToOthers http.RoundTripper
}

// Wire is the choke point: the http.RoundTripper through which every request to an
// agent passes. It is safe for concurrent use.
type Wire struct {
	config  Config
	ctx     context.Context // ends with the probe
	cookies cookies
	lastID  atomic.Int64

	mu    sync.Mutex
	moved map[string]*url.URL  // where addresses have redirected to
	late  map[string]lateReply // replies that came on another stream, by id
}

// New returns a wire that lasts as long as the context.
func New(ctx context.Context, config Config) *Wire {
	return &Wire{config: config, ctx: ctx, moved: map[string]*url.URL{}, late: map[string]lateReply{}}
}

// Budget returns the budget that the wire spends.
func (w *Wire) Budget() *budget.Budget { return w.config.Budget }

// NextID returns a JSON-RPC id that no other request on the wire has.
func (w *Wire) NextID() int64 { return w.lastID.Add(1) }

// Client returns an HTTP client for mcp-go. Use it only inside Call or OpenStream.
func (w *Wire) Client() *http.Client { return &http.Client{Transport: w} }

// RoundTrip sends a request, and follows redirects with the same method and body.
func (w *Wire) RoundTrip(original *http.Request) (*http.Response, error) {
	var body []byte
	if original.Body != nil {
		body, _ = io.ReadAll(original.Body) // always in memory
		_ = original.Body.Close()
	}
	ctx := original.Context()
	if original.Method == http.MethodDelete {
		// mcp-go would wait 5 s for this, whatever became of the probe.
		closing, stop := w.config.Budget.Within(InLane(w.ctx, LaneClose), closeTimeout)
		defer stop()
		if closing.Err() != nil {
			return nil, closing.Err()
		}
		ctx = closing
	}

	address := w.Resolve(original.URL)
	for hop := 0; ; hop++ {
		r := w.sendAuthorized(ctx, original, address, body)
		next := r.redirect()
		if next != nil && hop < maxRedirects && w.mayFollow(original, next, body) {
			r.readAll()
			address = next
			continue
		}
		if hop > 0 && r.succeeded() {
			w.noteMove(original.URL, address)
		}
		return r.handOver()
	}
}

// sendAuthorized sends a request, and once more if its refusal shows how to get in.
func (w *Wire) sendAuthorized(ctx context.Context, original *http.Request, address *url.URL, body []byte) *reply {
	r := w.send(ctx, original, address, body)
	refused := r.err == nil && r.response.StatusCode == http.StatusUnauthorized
	if !refused || !w.isOwn(address) || !w.config.Authorizer.Reconsider(w.ctx, r.request.Header, r.response.Header) {
		return r
	}
	r.readAll()
	return w.send(ctx, original, address, body)
}

func (w *Wire) isOwn(address *url.URL) bool {
	return redact.OriginOf(address.String()) == w.config.Origin
}

// send makes one exchange, as far as the reply's headers.
func (w *Wire) send(ctx context.Context, original *http.Request, address *url.URL, body []byte) *reply {
	own := w.isOwn(address)
	if own && w.config.Role != evidence.RoleStranger {
		address, body = w.restoreKeys(address, body)
	}
	request := original.Clone(ctx)
	request.URL = address
	request.Host = ""
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", network.UserAgent())
	}

	r := w.begin(request, body)
	r.err = w.prepare(request, body, own)
	if r.err != nil {
		return r
	}
	transport := w.config.ToOthers
	if own {
		transport = w.config.ToOrigin
	}
	r.response, r.err = transport.RoundTrip(withBody(r.ctx, request, body)) //nolint:bodyclose // see reply.finish
	if r.err == nil {
		w.cookies.keep(address, r.response)
	}
	return r
}

// restoreKeys puts the keys of the agent's address back into what was read from the
// record, such as the endpoint on a card or a cursor.
func (w *Wire) restoreKeys(address *url.URL, body []byte) (*url.URL, []byte) {
	redactor := &w.config.Log.Redactor
	if restored, err := url.Parse(redactor.Restore(w.config.Origin, address.String())); err == nil {
		address = restored
	}
	if body != nil {
		body = []byte(redactor.Restore(w.config.Origin, string(body)))
	}
	return address, body
}

// prepare checks that a request may be sent, and gives it its credentials and cookies.
func (w *Wire) prepare(request *http.Request, body []byte, own bool) error {
	if err := w.config.Permit(request, body); err != nil {
		return evidence.Failuref(evidence.FaultNotAllowed, "rungcheck's allowlist stopped the request: %s", err)
	}
	if own {
		header, err := w.config.Authorizer.Header(w.ctx, request.URL)
		if err != nil {
			return err
		}
		for name, values := range header {
			request.Header[name] = values
		}
		request.Host = header.Get("Host")
	}
	w.cookies.addTo(request)
	if request.Method == http.MethodDelete { // a session is closed even when the budget is spent
		return nil
	}
	return errors.Join(w.config.Budget.SpendRequest(), w.config.Budget.SpendBytes(request.Context(), len(body)))
}

func withBody(ctx context.Context, request *http.Request, body []byte) *http.Request {
	out := request.WithContext(ctx)
	out.Body = nil
	out.GetBody = nil
	out.ContentLength = int64(len(body))
	if body != nil {
		out.Body = io.NopCloser(bytes.NewReader(body))
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	}
	return out
}
