package probe

import (
	"context"
	"net/http"
	"net/url"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// adcpExtension activates AdCP's profile of A2A 1.0.
const adcpExtension = "https://adcontextprotocol.org/extensions/adcp/v3"

// a2aSession speaks AdCP over A2A's JSON-RPC binding. a2a-go builds the 1.0
// messages; replies are read from the record, like any other.
type a2aSession struct {
	*wire
	card    *observe.Card
	address *url.URL
}

type a2aRequest[P any] struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int64  `json:"id"`
	Method  string `json:"method"`
	Params  P      `json:"params"`
}

type invocation struct {
	Skill      string         `json:"skill"`
	Input      jsontext.Value `json:"input"`
	Parameters jsontext.Value `json:"parameters,omitzero"` // 0.3 servers read one or the other
}

type sendV03 struct {
	Message struct {
		Kind  string    `json:"kind"`
		ID    string    `json:"messageId"`
		Role  string    `json:"role"`
		Parts []partV03 `json:"parts"`
	} `json:"message"`
	Configuration struct {
		Blocking bool     `json:"blocking"`
		Modes    []string `json:"acceptedOutputModes"`
	} `json:"configuration"`
}

type partV03 struct {
	Kind string     `json:"kind"`
	Data invocation `json:"data"`
}

func (s *a2aSession) task(ctx context.Context, name string, args jsontext.Value) *evidence.Call {
	return s.retrying(ctx, func() *evidence.Call {
		header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
		var body []byte
		if id := s.lastID.Add(1); s.card.V1 {
			header.Set(a2a.SvcParamVersion, string(a2a.Version))
			header.Set(a2a.SvcParamExtensions, adcpExtension)
			message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewDataPart(encode(invocation{Skill: name, Input: args})))
			body = encode(a2aRequest[a2a.SendMessageRequest]{"2.0", id, evidence.MethodSendV1, a2a.SendMessageRequest{Tenant: s.card.Tenant, Message: message}})
		} else {
			var params sendV03
			params.Message.Kind, params.Message.ID, params.Message.Role = "message", a2a.NewMessageID(), "user"
			params.Message.Parts = []partV03{{"data", invocation{name, args, args}}}
			params.Configuration.Blocking, params.Configuration.Modes = true, []string{"application/json", "text/plain"}
			body = encode(a2aRequest[sendV03]{"2.0", id, evidence.MethodSendV03, params})
		}
		return s.fetch(ctx, http.MethodPost, s.address, header, body)
	})
}

func (s *a2aSession) reopen(_ context.Context, w *wire) session {
	return &a2aSession{wire: w, card: s.card, address: w.agent.url}
}

func (s *a2aSession) endpoint() *url.URL { return s.resolve(s.address) }

func (s *a2aSession) close() {}
