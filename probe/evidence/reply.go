package evidence

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

func (c *Call) readReply() {
	x := c.Exchange
	switch {
	case x.Failure != nil && x.Status < 400: // an error's status tells the story even if its body was cut
		c.Fault = c.NewFault(x.Failure.Kind, wording.Verbatim(lenient.OneLine(x.Failure.Message)))
		c.Fault.Transient = x.Failure.Kind == FaultDropped
	case x.Status < 200 || x.Status > 299:
		c.Fault = c.httpFault()
	case c.ID == "" && x.Method != http.MethodGet:
		// A notification or a DELETE: any 2xx will do.
	case x.Withheld != nil, x.opensStream():
		// There is no answer here to read.
	case IsEventStream(x.Header):
		c.readStream()
	default:
		c.readBody()
	}
}

func (c *Call) readStream() {
	broken := ""
	for event := range Events(c.Exchange.Body) {
		message, err := ReadMessage(event.Data)
		if errors.Is(err, lenient.ErrTooDeep) {
			c.fail(FaultLimit, "%s", err)
			return
		}
		if message.Answers(c.ID) {
			c.Answer(message, c.Exchange)
			return
		}
		if err != nil && isBrokenReply(event.Data) {
			broken = event.Data
		}
	}
	if broken != "" {
		c.failAsInvalidJSON(broken)
		return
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
		c.fail(FaultLimit, "%s", err)
	case message.Answers(c.ID):
		c.Answer(message, x)
	case message.isReply:
		c.fail(FaultMalformed, "the reply carries the id of another request")
	case isChallenge(x):
		c.fail(FaultBotFilter, "a bot filter answered with a challenge page")
	case x.Status == http.StatusAccepted:
		c.fail(FaultUnanswered, "the request was accepted, but no reply came")
	case err != nil && isBrokenReply(x.Body):
		c.failAsInvalidJSON(x.Body)
	default:
		c.Fault = c.payloadFault(root, "")
		if c.Fault == nil || c.Fault.Kind != FaultCredentials {
			c.fail(FaultNotHere, "it answered with %s, not an agent's reply", describeBody(x))
		}
	}
}

// isBrokenReply reports whether text that does not parse was meant as a JSON-RPC reply.
func isBrokenReply(text string) bool {
	return startsAsObject(text) && strings.Contains(text, `"jsonrpc"`) && strings.Contains(text, `"result"`)
}

func startsAsObject(text string) bool {
	rest, opens := strings.CutPrefix(strings.TrimSpace(text), "{")
	rest = strings.TrimSpace(rest)
	return opens && (strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'"))
}

// failAsInvalidJSON quotes the place at which text stops being JSON, such as a bare NaN.
func (c *Call) failAsInvalidJSON(text string) {
	const around = 30
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	var err error
	for err == nil {
		_, err = decoder.ReadToken()
	}
	at := int(decoder.InputOffset())
	excerpt := strings.ToValidUTF8(text[max(0, at-around):min(len(text), at+around)], "")
	c.fail(FaultMalformed, "it is not valid JSON at: %s", lenient.OneLine(excerpt))
}

func describeBody(x *Exchange) string {
	switch {
	case strings.TrimSpace(x.Body) == "":
		return "nothing"
	case isHTML(x):
		if title := readPage(x.Body).title; title != "" {
			return `the web page "` + title + `"`
		}
		return "a web page"
	}
	return "something else"
}

// Answer settles the call with its reply, which came in the given exchange.
func (c *Call) Answer(reply Message, in *Exchange) {
	c.Fault = nil
	c.Place = Place{In: in, Pointer: "/result"}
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

func (c *Call) fail(kind FaultKind, format string, values ...any) {
	c.Fault = c.NewFault(kind, wording.Say(format, values...))
}
