// Package mcpclient speaks MCP over a wire. mcp-go runs the transports; replies are
// read from the record.
package mcpclient

import (
	"context"
	"log/slog"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// Transport is one of the three ways to carry MCP over HTTP.
type Transport int

// The transports.
const (
	Streamable Transport = iota
	Stateless            // since 2026-07-28
	LegacySSE            // every reply comes on one GET
)

const (
	// firstVersion is offered first, since nearly every server has it.
	firstVersion = mcp.ProtocolVersion20250618
	// endpointTimeout bounds the wait for a legacy stream's first event.
	endpointTimeout = 5 * time.Second
	// noTimeout turns off a time-out of mcp-go's, since the budget has its own.
	noTimeout = 24 * time.Hour
)

// Session is a connection to an MCP agent. Once its tools are listed, it is safe for
// concurrent use.
type Session struct {
	wire         *wire.Wire
	transport    Transport
	address      *url.URL
	stream       *wire.Stream // for LegacySSE
	introduction string
	tools        observe.Toolset

	mu         sync.Mutex
	connection transport.HTTPConnection
	version    string // the one that was offered
	renewed    bool
}

// Open shakes hands. It returns a session, or else why not.
func Open(ctx context.Context, w *wire.Wire, address *url.URL, over Transport) (*Session, *evidence.Fault) {
	s := &Session{wire: w, transport: over, address: address, version: firstVersion}
	if fault := s.connect(ctx); fault != nil {
		s.Close()
		return nil, fault
	}
	hello := s.shakeHands(ctx, s.connection)
	if version := s.otherVersion(hello.Fault); version != "" {
		s.version = version
		hello = s.shakeHands(ctx, s.connection)
	}
	if hello.Fault != nil {
		s.Close()
		return nil, hello.Fault
	}
	s.introduction = hello.ServerInfo("name") + " " + hello.Text("instructions")
	return s, nil
}

func (s *Session) connect(ctx context.Context) *evidence.Fault {
	if s.transport != LegacySSE {
		s.connection = s.newConnection()
		return nil
	}
	s.connection, _ = transport.NewSSE(s.address.String(), // it fails only on a URL that does not parse
		transport.WithHTTPClient(s.wire.Client()),
		transport.WithSSELogger(slog.New(slog.DiscardHandler)),
		transport.WithEndpointTimeout(min(endpointTimeout, s.wire.Budget().SideTime())),
		transport.WithResponseTimeout(noTimeout))
	var fault *evidence.Fault
	s.stream, fault = wire.OpenStream(ctx, s.connection.Start)
	return fault
}

func (s *Session) newConnection() transport.HTTPConnection {
	connection, _ := transport.NewStreamableHTTP(s.address.String(), // it fails only on a URL that does not parse
		transport.WithHTTPBasicClient(s.wire.Client()),
		transport.WithHTTPLogger(slog.New(slog.DiscardHandler)))
	connection.SetRequestHandler(answerPing)
	if s.transport == Stateless {
		connection.SetProtocolVersion(mcp.ProtocolVersion20260728)
	}
	return connection
}

// answerPing answers any request from the server, since the wire passes on only pings.
func answerPing(_ context.Context, ping transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return transport.NewJSONRPCResultResponse(ping.ID, []byte("{}")), nil
}

// shakeHands starts a session on a connection, and returns the server's first answer.
func (s *Session) shakeHands(ctx context.Context, connection transport.HTTPConnection) *evidence.Call {
	if s.transport == Stateless {
		return s.wire.Retry(ctx, func() *evidence.Call {
			return s.send(ctx, connection, evidence.MethodDiscover, params{})
		})
	}
	offer := params{ProtocolVersion: s.version, Capabilities: &struct{}{}, ClientInfo: clientInfo()}
	hello := s.wire.Retry(ctx, func() *evidence.Call {
		return s.send(ctx, connection, evidence.MethodInitialize, offer)
	})
	if hello.Fault != nil {
		return hello
	}
	if version := hello.Text("protocolVersion"); hasHandshake(version) {
		connection.SetProtocolVersion(version)
	}
	s.notifyInitialized(ctx, connection)
	return hello
}

// notifyInitialized waits for its answer, because some servers fail a request that
// overtakes it. If it is refused, the next call will say so.
func (s *Session) notifyInitialized(ctx context.Context, connection transport.HTTPConnection) {
	ctx, stop := s.wire.Budget().Side(ctx)
	defer stop()
	s.wire.Call(ctx, func(ctx context.Context) {
		_ = connection.SendNotification(ctx, mcp.JSONRPCNotification{
			JSONRPC:      mcp.JSONRPC_VERSION,
			Notification: mcp.Notification{Method: evidence.MethodInitialized},
		})
	})
}

// hasHandshake reports whether text names a version of MCP from before the stateless one.
func hasHandshake(version string) bool {
	_, err := time.Parse(time.DateOnly, version)
	return err == nil && !mcp.IsModernProtocol(version)
}

// otherVersion returns the newest version that a server lists when it refuses ours,
// instead of negotiating. It returns "" for any other fault.
func (s *Session) otherVersion(fault *evidence.Fault) string {
	if fault == nil || s.transport == Stateless {
		return ""
	}
	usable := slices.DeleteFunc(fault.MCPVersions(), func(version string) bool {
		return version == s.version || !hasHandshake(version)
	})
	if len(usable) == 0 {
		return ""
	}
	return slices.Max(usable)
}

// renew starts a new session if a fault shows that the server has lost this one, or
// will not go on in its version. That is done once. It returns the connection to use.
func (s *Session) renew(ctx context.Context, fault *evidence.Fault) transport.HTTPConnection {
	s.mu.Lock()
	defer s.mu.Unlock()
	version := s.otherVersion(fault)
	if s.renewed || s.transport != Streamable || version == "" && fault.Kind != evidence.FaultSession {
		return s.connection
	}
	s.renewed = true
	if version != "" {
		s.version = version
		_ = s.connection.Close() // the server may still hold that session
	}
	fresh := s.newConnection()
	if s.shakeHands(wire.InLane(ctx, wire.LaneConnect), fresh).Fault == nil {
		s.connection = fresh
	}
	return s.connection
}

func (s *Session) currentConnection() transport.HTTPConnection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connection
}

// Transport returns how the session is carried.
func (s *Session) Transport() Transport { return s.transport }

// Introduction returns the server's name and instructions.
func (s *Session) Introduction() string { return s.introduction }

// Endpoint returns the agent's address, after any redirect.
func (s *Session) Endpoint() *url.URL { return s.wire.Resolve(s.address) }

// Close ends the session. Whether the server agrees is in the record.
func (s *Session) Close() {
	_ = s.currentConnection().Close()
	if s.stream != nil {
		s.stream.Close()
	}
}
