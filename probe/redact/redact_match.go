package redact

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"rungcheck/probe/internal/lenient"
)

func replaceSecret(text, secret string) string {
	var out strings.Builder
	copied, replacement := 0, Redacted
	if strings.Trim(secret, "0123456789") == "" {
		replacement = "0" // it may stand as a JSON number
	}
	for i := 0; i < len(text); i++ {
		if b := text[i]; b != secret[0] && b != '\\' && b != '%' && b != '+' {
			continue
		}
		end := matchSecret(text, i, secret)
		if end < 0 || len(secret) < looseSecret && (i > 0 && lenient.IsWordByte(text[i-1]) || end < len(text) && lenient.IsWordByte(text[end])) {
			if strings.HasPrefix(text[i:], `\\`) {
				i++ // never split an escaped backslash
			}
			continue
		}
		if copied == 0 {
			out.Grow(len(text) + len(Redacted))
		}
		out.WriteString(text[copied:i])
		out.WriteString(replacement)
		copied, i = end, end-1
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// matchSecret returns where the secret ends if it starts at text[at], or -1. Each
// character may be literal, JSON-escaped (also twice) or percent-encoded.
func matchSecret(text string, at int, secret string) int {
	if strings.HasPrefix(text[at:], secret) && !strings.HasSuffix(secret, `\`) {
		return at + len(secret) // as it stands, though it may look like an escape
	}
	for len(secret) > 0 {
		char, size := utf8.DecodeRuneInString(secret)
		rest := text[at:]
		slashes := 0
		for slashes < min(len(rest), 4) && rest[slashes] == '\\' {
			slashes++
		}
		switch {
		case char == '\\' && slashes > 0:
			run := len(secret) - len(strings.TrimLeft(secret, `\`))
			at, size = at+len(rest)-len(strings.TrimLeft(rest, `\`)), run
		case isCode(rest, "%", 2, rune(secret[0])):
			at, size = at+3, 1
		case strings.HasPrefix(rest, secret[:size]), char == ' ' && strings.HasPrefix(rest, "+"):
			at += size
		case slashes > 0 && (char == '/' || char == '"') && strings.HasPrefix(rest[slashes:], secret[:1]):
			at += slashes + 1
		case slashes > 0 && isCode(rest[slashes:], "u", 4, char):
			at += slashes + 5
		default:
			return -1
		}
		secret = secret[size:]
	}
	return at
}

// isCode reports whether text starts with the prefix and then char in hexadecimal.
func isCode(text, prefix string, digits int, char rune) bool {
	if len(text) <= digits || !strings.HasPrefix(text, prefix) {
		return false
	}
	code, err := strconv.ParseUint(text[1:1+digits], 16, 16)
	return err == nil && rune(code) == char
}
