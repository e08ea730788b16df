package probe

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Credentials go only to the origin that they are given with, over HTTPS or to loopback.
type Credentials struct {
	Token              string // sent as a bearer token, and as x-adcp-auth
	Username, Password string // HTTP Basic
	OAuth              *OAuth
	Header             http.Header // further headers, secret unless they only name a tenant
	Secrets            []string    // values in Header that are secret, whatever they are called or look like
}

// OAuth describes a client credentials grant.
type OAuth struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
}

// Secret reports whether there is anything here that must not reach a second origin.
func (c Credentials) Secret() bool { return c.kind() != "" }

func (c Credentials) kind() string {
	switch {
	case c.Token != "":
		return "a bearer token"
	case c.OAuth != nil:
		return "OAuth client credentials"
	case c.Username != "" || c.Password != "":
		return "a user name and password"
	case len(c.Secrets) > 0:
		return "a custom header"
	}
	for name := range c.Header {
		if !redact.IsPlainName(name) {
			return "a custom header"
		}
	}
	return ""
}

// agent is an address, and what may be sent to it.
type agent struct {
	Credentials
	url      *url.URL
	keyInURL bool
	listed   bool // a third party supplied the address
}

// ParseURL reads an agent's address as people type it. A bare host gets https,
// or http on loopback. No error repeats a secret.
func ParseURL(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	bare := !strings.Contains(strings.Split(address, "?")[0], "://")
	if bare {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || len(address) > maxArgument || !validPort(u.Port()) {
		return nil, errors.New("that is not a web address; give one such as https://sales.example/mcp")
	}
	if u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("an agent's address starts with https://, not %s://", wording.Clip(u.Scheme, 20))
	}
	if bare && IsLoopback(u.Hostname()) {
		u.Scheme = "http"
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil
}

// IsLoopback reports whether a host, without its port, names this computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func isConfidential(u *url.URL) bool { return u.Scheme == "https" || IsLoopback(u.Hostname()) }

func newAgent(address string, listed bool, credentials Credentials) (*agent, error) {
	u, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	credentials.Token = strings.TrimPrefix(credentials.Token, "Bearer ")
	if u.User != nil {
		credentials.Username = u.User.Username()
		credentials.Password, _ = u.User.Password()
		u.User = nil
	}
	a := &agent{Credentials: credentials, url: u, listed: listed, keyInURL: new(redact.Redactor).AddURL(u.String())}
	if a.describeCredentials() != "" && !isConfidential(u) {
		return nil, errors.New("credentials are sent only over HTTPS; use the seller's https:// address")
	}
	return a, credentials.check()
}

func (c Credentials) check() error {
	given := []bool{c.Token != "", c.Username != "" || c.Password != "", c.OAuth != nil, c.Header.Get("Authorization") != ""}
	if len(slices.DeleteFunc(given, func(is bool) bool { return !is })) > 1 {
		return errors.New("give one of a token, a user name and password, OAuth, or an Authorization header, not several")
	}
	if !httpguts.ValidHeaderFieldValue(c.Token) {
		return errors.New("the token holds a line break or control character; copy it again")
	}
	for name, values := range c.Header {
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, func(v string) bool { return !httpguts.ValidHeaderFieldValue(v) }) {
			return errors.New("a header is not valid; write it as 'Name: value' on one line")
		}
		if lower := strings.ToLower(name); strings.HasPrefix(lower, "mcp-") || strings.HasPrefix(lower, "content-") || strings.Contains(lower, "method") ||
			lower == "accept-encoding" || lower == "transfer-encoding" {
			return fmt.Errorf("the header %s is set by rungcheck itself; leave it out", name)
		}
	}
	if c.OAuth == nil {
		return nil
	}
	u, err := ParseURL(c.OAuth.TokenURL)
	switch {
	case err != nil:
		return fmt.Errorf("OAuth token URL: %w", err)
	case !isConfidential(u):
		return errors.New("the OAuth token URL must use HTTPS")
	case c.OAuth.ClientID == "" || c.OAuth.ClientSecret == "":
		return errors.New("OAuth needs both a client id and a client secret")
	}
	return nil
}

func (a *agent) describeCredentials() string {
	if a.kind() == "" && a.keyInURL {
		return "a key in the URL"
	}
	return a.kind()
}

// stranger returns the agent as a caller without credentials sees it.
func (a *agent) stranger(endpoint *url.URL) *agent {
	plain := &agent{url: new(*endpoint), listed: a.listed, Credentials: Credentials{Header: http.Header{}}}
	for name, values := range a.Header {
		if redact.IsPlainName(name) && !slices.Contains(a.Secrets, values[0]) {
			plain.Header[name] = values
		}
	}
	shown, _ := url.Parse(redact.URL(endpoint.String())) // it parsed before
	query := shown.Query()
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return name == redact.Redacted || slices.Contains(values, redact.Redacted)
	})
	plain.url.RawQuery = query.Encode()
	return plain
}
