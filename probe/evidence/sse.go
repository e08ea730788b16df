package evidence

import (
	"iter"
	"net/http"
	"strings"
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
		var pending eventReader
		for line := range strings.Lines(strings.TrimPrefix(stream, "\ufeff")) {
			line = strings.TrimRight(line, "\r\n")
			if line != "" {
				pending.read(line)
			} else if event, ok := pending.take(); ok && !yield(event) {
				return
			}
		}
		if event, ok := pending.take(); ok {
			yield(event)
		}
	}
}

// eventReader gathers the lines of one event.
type eventReader struct {
	event Event
	lines strings.Builder // the data, once it spans lines; one line is not copied
}

func (r *eventReader) read(line string) {
	field, value, _ := strings.Cut(line, ":")
	value = strings.TrimPrefix(value, " ")
	switch field {
	case "event":
		r.event.Name = value
	case "id":
		r.event.ID = value
	case "retry":
		r.event.Retry = value
	case "data":
		r.addData(value)
	}
}

func (r *eventReader) addData(line string) {
	if r.event.Data == "" {
		r.event.Data = line
		return
	}
	if r.lines.Len() == 0 {
		r.lines.WriteString(r.event.Data)
	}
	r.lines.WriteByte('\n')
	r.lines.WriteString(line)
	r.event.Data = r.lines.String()
}

// take returns the event that was gathered, if any, and starts on the next.
func (r *eventReader) take() (Event, bool) {
	event := r.event
	*r = eventReader{}
	return event, event != Event{}
}

// text writes the event's name and data as a stream holds them.
func (e Event) text() string {
	data := "data: " + strings.ReplaceAll(e.Data, "\n", "\ndata: ") + "\n\n"
	if e.Name == "" {
		return data
	}
	return "event: " + e.Name + "\n" + data
}
