package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"rungcheck/probe/evidence"
)

// reply is an exchange in progress.
type reply struct {
	wire     *wire
	ctx      context.Context
	cancel   func()
	slot     *slot
	request  *http.Request
	message  outgoing
	exchange *evidence.Exchange
	response *http.Response // nil when err is set
	err      error
	size     int
}

// handOver reads the reply into the record, and returns what mcp-go needs of it.
func (r *reply) handOver() (*http.Response, error) {
	ok := r.err == nil && r.response.StatusCode < 300
	if !ok {
		r.readAll()
		return nil, errRecorded
	}
	// Redaction copies the header, so mcp-go still sees the session id.
	response := &http.Response{StatusCode: http.StatusOK, Header: r.response.Header, Request: r.request}
	if evidence.IsEventStream(response.Header) && (r.message.Method != "" && r.message.ID != nil || r.request.Method == http.MethodGet) {
		reader, writer := io.Pipe()
		go r.readStream(writer)
		response.Body = reader
		return response, nil
	}
	r.readAll()
	if r.exchange.Failure != nil || r.request.Method == http.MethodGet { // a document, where mcp-go would wait for events
		return nil, errRecorded
	}
	response.Header.Set("Content-Type", "application/json")
	response.Body = io.NopCloser(strings.NewReader(emptyResult(string(r.message.ID))))
	return response, nil
}

func emptyResult(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"result":{}}` }

// Read counts the body against the budget.
func (r *reply) Read(p []byte) (int, error) {
	n, err := r.response.Body.Read(p)
	if r.size += n; r.size > MaxReplyBytes {
		return 0, &failure{evidence.FaultLimit, fmt.Sprintf("one reply is larger than the limit of %d MiB", MaxReplyBytes>>20)}
	}
	if spent := r.wire.budget.spendBytes(r.ctx, n); spent != nil {
		return 0, spent
	}
	return n, err
}

// cutBodyKept is how much of a body that never ended is kept as evidence.
const cutBodyKept = 4 << 10

func (r *reply) readAll() {
	var body spool
	// Only the status of an error or of an acknowledgement matters, so its body may not hold us up.
	minor := r.err == nil && (r.response.StatusCode >= 300 || r.message.ID == nil && r.request.Method != http.MethodGet)
	if minor {
		defer time.AfterFunc(time.Second, r.cancel).Stop()
	}
	for r.err == nil && (!minor || r.size < 1<<20) {
		r.err = body.fill(r)
	}
	if errors.Is(r.err, io.EOF) && r.response != nil || minor {
		r.err = nil
	}
	r.finish(r.text(&body))
}

// text returns what was read, without secrets; of a cut body, only the start.
func (r *reply) text(body *spool) string {
	if r.err == nil {
		return r.wire.redactor.Text(body.take())
	}
	// The cut may fall inside a secret, so the last stretch is dropped too.
	text := r.wire.redactor.Text(body.head())
	return strings.ToValidUTF8(strings.Clone(text[:min(cutBodyKept, max(0, len(text)-cutBodyKept))]), "")
}

// finish completes the record of the exchange. The body must be free of secrets.
func (r *reply) finish(body string, answer ...evidence.Message) {
	x := r.exchange
	x.URL, x.RequestHeader, x.Elapsed = r.request.URL.String(), r.request.Header, time.Since(x.Started)
	if r.err != nil {
		x.Failure = classify(r.ctx, r.err)
	}
	if r.response != nil {
		x.Status, x.Proto, x.Header = r.response.StatusCode, r.response.Proto, r.response.Header
		_ = r.response.Body.Close()
		size := 0
		for name, values := range x.Header {
			for _, value := range values {
				size += len(name) + len(value) + 32
			}
		}
		_ = r.wire.budget.spendBytes(r.ctx, size) // the next request finds the budget spent
	}
	r.cancel()
	x.Redact(&r.wire.redactor)
	if x.Body = body; len(answer) == 1 {
		x.AnsweredBy(answer[0])
	}
	r.slot.unfinished.Add(-1)
	r.wire.log.unfinished.Add(-1)
}
