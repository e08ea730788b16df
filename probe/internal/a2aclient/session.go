// Package a2aclient speaks AdCP over A2A's JSON-RPC binding, in 0.3 and 1.0. a2a-go
// builds the 1.0 messages; replies are read from the record.
package a2aclient

import (
	"context"
	"net/http"
	"net/url"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// adcpExtension activates AdCP's profile of A2A 1.0.
const adcpExtension = "https://adcontextprotocol.org/extensions/adcp/v3"

// Session is a way to an A2A agent. It is safe for concurrent use.
type Session struct {
	wire *wire.Wire
	card *observe.Card

	mu        sync.Mutex
	addresses []*url.URL // those still to try; the first is in use
}

// New returns a session that uses the first of the addresses at which the agent is found.
func New(w *wire.Wire, card *observe.Card, addresses ...*url.URL) *Session {
	return &Session{wire: w, card: card, addresses: addresses}
}

// Card returns the agent's card.
func (s *Session) Card() *observe.Card { return s.card }

// Endpoint returns the agent's address, after any redirect.
func (s *Session) Endpoint() *url.URL { return s.wire.Resolve(s.address()) }

// Close does nothing, since A2A keeps no session.
func (s *Session) Close() {}

// Task calls a skill.
func (s *Session) Task(ctx context.Context, name string, arguments jsontext.Value) *evidence.Call {
	for {
		address := s.address()
		c := s.wire.Retry(ctx, func() *evidence.Call { return s.send(ctx, address, name, arguments) })
		if c.Fault == nil {
			s.settleOn(address)
			return c
		}
		if !c.Fault.NoAgent() || !s.giveUpOn(address) {
			return c
		}
	}
}

func (s *Session) address() *url.URL {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addresses[0]
}

func (s *Session) settleOn(address *url.URL) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addresses = []*url.URL{address}
}

// giveUpOn reports whether there is another address to try.
func (s *Session) giveUpOn(address *url.URL) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.addresses[0] == address && len(s.addresses) > 1 {
		s.addresses = s.addresses[1:]
	}
	return s.addresses[0] != address
}

func (s *Session) send(ctx context.Context, address *url.URL, name string, arguments jsontext.Value) *evidence.Call {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	if !s.card.V1 {
		return s.wire.Fetch(ctx, http.MethodPost, address, header, requestV03(s.wire.NextID(), name, arguments))
	}
	header.Set(a2a.SvcParamVersion, string(a2a.Version))
	header.Set(a2a.SvcParamExtensions, adcpExtension)
	body := requestV1(s.wire.NextID(), s.card.Tenant, name, arguments)
	return s.wire.Fetch(ctx, http.MethodPost, address, header, body)
}
