package probe

import (
	"crypto/tls"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Credentials go only to the origin that they are given with, over HTTPS or to loopback.
type Credentials struct {
	Token              string // sent as a bearer token, and as x-adcp-auth
	Username, Password string // HTTP Basic
	OAuth              *OAuth
	Login              *Login
	Certificate        *tls.Certificate // a client certificate, with its key; it may go with any of the others
	Header             http.Header      // further headers, secret unless they only name a tenant
	Secrets            []string         // values in Header that are secret, whatever they are called or look like
}

// OAuth describes a client credentials grant.
type OAuth struct {
	// TokenURL may be empty if the agent's metadata leads to a token address on the
	// agent's own site. The secret is never sent to another that the user did not name.
	TokenURL               string
	ClientID, ClientSecret string
	Scopes                 []string
	Audience               string // for an issuer that asks for one
}

// Secret reports whether there is anything here that must not reach a second origin.
func (c Credentials) Secret() bool { return c.kind() != "" }

// kind names the credentials for the record. It is empty if there are none.
func (c Credentials) kind() string {
	switch {
	case c.Token != "":
		return "a bearer token"
	case c.OAuth != nil:
		return "OAuth client credentials"
	case c.Login != nil:
		return "a sign-in through the browser"
	case c.isBasic():
		return "a user name and password"
	case c.Certificate != nil:
		return "a client certificate"
	case c.hasSecretHeader():
		return "a custom header"
	}
	return ""
}

func (c Credentials) isBasic() bool { return c.Username != "" || c.Password != "" }

func (c Credentials) hasSecretHeader() bool {
	for name := range c.Header {
		if !redact.IsPlainName(name) {
			return true
		}
	}
	return len(c.Secrets) > 0
}

func (c Credentials) check() error {
	given := 0
	ways := []bool{c.Token != "", c.isBasic(), c.OAuth != nil, c.Login != nil, c.Header.Get("Authorization") != ""}
	for _, isGiven := range ways {
		if isGiven {
			given++
		}
	}
	if given > 1 {
		return wording.Errorf("give one of a token, a user name and password, OAuth, a sign-in, " +
			"or an Authorization header, not several")
	}
	if !httpguts.ValidHeaderFieldValue(c.Token) {
		return wording.Errorf("the token holds a line break or control character; copy it again")
	}
	for name, values := range c.Header {
		if err := checkHeader(name, values); err != nil {
			return err
		}
	}
	switch {
	case c.OAuth != nil:
		return c.OAuth.check()
	case c.Login != nil:
		return c.Login.check()
	}
	return nil
}

func checkHeader(name string, values []string) error {
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, " ")) {
		return wording.Errorf("a header is not valid; write it as 'Name: value' on one line")
	}
	if isOurHeader(strings.ToLower(name)) {
		return wording.Errorf("the header %s is set by rungcheck itself; leave it out", name)
	}
	return nil
}

// isOurHeader reports whether a header could change what a request means, after the
// allowlist has judged it, or how its reply is read.
func isOurHeader(name string) bool {
	return strings.HasPrefix(name, "mcp-") || strings.HasPrefix(name, "content-") ||
		strings.Contains(name, "method") || name == "accept-encoding" || name == "transfer-encoding"
}

func (o *OAuth) check() error {
	if o.ClientID == "" || o.ClientSecret == "" {
		return wording.Errorf("OAuth needs both a client id and a client secret")
	}
	return o.checkTokenURL()
}

func (l *Login) check() error {
	if l.ClientID == "" && l.ClientSecret != "" {
		return wording.Errorf("a client secret needs its client id")
	}
	return l.checkTokenURL()
}

func (o *OAuth) checkTokenURL() error {
	if o.TokenURL == "" {
		return nil
	}
	address, err := ParseURL(o.TokenURL)
	if err != nil {
		return wording.Errorf("OAuth token URL: %s", err)
	}
	if !identity.IsConfidential(address) {
		return wording.Errorf("the OAuth token URL must use HTTPS")
	}
	return nil
}
