// Package address tells the web addresses in a list or a file from any other text, and
// compares them.
package address

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"rungcheck/probe"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// The errors of Parse. Each completes a sentence about the text, which it never quotes.
var (
	errMissing  = errors.New("is missing")
	ErrUserinfo = errors.New("holds a user name or password")
	errNotURL   = errors.New("is not a web address")
	errScheme   = errors.New("does not start with https:// or http://")
	errTooLong  = errors.New("is longer than 4 KiB")
)

const (
	maxBytes     = 4 << 10
	maxHostBytes = 253
)

// Parse is probe.ParseURL for text that may be anything, such as a name or a token.
// It also refuses credentials, and a host that is no host.
func Parse(text string) (*url.URL, error) {
	text, _, _ = strings.Cut(text, "#")
	text = strings.TrimSpace(text)
	beforeQuery, _, _ := strings.Cut(text, "?")
	scheme, _, hasScheme := strings.Cut(strings.ToLower(beforeQuery), "://")
	switch {
	case text == "":
		return nil, errMissing
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }):
		return nil, errNotURL
	case len(text) > maxBytes:
		return nil, errTooLong
	}
	u, err := probe.ParseURL(text)
	switch {
	case err != nil && hasScheme && scheme != "https" && scheme != "http":
		return nil, errScheme
	case err != nil || !validHost(u):
		return nil, errNotURL
	case !hasScheme && (u.User != nil || !plausibleHost(Host(u))):
		return nil, errNotURL
	case u.User != nil:
		return nil, ErrUserinfo
	case len(u.String()) > maxBytes: // once it is escaped
		return nil, errTooLong
	}
	return u, nil
}

// Is reports whether a text is an address, even one that Parse refuses for its password.
func Is(text string) bool {
	_, err := Parse(text)
	return err == nil || errors.Is(err, ErrUserinfo)
}

func validHost(u *url.URL) bool {
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return ip.Zone() == "" && ip.Is6() == strings.HasPrefix(u.Host, "[")
	}
	if len(u.Hostname()) > maxHostBytes {
		return false
	}
	foreign := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '-' && r != '_'
	}
	for label := range strings.SplitSeq(strings.TrimSuffix(u.Hostname(), "."), ".") {
		if label == "" || strings.ContainsFunc(label, foreign) {
			return false
		}
	}
	return true
}

// plausibleHost tells a host typed without a scheme from a word, a number, a file name
// or a dotted token, none of which should reach a DNS server.
func plausibleHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return true
	}
	if !strings.Contains(host, ".") {
		return false
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	switch suffix {
	case "example", "test", "localhost", "local", "internal":
		return true
	}
	return icann || strings.Contains(suffix, ".")
}

// Host is an address's host, in the form used for comparison.
func Host(u *url.URL) string { return CanonicalHost(u.Hostname()) }

// CanonicalHost spells a host in one way: in lower-case ASCII, with no closing dot.
func CanonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if len(host) > maxHostBytes {
		return host
	}
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// Site is an address's registrable domain, or its host if it has none.
func Site(u *url.URL) string {
	host := Host(u)
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// Origin is an address's scheme, host and port, in the form used for comparison.
func Origin(u *url.URL) string {
	port := u.Port()
	if u.Scheme == "https" && port == "443" || u.Scheme == "http" && port == "80" {
		port = ""
	}
	return u.Scheme + "://" + Host(u) + ":" + port
}

// Canonical gives the same text for two spellings of one address. It keeps any secret,
// which may be all that tells two sellers apart, so it must never be shown. The keys in
// stored sweeps are made from it, so its form cannot change.
func Canonical(text string) string {
	u, err := probe.ParseURL(text)
	if err != nil {
		return text
	}
	return Origin(u) + strings.TrimRight(u.EscapedPath(), "/") + "?" + u.RawQuery
}

// WithPath returns the address of a path at the same origin.
func WithPath(u *url.URL, path string) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}
}

// Shown is an address as a message may give it: without its userinfo, its query or a key in its path.
func Shown(u *url.URL) string {
	return wording.Clip(redact.URL(WithPath(u, u.Path).String()), 200)
}
