package probe

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
)

// wire is the choke point: the http.RoundTripper through which every request to
// an agent passes. It applies the allowlist, the budget, the credentials and the
// redirect rules, and records each exchange.
//
// A reply is parsed once, from the record. What mcp-go gets back is only what it
// needs to run the session: the headers, and an empty result with the same id.
type wire struct {
	*run
	ctx        context.Context
	agent      *agent
	origin     string // the agent's own, which alone gets credentials
	role       evidence.Role
	authorize  func() (http.Header, error)
	storefront atomic.Bool // the agent is an AAMP seller
	lastID     atomic.Int64

	mu    sync.Mutex
	moved map[string]*url.URL  // where addresses have redirected to
	late  map[string]lateReply // replies that came on another stream, by id
}

func (r *run) newWire(ctx context.Context, a *agent, role evidence.Role) *wire {
	return &wire{
		run: r, ctx: ctx, agent: a, origin: redact.OriginOf(a.url.String()), role: role, authorize: r.authorizer(ctx, a),
		moved: map[string]*url.URL{}, late: map[string]lateReply{},
	}
}

func (w *wire) client() *http.Client { return &http.Client{Transport: w} }

// errRecorded ends a call whose reply mcp-go has no use for.
var errRecorded = errors.New("the reply is in the record")

// RoundTrip sends a request, following redirects with the same method and body.
func (w *wire) RoundTrip(original *http.Request) (*http.Response, error) {
	var body []byte
	if original.Body != nil {
		body, _ = io.ReadAll(original.Body) // always in memory
		_ = original.Body.Close()
	}
	ctx := original.Context()
	if original.Method == http.MethodDelete { // mcp-go would wait 5 s, whatever the context
		var stop func()
		if ctx, stop = w.budget.within(inLane(w.ctx, laneClose), closeTimeout); ctx.Err() != nil {
			stop()
			return nil, ctx.Err()
		}
		defer stop()
	}
	address := w.resolve(original.URL)
	for hop := 0; ; hop++ {
		request := original.Clone(ctx)
		request.URL, request.Host = address, ""
		reply := w.send(request, body)
		if next := w.redirect(reply, hop); next != nil {
			address = next
			continue
		}
		if hop > 0 && reply.response != nil && reply.response.StatusCode < 300 {
			w.mu.Lock()
			w.moved[original.URL.String()] = address
			w.mu.Unlock()
		}
		return reply.handOver()
	}
}

// resolve returns where an address is known to lead.
func (w *wire) resolve(address *url.URL) *url.URL {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.moved) > 0 {
		if final := w.moved[address.String()]; final != nil {
			return final
		}
	}
	return address
}

// send makes one exchange, up to the reply's headers.
func (w *wire) send(request *http.Request, body []byte) *reply {
	slot := slotOf(request.Context())
	ctx, cancel := context.WithCancel(request.Context())
	r := &reply{wire: w, ctx: ctx, cancel: cancel, slot: slot, request: request, exchange: &evidence.Exchange{
		Role: w.role, Started: time.Now(), Method: request.Method, RequestBody: string(body),
	}}
	if slot.role != "" {
		r.exchange.Role = slot.role
	}
	w.log.open(r.exchange, slot.lane)
	slot.unfinished.Add(1)

	var err error
	if r.message, err = permit(request, body, w.storefront.Load()); r.message.Method != "" || request.Header.Get("Last-Event-Id") == "" && body == nil {
		slot.exchange.Store(r.exchange)
	}
	own := redact.OriginOf(request.URL.String()) == w.origin
	if err == nil && own {
		err = w.addCredentials(request)
	}
	if err == nil && request.Method != http.MethodDelete {
		err = errors.Join(w.budget.spendRequest(), w.budget.spendBytes(ctx, len(body)))
	}
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", userAgent())
	}
	if err == nil {
		out := request.WithContext(ctx)
		out.Body, out.GetBody = nil, nil
		if body != nil {
			out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
			out.Body, _ = out.GetBody()
		}
		r.response, err = w.Network.Transport(w.AllowPrivate || own && !w.agent.listed).RoundTrip(out) //nolint:bodyclose // closed by reply.finish
	}
	r.err = err
	return r
}

