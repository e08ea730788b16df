package evidence

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/identity"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Where A2A and AAMP agents publish their cards, and the other documents of an AAMP seller.
const (
	PathCard       = "/.well-known/agent-card.json"
	PathLegacyCard = "/.well-known/agent.json"
	PathOpenAPI    = "/openapi.json"
	PathProducts   = "/products"
	PathMediaKit   = "/media-kit"
)

func readRequest(x *Exchange) *Call {
	request, _ := ReadMessage(x.RequestBody)
	c := &Call{
		Exchange:  x,
		Place:     Place{In: x},
		Method:    request.Method,
		ID:        request.ID,
		Args:      request.params,
		Stateless: lenient.Get(request.params, "_meta", "io.modelcontextprotocol/protocolVersion").Exists(),
	}
	switch {
	case c.Method == MethodCallTool:
		c.Prefix, c.Tool = adcp.SplitToolName(lenient.Name(lenient.Get(request.params, "name")))
		c.Args = unwrap(lenient.Get(request.params, "arguments"))
	case c.IsA2A():
		data := lenient.Get(lenient.First(lenient.Get(request.params, "message", "parts")), "data")
		c.Tool = lenient.Name(lenient.Get(data, "skill"))
		c.Args = unwrap(lenient.Get(data, "input"))
		if !c.Args.Exists() {
			c.Args = unwrap(lenient.Get(data, "parameters"))
		}
	}
	return c
}

// unwrap takes arguments out of the one object in which some sellers take them.
func unwrap(args gjson.Result) gjson.Result {
	key, inner := lenient.LoneMember(args)
	if inner.IsObject() && adcp.IsWrapper(key) {
		return inner
	}
	return args
}

// IsA2A reports whether the call is an A2A message.
func (c *Call) IsA2A() bool { return c.Method == MethodSendV03 || c.Method == MethodSendV1 }

// IsHandshake reports whether the call opens MCP, with a session or without.
func (c *Call) IsHandshake() bool { return c.Method == MethodInitialize || c.Method == MethodDiscover }

// Cursor returns the cursor with which the call asks for a further page, if it does.
func (c *Call) Cursor() gjson.Result {
	if cursor := lenient.Get(c.Args, "pagination", "cursor"); cursor.Exists() {
		return cursor
	}
	return lenient.Get(c.Args, "cursor")
}

// AsksFor reports whether the call reads the document at one of these paths.
func (c *Call) AsksFor(paths ...string) bool {
	if c.Exchange.Method != http.MethodGet {
		return false
	}
	asked := strings.TrimSuffix(pathOf(c.Exchange.URL), "/")
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(asked, path) })
}

// AsksForCard reports whether the call reads an agent card.
func (c *Call) AsksForCard() bool { return c.AsksFor(PathCard, PathLegacyCard) }

func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return wording.Clip(u.Path, lenient.MaxName)
}

// Caller returns what this one request told the seller of who was calling.
func (c *Call) Caller() Identity {
	account := lenient.Get(c.Args, "account")
	caller := Identity{
		Tenant:   wording.Clip(identity.TenantIn(c.Exchange.RequestHeader), lenient.MaxName),
		Operator: lenient.Name(lenient.Get(account, "operator")),
		Account:  lenient.Name(lenient.Get(account, "account_id")),
		Brand: cmp.Or(
			lenient.Name(lenient.Get(c.Args, "brand", "domain")),
			lenient.Name(lenient.Get(account, "brand", "domain")),
			lenient.Name(lenient.Get(c.Args, "brand_manifest", "name")),
		),
	}
	if c.sendsCredentials() {
		caller.Credentials = "credentials"
	}
	return caller
}

func (c *Call) sendsCredentials() bool {
	for name := range c.Exchange.RequestHeader {
		if isCredentialHeader(name) {
			return true
		}
	}
	return false
}

const sessionHeader = "Mcp-Session-Id"

func isCredentialHeader(name string) bool { return redact.IsSecretName(name) && name != sessionHeader }
