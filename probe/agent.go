package probe

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// agent is an address, and what may be sent to it.
type agent struct {
	address     *url.URL
	origin      string // the only one that gets the credentials
	credentials Credentials
	listed      bool // a third party supplied the address

	loginFailure error // why its sign-in gave no token
}

func newAgent(address string, listed bool, credentials Credentials) (*agent, error) {
	u, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	if strings.Contains(u.String(), redact.Redacted) {
		return nil, wording.Errorf("that address is from a report, which hides its key as %s; give the real address",
			redact.Redacted)
	}
	credentials.Token = strings.TrimPrefix(credentials.Token, "Bearer ")
	if u.User != nil {
		credentials.Username = u.User.Username()
		credentials.Password, _ = u.User.Password()
		u.User = nil
	}
	a := &agent{address: u, origin: redact.OriginOf(u.String()), credentials: credentials, listed: listed}
	if a.describeCredentials() != "" && !identity.IsConfidential(u) {
		return nil, wording.Errorf("credentials are sent only over HTTPS; use the seller's https:// address")
	}
	if credentials.Certificate != nil && u.Scheme != "https" {
		return nil, wording.Errorf("a client certificate works only over HTTPS; use the seller's https:// address")
	}
	return a, credentials.check()
}

// describeCredentials names the kind of credentials. It is empty if there are none.
func (a *agent) describeCredentials() string {
	if !a.credentials.Secret() && redact.HasKey(a.address.String()) {
		return evidence.KeyInURL
	}
	return a.credentials.kind()
}

// stranger returns the agent as a caller without credentials reaches it, or nil if
// its address is itself the key.
func (a *agent) stranger(endpoint *url.URL) *agent {
	address, err := url.Parse(redact.WithoutKeys(endpoint.String()))
	if err != nil || address.Path != endpoint.Path || strings.Contains(address.Path, redact.Redacted) {
		return nil
	}
	isSecret := func(value string) bool { return slices.Contains(a.credentials.Secrets, value) }
	plain := http.Header{}
	for name, values := range a.credentials.Header {
		if redact.IsPlainName(name) && !slices.ContainsFunc(values, isSecret) {
			plain[name] = values
		}
	}
	return &agent{address: address, origin: a.origin, credentials: Credentials{Header: plain}, listed: a.listed}
}
