package redact

import (
	"net/url"
	"strings"
)

// CanonicalURL is replaced by identity.New.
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

// SameURL is replaced by identity.SameAddress.
func SameURL(a, b string) bool { return CanonicalURL(a) == CanonicalURL(b) }
