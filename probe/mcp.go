package probe

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/version"
)

// mcpKind is one of the three ways to carry MCP over HTTP.
type mcpKind int

const (
	streamable mcpKind = iota
	stateless          // 2026-07-28
	legacySSE
)

// mcpSession is a connection to an MCP agent.
type mcpSession struct {
	*wire
	kind         mcpKind
	address      *url.URL
	guessed      bool   // the address is not the one that was given
	introduction string // the server's name and instructions
	listed       observe.Toolset
	streamOn     context.Context // legacy SSE: ends with the stream
	hangUp       func()

	mu      sync.Mutex
	carrier transport.HTTPConnection
	renewed bool
}

type mcpParams struct {
	ProtocolVersion string              `json:"protocolVersion,omitzero"`
	Capabilities    *struct{}           `json:"capabilities,omitzero"`
	ClientInfo      *mcp.Implementation `json:"clientInfo,omitzero"`
	Cursor          *string             `json:"cursor,omitzero"`
	Name            string              `json:"name,omitzero"`
	Arguments       jsontext.Value      `json:"arguments,omitzero"`
	Meta            *mcpMeta            `json:"_meta,omitzero"`
}

type mcpMeta struct {
	ProtocolVersion string              `json:"io.modelcontextprotocol/protocolVersion"`
	ClientInfo      *mcp.Implementation `json:"io.modelcontextprotocol/clientInfo"`
	Capabilities    struct{}            `json:"io.modelcontextprotocol/clientCapabilities"`
}

func clientInfo() *mcp.Implementation {
	return &mcp.Implementation{Name: "rungcheck", Version: version.Tool()}
}

// openMCP shakes hands. It returns a session, or else why not.
func (w *wire) openMCP(ctx context.Context, address *url.URL, kind mcpKind) (*mcpSession, *evidence.Fault) {
	s := &mcpSession{wire: w, kind: kind, address: address}
	var fault *evidence.Fault
	if kind == legacySSE {
		fault = s.openStream(ctx)
	} else {
		s.carrier = s.newCarrier()
	}
	if fault == nil {
		fault = s.shakeHands(ctx, s.carrier)
	}
	if fault != nil {
		s.close()
		return nil, fault
	}
	return s, nil
}

func (s *mcpSession) newCarrier() transport.HTTPConnection {
	carrier, _ := transport.NewStreamableHTTP(s.address.String(), // it fails only on a URL that does not parse
		transport.WithHTTPBasicClient(s.client()), transport.WithHTTPLogger(slog.New(slog.DiscardHandler)))
	carrier.SetRequestHandler(func(_ context.Context, ping transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
		return transport.NewJSONRPCResultResponse(ping.ID, []byte("{}")), nil // the wire passes on only pings
	})
	if s.kind == stateless {
		carrier.SetProtocolVersion(mcp.ProtocolVersion20260728)
	}
	return carrier
}

// openStream starts the legacy HTTP+SSE transport, whose replies all come on one GET.
func (s *mcpSession) openStream(ctx context.Context) *evidence.Fault {
	carrier, _ := transport.NewSSE(s.address.String(), // it fails only on a URL that does not parse
		transport.WithHTTPClient(s.client()), transport.WithSSELogger(slog.New(slog.DiscardHandler)),
		transport.WithEndpointTimeout(min(glance, s.budget.timeout/3)), transport.WithResponseTimeout(24*time.Hour))
	alive, end := context.WithCancelCause(ctx)
	stream := &slot{streamEnded: func(err error) { end(cmp.Or(err, io.ErrUnexpectedEOF)) }}
	s.carrier, s.streamOn, s.hangUp = carrier, alive, func() { end(nil); stream.unfinished.wait() }
	if carrier.Start(context.WithValue(alive, slotKey{}, stream)) == nil {
		return nil
	}
	s.hangUp()
	if x := stream.exchange.Load(); x != nil && x.Call().Fault != nil {
		return x.Call().Fault
	}
	return &evidence.Fault{Kind: evidence.FaultNotHere}
}

func (s *mcpSession) shakeHands(ctx context.Context, carrier transport.HTTPConnection) *evidence.Fault {
	method, params := evidence.MethodInitialize, mcpParams{ProtocolVersion: mcp.ProtocolVersion20250618, Capabilities: &struct{}{}, ClientInfo: clientInfo()}
	if s.kind == stateless {
		method, params = evidence.MethodDiscover, mcpParams{}
	}
	c := s.retrying(ctx, func() *evidence.Call { return s.send(ctx, carrier, method, params) })
	if c.Fault != nil {
		return c.Fault
	}
	if s.introduction == "" {
		s.introduction = c.ServerInfo("name") + " " + c.Text("instructions")
	}
	if s.kind == stateless {
		return nil
	}
	if version := c.Text("protocolVersion"); !mcp.IsModernProtocol(version) {
		if _, err := time.Parse(time.DateOnly, version); err == nil {
			carrier.SetProtocolVersion(version)
		}
	}
	// Some servers fail a request that overtakes this, so it is waited for. If it
	// is refused, the next call will say so.
	ctx, stop := s.budget.aside(ctx)
	defer stop()
	s.call(ctx, func(ctx context.Context) {
		_ = carrier.SendNotification(ctx, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: evidence.MethodInitialized}})
	})
	return nil
}

