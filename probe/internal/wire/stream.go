package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// Limits on one event stream.
const (
	maxEvents = 10_000
	maxPings  = 3 // that are answered

	maxEventID      = 1 << 10
	maxRetryField   = 16
	maxPingBytes    = 1 << 10
	maxEndpointSize = 16 << 10

	// A stream that ends this soon after its reply leaves a connection that can be used again.
	lingerTime  = 10 * time.Millisecond
	lingerBytes = 4 << 10
)

// eventStream records a stream of server-sent events, and passes on to mcp-go only
// what runs the session. A POST's stream ends with its reply. A GET's carries the
// replies to other requests, and lasts until it is closed.
type eventStream struct {
	*reply
	lines  *bufio.Reader
	out    *io.PipeWriter // to mcp-go
	events []string       // as recorded
	pings  int
}

func (r *reply) readStream(out *io.PipeWriter) {
	stopWatching := context.AfterFunc(r.request.Context(), func() {
		_ = out.CloseWithError(r.request.Context().Err()) // unblocks a write that nobody reads
	})
	defer stopWatching()

	s := &eventStream{reply: r, lines: bufio.NewReader(r), out: out}
	for s.err == nil {
		text := s.nextEvent()
		s.events = append(s.events, text)
		if len(s.events) > maxEvents {
			s.err = evidence.Failuref(evidence.FaultLimit, "its stream has more than the limit of %d events", maxEvents)
		}
		for event := range evidence.Events(text) {
			message, _ := evidence.ReadMessage(event.Data)
			if s.request.Method == http.MethodPost && message.Answers(s.sent.ID) {
				s.endWithReply(message)
				return
			}
			s.pass(event, message)
		}
	}
	s.end()
}

// nextEvent reads up to the next blank line, and returns that text without secrets.
func (s *eventStream) nextEvent() string {
	var text spool
	atLineStart := true
	for {
		line, err := s.lines.ReadSlice('\n')
		text.write(line)
		isBlank := atLineStart && len(bytes.TrimRight(line, "\r\n")) == 0
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			atLineStart = false
		case errors.Is(err, io.EOF), err == nil && isBlank:
			whole := s.redacted(&text)
			s.err = err
			return whole
		case err != nil:
			s.err = err
			return s.redacted(&text)
		default:
			atLineStart = true
		}
	}
}

// pass gives mcp-go its part of an event that does not end the stream.
func (s *eventStream) pass(event evidence.Event, message evidence.Message) {
	passed := evidence.Event{ID: wording.Clip(event.ID, maxEventID), Retry: wording.Clip(event.Retry, maxRetryField)}
	switch {
	case event.Name == "endpoint":
		passed.Name = event.Name
		passed.Data = wording.Clip(event.Data, maxEndpointSize)
	case message.Method == "ping" && message.ID != "" && len(event.Data) < maxPingBytes && s.pings < maxPings:
		passed.Data = event.Data
		s.pings++
	case s.request.Method == http.MethodGet && isNumber(message.ID) && message.Answers(message.ID):
		s.wire.keepLate(lateReply{message: message, in: s.exchange})
		_ = s.wire.config.Budget.SpendBytes(s.ctx, len(event.Data)) // it is held twice: alone, and in the stream
		passed.Data = emptyResult(message.ID)
	}
	s.write(passed)
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// endWithReply finishes a POST's stream.
func (s *eventStream) endWithReply(message evidence.Message) {
	timer := time.AfterFunc(lingerTime, s.cancel)
	_, _ = io.CopyN(io.Discard, s.lines, lingerBytes)
	timer.Stop()

	s.err = nil
	if len(s.events) == 1 { // otherwise the message would hold on to a second copy of its text
		s.answer = &message
	}
	s.finish(strings.Join(s.events, ""))
	s.write(evidence.Event{Data: emptyResult(s.sent.ID)})
	_ = s.out.Close()
}

// end finishes a stream that was closed or broke.
func (s *eventStream) end() {
	closedByUs := errors.Is(context.Cause(s.ctx), context.Canceled)
	if errors.Is(s.err, io.EOF) || closedByUs {
		s.err = nil
	}
	if s.slot.streamEnded != nil {
		s.slot.streamEnded(s.err)
	}
	s.finish(strings.Join(s.events, ""))
	_ = s.out.CloseWithError(s.err)
}

func (s *eventStream) write(event evidence.Event) {
	text := field("event", event.Name) + field("id", event.ID) + field("retry", event.Retry) + field("data", event.Data)
	if text != "" {
		_, _ = io.WriteString(s.out, text+"\n") // fails once mcp-go has what it wants
	}
}

func field(name, value string) string {
	if value == "" {
		return ""
	}
	return name + ": " + strings.ReplaceAll(value, "\n", " ") + "\n"
}

// lateReply is a reply that came on another exchange's stream.
type lateReply struct {
	message evidence.Message
	in      *evidence.Exchange
}

func (w *Wire) keepLate(late lateReply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.late[late.message.ID]; !known {
		w.late[late.message.ID] = late
	}
}

func (w *Wire) lateReplyTo(id string) (lateReply, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	late, ok := w.late[id]
	return late, ok
}
