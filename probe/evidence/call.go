package evidence

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/internal/lenient"
)

// The JSON-RPC methods and AdCP tasks that a probe uses.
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
	Method   string // the JSON-RPC method; empty for plain HTTP
	ID       string
	Tool     string // the AdCP task, over MCP or A2A

	// Fault is set when there is no usable answer.
	Fault *Fault
	// Place is where the answer stands, which may be in a later exchange.
	Place Place
	// Decoded counts the bytes copied out of a string to reach the answer.
	Decoded int

	Args      gjson.Result // the task's arguments, or else the method's parameters
	Result    gjson.Result // the task's payload, the method's result, or the document
	Stateless bool
	Wrapper   gjson.Result // the object around the payload, if it came in one

	// Reading is where package observe keeps what it has read from the answer.
	Reading any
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
	x.Failure, x.call = failure, nil
	return x.Call()
}

func readRequest(x *Exchange) *Call {
	c := &Call{Exchange: x, Place: Place{In: x}}
	request, _ := ReadMessage(x.RequestBody)
	c.Method, c.ID, c.Args = request.Method, request.ID, request.params
	c.Stateless = lenient.Get(request.params, "_meta", "io.modelcontextprotocol/protocolVersion").Exists()
	switch c.Method {
	case MethodCallTool:
		c.Tool, c.Args = lenient.Name(lenient.Get(request.params, "name")), lenient.Get(request.params, "arguments")
	case MethodSendV03, MethodSendV1:
		data := lenient.Get(lenient.First(lenient.Get(request.params, "message", "parts")), "data")
		c.Tool, c.Args = lenient.Name(lenient.Get(data, "skill")), lenient.Get(data, "input")
		if !c.Args.Exists() {
			c.Args = lenient.Get(data, "parameters")
		}
	default:
		return c
	}
	if key, inner := lenient.LoneMember(c.Args); inner.IsObject() && adcp.IsWrapper(key) {
		c.Args = inner
	}
	return c
}

func (c *Call) readReply() {
	x := c.Exchange
	switch {
	case x.Failure != nil && !isFinalStatus(x.Status):
		c.fail(x.Failure.Kind, x.Failure.Message)
		c.Fault.Transient = x.Failure.Kind == FaultDropped
	case x.Status < 200 || x.Status > 299:
		c.Fault = c.httpFault()
	case c.ID == "" && x.Method != http.MethodGet, x.Withheld != nil:
		// A notification or a DELETE: any 2xx will do.
	case x.Method == http.MethodGet && IsEventStream(x.Header):
		// A stream that carries the answers to other calls.
	case IsEventStream(x.Header):
		c.readStream()
	default:
		c.readBody()
	}
}

// isFinalStatus reports whether the status tells the story even if the body was cut.
func isFinalStatus(status int) bool { return status >= 400 }

func (c *Call) readStream() {
	for event := range Events(c.Exchange.Body) {
		message, err := ReadMessage(event.Data)
		if errors.Is(err, lenient.ErrTooDeep) {
			c.fail(FaultLimit, err.Error())
			return
		}
		if message.Answers(c.ID) {
			c.Answer(message, c.Exchange)
			return
		}
	}
	c.fail(FaultUnanswered, "the event stream ended without the reply")
}

func (c *Call) readBody() {
	x := c.Exchange
	root, err := lenient.Parse(x.Body)
	if err == nil && c.Method == "" {
		c.Result = root
		return
	}
	message := messageOf(root)
	switch {
	case errors.Is(err, lenient.ErrTooDeep):
		c.fail(FaultLimit, err.Error())
	case message.Answers(c.ID):
		c.Answer(message, x)
	case message.isReply:
		c.fail(FaultMalformed, "the reply carries the id of another request")
	case x.Status == http.StatusAccepted:
		c.fail(FaultUnanswered, "the request was accepted, but no reply came")
	case isChallenge(x):
		c.fail(FaultBotFilter, "a bot filter answered with a challenge page")
	default:
		if c.Fault = c.payloadFault(root, ""); c.Fault == nil || c.Fault.Kind != FaultCredentials {
			c.fail(FaultNotHere, "it answered with "+describeBody(x)+", not an agent's reply")
		}
	}
}

// Answer settles the call with its reply, which came in the given exchange.
func (c *Call) Answer(reply Message, in *Exchange) {
	c.Fault, c.Place = nil, Place{In: in, Pointer: "/result"}
	switch {
	case reply.failure.Exists():
		c.Fault = c.rpcFault(reply.failure)
	case !reply.result.IsObject():
		c.fail(FaultMalformed, "the result is not a JSON object")
	case c.Method == MethodCallTool:
		c.readToolResult(reply.result)
	case c.Tool != "":
		c.readTask(reply.result)
	default:
		c.Result = reply.result
	}
}

func (c *Call) fail(kind FaultKind, message string) {
	c.Fault = c.NewFault(kind, message)
}

// Text returns a string at a path in the answer.
func (c *Call) Text(path ...string) string { return lenient.Name(lenient.Get(c.Result, path...)) }

// Payload returns the answer as JSON text.
func (c *Call) Payload() string { return c.Result.Raw }

// Label names the call for a reader.
func (c *Call) Label() string {
	switch {
	case c.Tool != "":
		return c.Tool
	case c.Method != "":
		return c.Method
	}
	return strings.TrimSpace(c.Exchange.Method + " " + pathOf(c.Exchange.URL))
}

// ReadCalls reads one role's exchanges, and joins replies that came on a separate
// stream (legacy SSE, or a resumed one) to their requests.
func ReadCalls(exchanges []*Exchange, role Role) (calls []*Call) {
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
		if len(waiting) == 0 || x.Method != http.MethodGet || !IsEventStream(x.Header) || agentOf(x.Role) != agentOf(role) {
			continue
		}
		for event := range Events(x.Body) {
			message, _ := ReadMessage(event.Data)
			if c := waiting[message.ID]; c != nil && message.Answers(c.ID) {
				c.Answer(message, x)
				delete(waiting, message.ID)
			}
		}
	}
	return calls
}

// agentOf gives the role of the session in which an exchange was made.
func agentOf(role Role) Role {
	if role == RoleFilter {
		return ""
	}
	return role
}

// ServerInfo returns a member of the server's description in an MCP handshake.
func (c *Call) ServerInfo(key string) string {
	return cmp.Or(c.Text("serverInfo", key), c.Text("_meta", "io.modelcontextprotocol/serverInfo", key))
}
