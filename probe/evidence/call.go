package evidence

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/internal/paging"
)

// The JSON-RPC methods that a probe uses.
const (
	MethodInitialize  = "initialize"
	MethodInitialized = "notifications/initialized"
	MethodDiscover    = "server/discover"
	MethodListTools   = "tools/list"
	MethodCallTool    = "tools/call"
	MethodSendV03     = "message/send"
	MethodSendV1      = "SendMessage"
)

// Call is an exchange read as a question and its answer.
type Call struct {
	Exchange *Exchange

	Method    string // the JSON-RPC method; empty for plain HTTP
	ID        string
	Tool      string       // the AdCP task, over MCP or A2A
	Prefix    string       // what a gateway puts before the task's name
	Args      gjson.Result // the task's arguments, or else the method's parameters
	Stateless bool         // it was made outside any MCP session

	// Fault is set when there is no usable answer.
	Fault *Fault
	// Place is where the answer stands, which may be in a later exchange.
	Place   Place
	Result  gjson.Result // the task's payload, the method's result, or the document
	Wrapper gjson.Result // the object around the payload, if it came in one
	// Decoded counts the bytes copied out of a string to reach the answer.
	Decoded int

	nextCursor string // MCP's own sign of a further page, which stands outside the payload
	reading    any    // see Reading
}

// Call reads the exchange, once. The exchange must be finished.
func (x *Exchange) Call() *Call {
	if x.call == nil {
		x.call = readRequest(x)
		x.call.readReply()
	}
	return x.call
}

// AnsweredBy spares Call a second reading of a reply that was parsed as it came in.
func (x *Exchange) AnsweredBy(reply Message) {
	x.call = readRequest(x)
	x.call.Answer(reply, x)
}

// Fail records that the reply to a finished exchange never came, and reads it again.
func (x *Exchange) Fail(failure *Failure) *Call {
	x.Failure = failure
	x.call = nil
	return x.Call()
}

// Reading returns what read makes of a call's answer, and runs it only the first
// time. A probe reads each page to find the next, and scoring then needs it again.
func Reading[T any](c *Call, read func(*Call) *T) *T {
	reading, ok := c.reading.(*T)
	if !ok {
		reading = read(c)
		c.reading = reading
	}
	return reading
}

// Text returns a string at a path in the answer.
func (c *Call) Text(path ...string) string { return lenient.Name(lenient.Get(c.Result, path...)) }

// Payload returns the answer as JSON text.
func (c *Call) Payload() string { return c.Result.Raw }

// Page reads what the answer says of items that it does not hold, and picks the wanted
// members in the same pass.
func (c *Call) Page(wanted lenient.Fields) paging.Page {
	page := paging.Read(c.Cursor().Str, wanted, c.Wrapper, c.Result)
	if c.nextCursor != "" && !page.More {
		page.More = true
		page.Cursor = c.nextCursor
	}
	return page
}

// ServerInfo returns a member of the server's description in an MCP handshake.
func (c *Call) ServerInfo(key string) string {
	return cmp.Or(c.Text("serverInfo", key), c.Text("_meta", "io.modelcontextprotocol/serverInfo", key))
}

// Label names the call for a reader.
func (c *Call) Label() string {
	if name := cmp.Or(c.Tool, c.Method); name != "" {
		return name
	}
	return strings.TrimSpace(c.Exchange.Method + " " + pathOf(c.Exchange.URL))
}

// ReadCalls reads one role's exchanges, and joins replies that came on a separate
// stream (legacy SSE, or a resumed one) to their requests.
func ReadCalls(exchanges []*Exchange, role Role) []*Call {
	var calls []*Call
	waiting := map[string]*Call{}
	for _, x := range exchanges {
		if x.Role != role {
			continue
		}
		c := x.Call()
		calls = append(calls, c)
		if c.Fault != nil && c.Fault.Kind == FaultUnanswered {
			waiting[c.ID] = c
		}
	}
	for _, x := range exchanges {
		if len(waiting) > 0 && x.opensStream() && x.Role.session() == role.session() {
			answerFrom(x, waiting)
		}
	}
	return calls
}

// answerFrom settles the waiting calls that a stream answers, and takes them off the list.
func answerFrom(stream *Exchange, waiting map[string]*Call) {
	for event := range Events(stream.Body) {
		message, _ := ReadMessage(event.Data)
		if c := waiting[message.ID]; c != nil && message.Answers(c.ID) {
			c.Answer(message, stream)
			delete(waiting, message.ID)
		}
	}
}
