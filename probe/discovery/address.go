package discovery

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"rungcheck/probe"
	"rungcheck/wording"
)

// These complete a sentence about the text, which they never quote.
var (
	errNoURL    = errors.New("is missing")
	errNotURL   = errors.New("is not a web address")
	errScheme   = errors.New("does not start with https:// or http://")
	errUserinfo = errors.New("holds a user name or password")
	errLongURL  = errors.New("is longer than 4 KiB")
)

const maxURLBytes = 4 << 10

// parseURL is probe.ParseURL for text that may be anything, such as a name or a token.
// It also refuses credentials, and a host that is no host.
func parseURL(text string) (*url.URL, error) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "#")
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errNoURL
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		return nil, errNotURL
	}
	beforeQuery, _, _ := strings.Cut(text, "?")
	scheme, _, hasScheme := strings.Cut(beforeQuery, "://")
	bare := !hasScheme
	u, err := probe.ParseURL(text)
	switch {
	case len(text) > maxURLBytes:
		return nil, errLongURL
	case hasScheme && !strings.EqualFold(scheme, "https") && !strings.EqualFold(scheme, "http"):
		return nil, errScheme
	case err != nil:
		return nil, errNotURL
	case !validHost(u), bare && (u.User != nil || !plausibleHost(hostname(u))):
		return nil, errNotURL
	case u.User != nil:
		return nil, errUserinfo
	}
	u.Host = strings.ToLower(u.Host)
	if len(u.String()) > maxURLBytes {
		return nil, errLongURL
	}
	return u, nil
}

func validHost(u *url.URL) bool {
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return ip.Zone() == "" && ip.Is6() == strings.HasPrefix(u.Host, "[")
	}
	if len(u.Hostname()) > 253 {
		return false
	}
	for label := range strings.SplitSeq(strings.TrimSuffix(u.Hostname(), "."), ".") {
		if label == "" || strings.ContainsFunc(label, func(r rune) bool {
			return !isAlphanumeric(r) && !unicode.IsMark(r) && r != '-' && r != '_'
		}) {
			return false
		}
	}
	return true
}

// plausibleHost tells a host typed without a scheme from a word, a number, a
// file name or a dotted token, none of which should reach a DNS server.
func plausibleHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	if dot < 0 {
		return false
	}
	suffix, icann := publicsuffix.PublicSuffix(host)
	switch suffix {
	case "example", "test", "localhost", "local", "internal":
		return true
	}
	return icann || strings.Contains(suffix, ".")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hostname is u's host in the form used for comparison.
func hostname(u *url.URL) string { return canonicalHost(u.Hostname()) }

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if len(host) > 253 {
		return host
	}
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// site is u's registrable domain, or its host if it has none.
func site(u *url.URL) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(hostname(u)); err == nil {
		return domain
	}
	return hostname(u)
}

// addressKey gives the same text for two spellings of one address. It keeps what
// redact.CanonicalURL hides, since a key in the address may be all that tells two
// sellers apart, and so it is never shown.
func addressKey(text string) string {
	u, err := probe.ParseURL(text)
	if err != nil {
		return text
	}
	port := u.Port()
	if u.Scheme == "https" && port == "443" || u.Scheme == "http" && port == "80" {
		port = ""
	}
	return u.Scheme + "://" + hostname(u) + ":" + port + strings.TrimRight(u.EscapedPath(), "/") + "?" + u.RawQuery
}

// shown is u as a message may give it: without userinfo or query.
func shown(u *url.URL) string {
	return wording.Clip(onOrigin(u, u.Path).String(), 200)
}
