package redact

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/internal/lenient"
)

// couldBeTerm reports whether a secret could be, by chance, a number, a date, a currency
// or one of the protocol's own words. Those are made of small letters and underscores.
func couldBeTerm(text string) bool {
	if len(text) < shortestKey || !strings.ContainsFunc(text, unicode.IsLetter) {
		return true
	}
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// jsonContext follows which member of a JSON text a position is in. It goes by the
// punctuation alone, so it also works on JSON inside a string or an event stream.
type jsonContext struct {
	text   string
	read   int    // how far the text has been followed
	member string // the name of the last member that began before that
}

// isScored reports whether a stretch of the text is in the name of a member, or in
// a value that a score rests on. Stretches must be asked about in order.
func (c *jsonContext) isScored(start, end int) bool {
	member := c.memberAt(start)
	if endsName(c.text[end:]) {
		return true
	}
	if member == "name" {
		// A tool's name has an underscore. A product's or an agent's is only shown.
		return strings.Contains(wordAround(c.text, start, end), "_")
	}
	return isScoredMember(member)
}

// memberAt returns the name of the last member that began before a position.
func (c *jsonContext) memberAt(position int) string {
	for ; c.read < position; c.read++ {
		if name, ok := nameBefore(c.text, c.read); ok {
			c.member = name
		}
	}
	return c.member
}

const productIDMember = "product_id"

// wordAround widens a stretch of text to the whole word that it is in.
func wordAround(text string, start, end int) string {
	first := max(0, start-longestName)
	last := min(len(text), end+longestName)
	for start > first && lenient.IsWordByte(text[start-1]) {
		start--
	}
	for end < last && lenient.IsWordByte(text[end]) {
		end++
	}
	return text[start:end]
}

// longestName bounds the search for a member's name, which keeps redaction linear.
const longestName = 80

// nameBefore returns the name of the member whose colon is at text[colon].
func nameBefore(text string, colon int) (string, bool) {
	if text[colon] != ':' {
		return "", false
	}
	before := strings.TrimRight(text[max(0, colon-longestName):colon], " ")
	before, quoted := strings.CutSuffix(before, `"`)
	if !quoted {
		return "", false
	}
	before = strings.TrimRight(before, `\`)
	return before[strings.LastIndex(before, `"`)+1:], true
}

// endsName reports whether text is the rest of a member's name.
func endsName(text string) bool {
	text = text[len(wordAround(text, 0, 0)):min(len(text), 2*longestName)]
	text, quoted := strings.CutPrefix(strings.TrimLeft(text, `\`), `"`)
	return quoted && strings.HasPrefix(strings.TrimLeft(text, " "), ":")
}

// isScoredMember recognises the members whose values are read as numbers or as the
// protocol's own words, by any word in their names.
func isScoredMember(name string) bool {
	if name == "id" || name == "$ref" {
		return true // of a reply, a skill or a schema
	}
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		switch word {
		case "amount", "rate", "percent", "price", "budget", "spend", "currency", "cpm",
			"interval", "unit", "days", "max", "min", "latest", "earliest", "time", "at", "revision",
			"count", "total", "offset", "cursor", "version", "versions", "product", "buy",
			"action", "mode", "modes", "kind", "type", "status", "statuses", "state", "recovery",
			"task", "tasks", "tools", "skill", "protocols", "specialisms", "features", "fields",
			"required", "enum", "method":
			return true
		}
		return false
	})
}
