package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/budget"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/redact"
)

const (
	// The body of an error or an acknowledgement matters less than its status, so it
	// is read only for so long and so far.
	minorBodyTime  = time.Second
	minorBodyBytes = 1 << 20

	cutBodyKept    = 4 << 10 // how much of a body that never ended is kept as evidence
	headerOverhead = 32      // bytes of memory for each header, beside its text
)

// errRecorded ends a call whose reply mcp-go has no use for.
var errRecorded = errors.New("the reply is in the record")

// reply is an exchange in progress.
type reply struct {
	wire     *Wire
	ctx      context.Context
	cancel   func()
	slot     *slot
	exchange *evidence.Exchange

	request *http.Request
	sent    evidence.Message // the request's body, if it is JSON-RPC

	response *http.Response // nil if none came
	err      error
	size     int               // of the body so far
	answer   *evidence.Message // the whole reply, if it was parsed on its way in
}

// begin enters a request in the log.
func (w *Wire) begin(request *http.Request, body []byte) *reply {
	r := &reply{wire: w, request: request, slot: slotOf(request.Context())}
	r.ctx, r.cancel = context.WithCancel(request.Context())
	r.exchange = &evidence.Exchange{
		Role:        cmp.Or(r.slot.role, w.config.Role),
		Started:     time.Now(),
		Method:      request.Method,
		RequestBody: string(body),
	}
	r.sent, _ = evidence.ReadMessage(r.exchange.RequestBody)
	w.config.Log.open(r.exchange, r.slot.lane)
	r.slot.unfinished.add()

	// During a call, mcp-go may also answer a ping or resume a stream.
	answersPing := body != nil && r.sent.Method == ""
	resumesStream := request.Header.Get("Last-Event-Id") != ""
	if !answersPing && !resumesStream {
		r.slot.exchange.Store(r.exchange)
	}
	return r
}

func (r *reply) redactor() *redact.Redactor { return &r.wire.config.Log.Redactor }

func (r *reply) succeeded() bool {
	return r.err == nil && r.response.StatusCode < http.StatusMultipleChoices
}

// expectsBody is false for a notification, the answer to a ping and a DELETE.
func (r *reply) expectsBody() bool {
	return r.request.Method == http.MethodGet || r.sent.Method != "" && r.sent.ID != ""
}

// handOver reads the reply into the record, and returns what mcp-go needs of it.
func (r *reply) handOver() (*http.Response, error) {
	if !r.succeeded() {
		r.readAll()
		return nil, errRecorded
	}
	// Redaction copies the header, so mcp-go still sees the session id.
	response := &http.Response{StatusCode: http.StatusOK, Header: r.response.Header, Request: r.request}
	if evidence.IsEventStream(response.Header) && r.expectsBody() {
		reader, writer := io.Pipe()
		go r.readStream(writer)
		response.Body = reader
		return response, nil
	}
	r.readAll()
	isDocument := r.request.Method == http.MethodGet // where mcp-go would wait for events
	if r.exchange.Failure != nil || isDocument {
		return nil, errRecorded
	}
	response.Header.Set("Content-Type", "application/json")
	response.Body = io.NopCloser(strings.NewReader(emptyResult(r.sent.ID)))
	return response, nil
}

// emptyResult answers one of our requests, whose ids are numbers.
func emptyResult(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"result":{}}` }

// Read counts the body against the budget.
func (r *reply) Read(p []byte) (int, error) {
	n, err := r.response.Body.Read(p)
	r.size += n
	if r.size > budget.MaxReplyBytes {
		return 0, evidence.Failuref(evidence.FaultLimit,
			"one reply is larger than the limit of %d MiB", budget.MaxReplyBytes>>20)
	}
	if spent := r.wire.config.Budget.SpendBytes(r.ctx, n); spent != nil {
		return 0, spent
	}
	return n, err
}

// readAll reads a body that is not a stream, and finishes the exchange.
func (r *reply) readAll() {
	var body spool
	switch {
	case r.err != nil:
	case r.succeeded() && r.expectsBody():
		r.err = body.readFrom(r)
	default:
		timer := time.AfterFunc(minorBodyTime, r.cancel)
		_ = body.readFrom(io.LimitReader(r, minorBodyBytes))
		timer.Stop()
	}
	r.finish(r.redacted(&body))
}

// redacted returns what was read, without secrets. Of a body that was cut, it returns the start.
func (r *reply) redacted(body *spool) string {
	if r.err == nil {
		return r.redactor().Text(body.take())
	}
	// The cut may fall inside a secret, so the last stretch is dropped too.
	text := r.redactor().Text(body.takeFirstBlock())
	kept := min(cutBodyKept, max(0, len(text)-cutBodyKept))
	return strings.ToValidUTF8(strings.Clone(text[:kept]), "")
}

// finish completes the record of the exchange. The body must be free of secrets.
func (r *reply) finish(body string) {
	x := r.exchange
	x.URL = r.request.URL.String()
	x.RequestHeader = r.request.Header
	x.Elapsed = time.Since(x.Started)
	if r.err != nil {
		x.Failure = network.Classify(r.ctx, r.err)
	}
	if r.response != nil {
		x.Status = r.response.StatusCode
		x.Proto = r.response.Proto
		x.Header = r.response.Header
		_ = r.response.Body.Close()
		_ = r.wire.config.Budget.SpendBytes(r.ctx, sizeOf(x.Header)) // the next request finds the budget spent
	}
	r.cancel()

	x.Redact(r.redactor())
	x.Body = body
	if r.answer != nil {
		x.AnsweredBy(*r.answer)
	}
	r.slot.unfinished.done()
	r.wire.config.Log.unfinished.done()
}

func sizeOf(header http.Header) int {
	size := 0
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + headerOverhead
		}
	}
	return size
}
