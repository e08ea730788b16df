package ui

import (
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe"
	"rungcheck/probe/redact"
)

// withoutSecrets returns what may be kept of the start form, and sent back to the page.
func withoutSecrets(form url.Values) url.Values {
	var redactor redact.Redactor
	kept := url.Values{}
	for _, name := range secretFields {
		secret := strings.TrimSpace(form.Get(name))
		if secret != "" {
			redactor.Add(secret)
			kept.Set("had_secret", "yes")
		}
	}
	for _, name := range addressFields {
		kept.Set(name, redactor.Text(redactAddresses(form.Get(name))))
	}
	for _, name := range plainFields {
		kept.Set(name, redactor.Text(form.Get(name)))
	}
	// People paste "name:password" and "Header: value" whole.
	for _, name := range []string{"username", "header_name"} {
		before, _, _ := strings.Cut(kept.Get(name), ":")
		kept.Set(name, before)
	}
	return kept
}

func isSeparator(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune(`,;|"`, char) }

// redactAddresses keeps the addresses in a text, without their secrets. Anything else
// may be a token that was pasted beside one.
func redactAddresses(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		var kept []string
		for _, word := range strings.FieldsFunc(line, isSeparator) {
			kept = append(kept, redactWord(word))
		}
		lines[i] = strings.Join(slices.Compact(kept), " ")
	}
	return strings.Join(lines, "\n")
}

func redactWord(word string) string {
	_, err := probe.ParseURL(word)
	if err != nil {
		word = word[strings.LastIndex(word, "@")+1:] // what is before it may be a password
	}
	if isAddress(word) {
		return redact.URL(word)
	}
	return redact.Redacted
}

// longestDomainEnding is the most letters that the last part of a domain is taken to have.
const longestDomainEnding = 12

// isAddress tells an address from a token, which may have dots in it too.
func isAddress(word string) bool {
	u, err := probe.ParseURL(word)
	if err != nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	_, err = netip.ParseAddr(host)
	if err == nil || strings.Contains(word, "://") || probe.IsLoopback(host) {
		return true
	}
	ending := host[strings.LastIndex(host, ".")+1:]
	isNoLetter := func(char rune) bool { return !unicode.IsLetter(char) }
	return ending != host && len(ending) <= longestDomainEnding && !strings.ContainsFunc(ending, isNoLetter)
}

// formFor narrows a kept form to one of its sellers.
func formFor(kept url.Values, request probe.Request) url.Values {
	form := maps.Clone(kept)
	form.Set("sellers", redact.URL(request.URL))
	form.Set("governance", redact.URL(request.Governance))
	form.Set("brand", request.Brand)
	form.Set("operator", request.Operator)
	form.Set("account", request.Account)
	return form
}