func (w *wire) addCredentials(request *http.Request) error {
	header, err := w.authorize()
	for name, values := range header {
		request.Header[name] = values
	}
	request.Host = header.Get("Host")
	return err
}

// redirect returns where a reply sends us, if that may be followed. Only a first
// contact may move to another origin, which is never sent credentials.
func (w *wire) redirect(r *reply, hop int) *url.URL {
	moves := []int{http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
	if r.response == nil || hop >= maxRedirects || !slices.Contains(moves, r.response.StatusCode) {
		return nil
	}
	from := r.request.URL
	to, err := from.Parse(r.response.Header.Get("Location"))
	if err != nil || to.User != nil || to.String() == from.String() {
		return nil
	}
	// Behind a TLS proxy, servers often redirect to their own name over plain HTTP.
	if from.Scheme == "https" && to.Scheme == "http" && strings.EqualFold(to.Host, from.Host) {
		to.Scheme = from.Scheme
	}
	if redact.OriginOf(to.String()) != redact.OriginOf(from.String()) {
		firstContact := r.request.Header.Get("Mcp-Session-Id") == "" && slices.Contains([]string{"", evidence.MethodInitialize, evidence.MethodDiscover}, r.message.Method)
		if !firstContact || to.Scheme != "https" && to.Scheme != from.Scheme || w.redactor.Text(to.String()) != to.String() {
			return nil
		}
	}
	r.readAll()
	return to
}

// get reads a document.
func (w *wire) get(ctx context.Context, address *url.URL) *evidence.Call {
	return w.fetch(ctx, http.MethodGet, address, http.Header{"Accept": {"application/json"}}, nil)
}

// fetch makes a plain HTTP request.
func (w *wire) fetch(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) *evidence.Call {
	return w.call(ctx, func(ctx context.Context) {
		request := (&http.Request{Method: method, URL: address, Header: header}).WithContext(ctx)
		if body != nil {
			request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		}
		if response, err := w.RoundTrip(request); err == nil {
			if slotOf(ctx).role == evidence.RolePlainGet {
				_, _ = io.Copy(io.Discard, response.Body) // to see whether it ends
			}
			_ = response.Body.Close()
		}
	})
}

// call runs send, which makes one request by any means, and returns what the
// record holds of it.
func (w *wire) call(ctx context.Context, send func(context.Context)) *evidence.Call {
	outer := slotOf(ctx)
	own := &slot{lane: outer.lane, role: outer.role}
	inner, cancel := context.WithCancel(context.WithValue(ctx, slotKey{}, own))
	send(inner)
	cancel()
	own.unfinished.wait()

	x := own.exchange.Load()
	if x == nil { // the transport had already given up, as when a legacy stream has closed
		x = &evidence.Exchange{Failure: classify(ctx, io.ErrUnexpectedEOF)}
	}
	c := x.Call()
	if c.Fault != nil && c.Fault.Kind == evidence.FaultUnanswered {
		w.mu.Lock()
		late, ok := w.late[c.ID]
		w.mu.Unlock()
		if ok {
			c.Answer(late.message, late.in)
		} else if ctx.Err() != nil {
			c = x.Fail(classify(ctx, ctx.Err()))
		}
	}
	_ = w.budget.spendBytes(ctx, c.Decoded) // the next request finds the budget spent
	return c
}

// retrying makes a call, and once more after a failure that may pass.
func (w *wire) retrying(ctx context.Context, call func() *evidence.Call) *evidence.Call {
	c := call()
	if c.Fault != nil && c.Fault.Transient && w.budget.pause(ctx, c.Fault) {
		return call()
	}
	return c
}
