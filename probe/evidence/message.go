package evidence

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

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

func messageOf(root gjson.Result) Message {
	var m Message
	var id, method, version gjson.Result
	lenient.Pick(root, lenient.Fields{
		"jsonrpc": &version,
		"id":      &id,
		"method":  &method,
		"params":  &m.params,
		"result":  &m.result,
		"error":   &m.failure,
	})
	m.ID = wording.Clip(strings.Trim(id.Raw, `"`), lenient.MaxName)
	m.Method = lenient.Name(method)
	isJSONRPC := version.Exists() || id.Exists()
	m.isReply = isJSONRPC && m.Method == "" && (m.result.Exists() || m.failure.Exists())
	return m
}

// Answers reports whether m is the reply to the request with this id. A server
// that could not read a request answers with an error and no id of ours.
func (m Message) Answers(id string) bool {
	unaddressed := m.ID == "" || m.ID == "server-error"
	return m.isReply && (m.ID == id || m.failure.Exists() && unaddressed)
}
