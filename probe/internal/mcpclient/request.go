package mcpclient

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
	"rungcheck/version"
)

// maxMirroredSchema bounds a schema that mcp-go is given to parse.
const maxMirroredSchema = 1 << 20

// params is the parameters of any request that is sent.
type params struct {
	ProtocolVersion string              `json:"protocolVersion,omitzero"`
	Capabilities    *struct{}           `json:"capabilities,omitzero"`
	ClientInfo      *mcp.Implementation `json:"clientInfo,omitzero"`
	Cursor          *string             `json:"cursor,omitzero"`
	Name            string              `json:"name,omitzero"`
	Arguments       jsontext.Value      `json:"arguments,omitzero"`
	Meta            *statelessMeta      `json:"_meta,omitzero"`
}

// statelessMeta takes the place of the handshake, in every request.
type statelessMeta struct {
	ProtocolVersion string              `json:"io.modelcontextprotocol/protocolVersion"`
	ClientInfo      *mcp.Implementation `json:"io.modelcontextprotocol/clientInfo"`
	Capabilities    struct{}            `json:"io.modelcontextprotocol/clientCapabilities"`
}

func clientInfo() *mcp.Implementation {
	return &mcp.Implementation{Name: "rungcheck", Version: version.Tool()}
}

// Task calls a tool, by the name under which the server lists it.
func (s *Session) Task(ctx context.Context, name string, arguments jsontext.Value) *evidence.Call {
	return s.request(ctx, evidence.MethodCallTool, params{Name: name, Arguments: arguments})
}

// ToolPage asks for a page of tools. The first has no cursor.
func (s *Session) ToolPage(ctx context.Context, cursor *string) *evidence.Call {
	return s.request(wire.InLane(ctx, wire.LaneTools), evidence.MethodListTools, params{Cursor: cursor})
}

// ListTools reads every page of tools. The first is asked for unless it is given.
func (s *Session) ListTools(ctx context.Context, first *evidence.Call) observe.Toolset {
	s.tools = observe.ReadToolset(func(cursor *string) *evidence.Call {
		if cursor == nil && first != nil {
			return first
		}
		return s.ToolPage(ctx, cursor)
	})
	return s.tools
}

// ListToolsStateless lists the tools again under stateless MCP, where the official SDK
// shows the schemas that it otherwise hides. A failure is not retried: most servers refuse.
func (s *Session) ListToolsStateless(ctx context.Context) {
	again := &Session{wire: s.wire, transport: Stateless, address: s.address}
	connection := again.newConnection()
	observe.ReadToolset(func(cursor *string) *evidence.Call {
		return again.send(ctx, connection, evidence.MethodListTools, params{Cursor: cursor})
	})
}

// request sends a request in the session, and again if the session had to be renewed.
func (s *Session) request(ctx context.Context, method string, p params) *evidence.Call {
	return s.wire.Retry(ctx, func() *evidence.Call {
		connection := s.currentConnection()
		c := s.send(ctx, connection, method, p)
		if c.Fault == nil {
			return c
		}
		if fresh := s.renew(ctx, c.Fault); fresh != connection {
			return s.send(ctx, fresh, method, p)
		}
		return c
	})
}

func (s *Session) send(
	ctx context.Context, connection transport.HTTPConnection, method string, p params,
) *evidence.Call {
	request := transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION,
		ID:      mcp.NewRequestId(s.wire.NextID()),
		Method:  method,
	}
	if s.transport == Stateless {
		p.Meta = &statelessMeta{ProtocolVersion: mcp.ProtocolVersion20260728, ClientInfo: clientInfo()}
		request.Header = s.statelessHeader(method, p)
	}
	request.Params = wire.Encode(p)
	if s.stream != nil {
		var stop func()
		ctx, stop = s.stream.While(ctx)
		defer stop()
	}
	return s.wire.Call(ctx, func(ctx context.Context) { _, _ = connection.SendRequest(ctx, request) })
}

// statelessHeader mirrors the method, the tool, and the arguments that its schema asks for.
func (s *Session) statelessHeader(method string, p params) http.Header {
	header := http.Header{mcp.HeaderMethod: {method}}
	if p.Name == "" {
		return header
	}
	header.Set(mcp.HeaderName, p.Name)
	tool := s.tools.Find(strings.TrimPrefix(p.Name, s.tools.Prefix))
	if tool == nil || len(tool.Input()) > maxMirroredSchema || !strings.Contains(tool.Input(), "x-mcp-header") {
		return header
	}
	listed := &mcp.Tool{RawInputSchema: []byte(tool.Input())}
	for name, value := range mcp.GenerateParamHeaders(listed, []byte(wire.Encode(p))) {
		header.Set(name, value)
	}
	return header
}
