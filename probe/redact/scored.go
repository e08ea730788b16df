package redact

import (
	"slices"
	"strings"
	"unicode"
)

// This file names what the rules read in a reply, which redaction must leave as it is.

const productIDMember = "product_id"

// couldBeTerm reports whether a secret could be, by chance, a number, a date, a currency
// or one of the protocol's own words. Those are made of small letters and underscores.
func couldBeTerm(text string) bool {
	if len(text) < shortestKey || !strings.ContainsFunc(text, unicode.IsLetter) {
		return true
	}
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// isID reports whether the value here is sent back or matched, whatever it is made of.
func (p place) isID() bool {
	switch p.member {
	case "id", "$ref", productIDMember, "media_buy_id", "package_id", "cursor", "next_cursor", "nextCursor":
		return true
	}
	return false
}

// isScored reports whether a score rests on a value. None rests on a sentence.
func (p place) isScored(value string) bool {
	switch {
	case p.isID():
		return true
	case strings.Contains(value, " "):
		return false
	case p.member == "name":
		return p.parent == "tools" || p.parent == "skills" || p.parent == "params"
	}
	return isScoredMember(p.member)
}

// isScoredMember recognises the members whose values are read as numbers or as the
// protocol's own words, by any word in their names.
func isScoredMember(name string) bool {
	return name == "id" || slices.ContainsFunc(wordsOf(name), func(word string) bool {
		switch word {
		case "amount", "rate", "percent", "price", "budget", "spend", "currency", "cpm", "rounds",
			"interval", "unit", "days", "max", "min", "latest", "earliest", "time", "at", "after", "revision",
			"count", "total", "offset", "cursor", "page", "pages", "limit", "next", "continuation",
			"version", "versions", "product", "buy", "package", "option", "term", "allocation",
			"account", "brand", "domain", "operator", "tenant",
			"action", "actions", "mode", "modes", "kind", "type", "status", "statuses", "state", "recovery",
			"task", "tasks", "tools", "skill", "protocols", "specialisms", "features", "fields",
			"required", "enum", "method", "jsonrpc", "role", "transport", "binding", "scheme":
			return true
		}
		return false
	})
}

// wordsOf splits protocol_version and protocolVersion alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for _, char := range name[:min(len(name), 2*longestWord)] {
		if unicode.IsUpper(char) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(char))
	}
	return strings.Split(spaced.String(), "_")
}

// clues are the words by which package evidence tells one refusal from another, and paging
// a partial catalogue from a whole one.
const clues = " aamp account accounts adapter additional agent allowed ambiguous api argument arguments auth " +
	"authenticated authentication authorization available backend basic bearer blocked bot brand browser " +
	"captcha cert certificate checking choose code country credentials degraded denied deployment " +
	"disabled endpoint error exceeded exhausted expired extra failed failure field fields forbidden " +
	"format found gateway hidden host human iab idempotency in included incomplete input inputs " +
	"insufficient internal invalid ip is just key keyword lab limit limited manifest mcp method missing " +
	"moment more no not of offline omitted one origin out parameter parameters params partial paused " +
	"permission permitted pick pixel policy products properties property protocol quota rate reached " +
	"region request require required requires resolution restricted result scope select session shown " +
	"sign signature signed skill some source ssl stopped such supported suspended tech timed timeout " +
	"title token tool truncated unauthenticated unauthorised unauthorized unavailable unexpected unknown " +
	"unreachable unrecognized unsupported upstream validation version versions which withheld your "

// isClue reports whether text has only such words.
func isClue(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(char rune) bool { return !isAlphanumeric(char) })
	for _, word := range words {
		if !strings.Contains(clues, " "+word+" ") {
			return false
		}
	}
	return len(words) > 0
}

// isScoredHeader reports whether a header's value runs the protocol.
func isScoredHeader(name string) bool {
	switch name {
	case "Date", "Retry-After", "Allow", "Last-Event-Id", "A2a-Version":
		return true
	}
	return IsPlainName(name) || strings.HasPrefix(name, "Content-") || strings.HasPrefix(name, "Mcp-")
}
