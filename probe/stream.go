package probe

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// lateReply is a reply that came on another exchange's stream.
type lateReply struct {
	message evidence.Message
	in      *evidence.Exchange
}

// lingering is how long a stream may stay open after its reply before the
// connection is given up instead of reused.
const lingering = 10 * time.Millisecond

// readStream records an event stream, and passes on to mcp-go only what runs the
// session. A POST's stream ends with its reply; a GET's carries the replies to
// other requests, and lasts until it is closed.
func (r *reply) readStream(out *io.PipeWriter) {
	defer context.AfterFunc(r.ctx, func() {
		if r.request.Context().Err() != nil {
			_ = out.CloseWithError(r.ctx.Err()) // unblocks a write that nobody reads
		}
	})()
	lines := bufio.NewReader(r)
	var events []string
	for pings := 0; r.err == nil; {
		text := r.nextEvent(lines)
		if events = append(events, text); len(events) > maxEvents {
			r.err = &failure{evidence.FaultLimit, fmt.Sprintf("its stream has more than the limit of %d events", maxEvents)}
		}
		for event := range evidence.Events(text) {
			message, _ := evidence.ReadMessage(event.Data)
			pass := evidence.Event{ID: wording.Clip(event.ID, 1024), Retry: wording.Clip(event.Retry, 16)}
			switch _, err := strconv.Atoi(message.ID); {
			case r.request.Method == http.MethodPost && message.Answers(string(r.message.ID)):
				r.endWith(lines, events, message)
				pass.Data = emptyResult(string(r.message.ID))
				writeEvent(out, pass)
				_ = out.Close()
				return
			case event.Name == "endpoint":
				pass.Name, pass.Data = event.Name, wording.Clip(event.Data, maxArgument)
			case message.Method == "ping" && message.ID != "" && len(event.Data) < 1024 && pings < maxPings:
				pass.Data, pings = event.Data, pings+1
			case r.request.Method == http.MethodGet && err == nil && message.Answers(message.ID):
				r.keepLate(message, len(text))
				pass.Data = emptyResult(message.ID)
			}
			writeEvent(out, pass)
		}
	}
	// Our own closing of a stream is no failure.
	if errors.Is(r.err, io.EOF) || errors.Is(context.Cause(r.ctx), context.Canceled) {
		r.err = nil
	}
	if r.slot.streamEnded != nil {
		r.slot.streamEnded(r.err)
	}
	r.finish(strings.Join(events, ""))
	_ = out.CloseWithError(r.err)
}

// nextEvent reads up to the next blank line, and returns that text without secrets.
func (r *reply) nextEvent(lines *bufio.Reader) string {
	var text spool
	for midLine := false; ; {
		line, err := lines.ReadSlice('\n')
		text.write(line)
		switch blank := !midLine && len(bytes.TrimRight(line, "\r\n")) == 0; {
		case errors.Is(err, bufio.ErrBufferFull):
			midLine = true
		case errors.Is(err, io.EOF), err == nil && blank:
			whole := r.text(&text)
			r.err = err
			return whole
		case err != nil:
			r.err = err
			return r.text(&text)
		default:
			midLine = false
		}
	}
}

// endWith finishes a stream at its reply.
func (r *reply) endWith(rest io.Reader, events []string, message evidence.Message) {
	timer := time.AfterFunc(lingering, r.cancel)
	_, _ = io.CopyN(io.Discard, rest, 4<<10)
	timer.Stop()
	if r.err = nil; len(events) == 1 {
		r.finish(events[0], message)
	} else {
		r.finish(strings.Join(events, ""))
	}
}

func (r *reply) keepLate(message evidence.Message, size int) {
	r.wire.mu.Lock()
	if _, known := r.wire.late[message.ID]; !known {
		r.wire.late[message.ID] = lateReply{message, r.exchange}
	}
	r.wire.mu.Unlock()
	_ = r.wire.budget.spendBytes(r.ctx, size) // it is held twice: here, and in the whole stream
}

func writeEvent(out io.Writer, event evidence.Event) {
	var text strings.Builder
	for _, field := range [][2]string{{"event", event.Name}, {"id", event.ID}, {"retry", event.Retry}, {"data", event.Data}} {
		if field[1] != "" {
			text.WriteString(field[0] + ": " + strings.ReplaceAll(field[1], "\n", " ") + "\n")
		}
	}
	if text.Len() > 0 {
		_, _ = io.WriteString(out, text.String()+"\n") // fails once mcp-go has what it wants
	}
}