func (s *mcpSession) send(ctx context.Context, carrier transport.HTTPConnection, method string, params mcpParams) *evidence.Call {
	request := transport.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(s.lastID.Add(1)), Method: method}
	if s.kind == stateless {
		params.Meta = &mcpMeta{ProtocolVersion: mcp.ProtocolVersion20260728, ClientInfo: clientInfo()}
		request.Header = http.Header{mcp.HeaderMethod: {method}}
		if params.Name != "" {
			request.Header.Set(mcp.HeaderName, params.Name)
		}
		// A schema may ask for arguments to be mirrored in headers.
		if tool := s.listed.Find(params.Name); tool != nil && len(tool.Input()) < 1<<20 && strings.Contains(tool.Input(), "x-mcp-header") {
			for name, value := range mcp.GenerateParamHeaders(&mcp.Tool{RawInputSchema: []byte(tool.Input())}, []byte(encode(params))) {
				request.Header.Set(name, value)
			}
		}
	}
	request.Params = encode(params)
	if s.streamOn != nil {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		defer context.AfterFunc(s.streamOn, func() { cancel(context.Cause(s.streamOn)) })()
	}
	return s.call(ctx, func(ctx context.Context) { _, _ = carrier.SendRequest(ctx, request) })
}

// encode marshals one of our own request types, which cannot fail.
func encode[T any](value T) jsontext.Value {
	text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return text
}

// request sends a request in the session, and starts a new one, once, if the server has lost it.
func (s *mcpSession) request(ctx context.Context, method string, params mcpParams) *evidence.Call {
	return s.retrying(ctx, func() *evidence.Call {
		s.mu.Lock()
		carrier := s.carrier
		s.mu.Unlock()
		c := s.send(ctx, carrier, method, params)
		if c.Fault == nil || c.Fault.Kind != evidence.FaultSession {
			return c
		}
		if fresh := s.renew(ctx); fresh != carrier {
			return s.send(ctx, fresh, method, params)
		}
		return c
	})
}

func (s *mcpSession) renew(ctx context.Context) transport.HTTPConnection {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.renewed {
		s.renewed = true
		if fresh := s.newCarrier(); s.shakeHands(inLane(ctx, laneConnect), fresh) == nil {
			s.carrier = fresh
		}
	}
	return s.carrier
}

func (s *mcpSession) toolPage(ctx context.Context, cursor *string) *evidence.Call {
	return s.request(inLane(ctx, laneTools), evidence.MethodListTools, mcpParams{Cursor: cursor})
}

// listTools reads every page of tools. The first may have been fetched already.
func (s *mcpSession) listTools(ctx context.Context, first *evidence.Call) observe.Toolset {
	s.listed = observe.ReadToolset(func(cursor *string) *evidence.Call {
		if cursor == nil && first != nil {
			return first
		}
		return s.toolPage(ctx, cursor)
	})
	return s.listed
}

// relist lists the tools again under stateless MCP, where the official SDK shows
// the schemas that it otherwise hides. A failure is not retried: most servers refuse.
func (s *mcpSession) relist(ctx context.Context) {
	again := &mcpSession{wire: s.wire, kind: stateless, address: s.address}
	carrier := again.newCarrier()
	observe.ReadToolset(func(cursor *string) *evidence.Call {
		return again.send(ctx, carrier, evidence.MethodListTools, mcpParams{Cursor: cursor})
	})
}

func (s *mcpSession) task(ctx context.Context, name string, args jsontext.Value) *evidence.Call {
	return s.request(ctx, evidence.MethodCallTool, mcpParams{Name: name, Arguments: args})
}

func (s *mcpSession) reopen(ctx context.Context, w *wire) session {
	if fresh, _ := w.openMCP(ctx, w.agent.url, s.kind); fresh != nil {
		return fresh
	}
	return nil
}

func (s *mcpSession) endpoint() *url.URL { return s.resolve(s.address) }

func (s *mcpSession) close() {
	_ = s.carrier.Close() // best effort, and in the record
	if s.hangUp != nil {
		s.hangUp()
	}
}
