package redact

import (
	"net/url"
	"strings"
)

// OriginOf returns a URL's scheme, host and port in a form that can be compared.
func OriginOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// CanonicalURL spells an agent's address one way: without secrets, the default
// port, a trailing slash or capitals in the host.
func CanonicalURL(address string) string {
	address = URL(strings.TrimSpace(address))
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.TrimSuffix(OriginOf(address)+strings.TrimRight(u.EscapedPath(), "/")+"?"+u.RawQuery, "?")
}

// SameURL reports whether two addresses name the same agent.
func SameURL(a, b string) bool { return CanonicalURL(a) == CanonicalURL(b) }
