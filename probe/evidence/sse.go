package evidence

import (
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// Event is one server-sent event.
type Event struct {
	Name, ID, Retry, Data string
}

// IsEventStream reports whether a reply says that it is server-sent events.
func IsEventStream(header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "text/event-stream")
}

// Events reads the events in a stream's text. A last event that lacks its blank
// line still counts, as it does in the MCP SDKs.
func Events(stream string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var event Event
		var more strings.Builder // the data, once it spans lines
		flush := func() bool {
			if more.Len() > 0 {
				event.Data = more.String()
				more.Reset()
			}
			done := event
			event = Event{}
			return done == Event{} || yield(done)
		}
		for line := range strings.Lines(strings.TrimPrefix(stream, "\ufeff")) {
			line = strings.TrimRight(line, "\r\n")
			if line == "" && !flush() {
				return
			}
			field, value, _ := strings.Cut(line, ":")
			value = strings.TrimPrefix(value, " ")
			switch {
			case field == "event":
				event.Name = value
			case field == "id":
				event.ID = value
			case field == "retry":
				event.Retry = value
			case field == "data" && event.Data == "":
				event.Data = value
			case field == "data":
				if more.Len() == 0 {
					more.WriteString(event.Data)
				}
				more.WriteByte('\n')
				more.WriteString(value)
			}
		}
		flush()
	}
}

// Message is one JSON-RPC message.
type Message struct {
	ID     string // as written, without quotes; empty when null or absent
	Method string // set on a request or notification

	params, result, failure gjson.Result
	isReply                 bool
}

// ReadMessage parses a JSON-RPC message.
func ReadMessage(text string) (Message, error) {
	root, err := lenient.Parse(text)
	return messageOf(root), err
}

func messageOf(root gjson.Result) (m Message) {
	var id, method, version gjson.Result
	lenient.Pick(root, lenient.Fields{"jsonrpc": &version, "id": &id, "method": &method, "params": &m.params, "result": &m.result, "error": &m.failure})
	m.ID, m.Method = wording.Clip(strings.Trim(id.Raw, `"`), lenient.MaxName), lenient.Name(method)
	m.isReply = m.Method == "" && (version.Exists() || id.Exists()) && (m.result.Exists() || m.failure.Exists())
	return m
}

// Answers reports whether m is the reply to the request with this id. A server
// that could not read a request answers with an error and no id of ours.
func (m Message) Answers(id string) bool {
	return m.isReply && (m.ID == id || m.failure.Exists() && (m.ID == "" || m.ID == "server-error"))
}
