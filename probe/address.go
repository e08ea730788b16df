package probe

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"rungcheck/probe/identity"
	"rungcheck/wording"
)

// ParseURL reads an agent's address as people type or paste it. A bare host gets https,
// or http on loopback. No error repeats a secret.
func ParseURL(address string) (*url.URL, error) {
	notAnAddress := wording.Errorf("that is not a web address; give one such as https://sales.example/mcp")
	if len(address) > maxArgument {
		return nil, notAnAddress
	}
	address = withoutProse(address)
	beforeQuery, _, _ := strings.Cut(address, "?")
	isBare := !strings.Contains(beforeQuery, "://")
	if isBare {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || !isValidPort(u.Port()) {
		return nil, notAnAddress
	}
	if u.Scheme != "https" && u.Scheme != "http" {
		return nil, wording.Errorf("an agent's address starts with https://, not %s://", wording.Clip(u.Scheme, 20))
	}
	if isBare && identity.IsLoopback(u.Hostname()) {
		u.Scheme = "http"
	}
	u.Host = strings.ToLower(u.Host)
	u.Fragment = ""
	u.RawFragment = ""
	return u, nil
}

func isValidPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil
}

// withoutProse removes what comes with an address that is copied from a sentence:
// punctuation, quotes, brackets, and spaces or characters that cannot be seen.
func withoutProse(text string) string {
	const openers = "\"'`“‘«„<(*（「"
	closers := "\"'`”’»“>.,;…。，、；）」"
	if !strings.Contains(text, "=") { // a key may end in these
		closers += ":!?*"
	}
	if _, target, isMarkdown := strings.Cut(text, "]("); isMarkdown {
		text = target
	}
	text = strings.TrimLeftFunc(text, func(char rune) bool {
		return isUnseen(char) || strings.ContainsRune(openers, char)
	})
	// An IPv6 host has brackets of its own.
	if strings.HasPrefix(text, "[") && !startsWithIPv6(text) {
		text = text[1:]
	}
	// A closing bracket belongs to the address only if the address opened it.
	spareRound := strings.Count(text, ")") - strings.Count(text, "(")
	spareSquare := strings.Count(text, "]") - strings.Count(text, "[")
	return strings.TrimRightFunc(text, func(char rune) bool {
		switch char {
		case ')':
			spareRound--
			return spareRound >= 0
		case ']':
			spareSquare--
			return spareSquare >= 0
		}
		return isUnseen(char) || strings.ContainsRune(closers, char)
	})
}

func isUnseen(char rune) bool { return unicode.IsSpace(char) || unicode.Is(unicode.Cf, char) }

func startsWithIPv6(text string) bool {
	host, _, _ := strings.Cut(text[1:], "]")
	return strings.Count(host, ":") >= 2 && !strings.Contains(host, "/")
}

// below appends a path to an address, and keeps its query.
func below(base *url.URL, path string) *url.URL {
	return withPath(base, strings.TrimSuffix(base.Path, "/")+path)
}

// trimPath removes the first of the suffixes that the address's path has.
func trimPath(address *url.URL, suffixes ...string) *url.URL {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(address.Path, "/"), suffix); ok {
			return withPath(address, rest)
		}
	}
	return address
}

// toggleSlash adds a trailing slash, or removes it.
func toggleSlash(address *url.URL) *url.URL {
	if strings.HasSuffix(address.Path, "/") {
		return below(address, "")
	}
	return below(address, "/")
}

func withPath(address *url.URL, path string) *url.URL {
	changed := *address
	changed.Path = path
	changed.RawPath = ""
	return &changed
}
