package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// secret is one text to search for.
type secret struct {
	text        string
	placeholder string
	// ambiguous marks a secret that a seller's terms could hold by chance, such as 75000.
	ambiguous bool
	// guessed marks a value that no name calls a secret. Where the seller makes it part of a
	// product's id, it is an id, and buys and written terms need it whole.
	guessed bool
	// ordinary marks a header's value that looks like no key. In a name, it is part of the name.
	ordinary bool
	// literal marks a secret that is searched for only as it stands. A seller could
	// choose one of its own that makes the search for escapes slow.
	literal bool
}

func (s secret) isIn(text string) bool {
	start, _ := s.find(text, 0)
	return start >= 0
}

// replaceIn replaces each match, except those that isChance, if given, says are not the secret.
func (s secret) replaceIn(text string, isChance func(text string, start, end int) bool) string {
	var out strings.Builder
	copied := 0
	for start, end := s.find(text, 0); start >= 0; start, end = s.find(text, end) {
		if isChance != nil && (isChance(text, start, end) || isInPlaceholder(text, start, end)) {
			continue
		}
		out.WriteString(text[copied:start])
		out.WriteString(s.placeholder)
		copied = end
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// replaceCutShortIn replaces the start of a secret that was cut short, as in "bad token Zq8Lm4Rv7X...".
func (s secret) replaceCutShortIn(text string) string {
	if s.literal || s.ambiguous || len(s.text) <= shortestKey {
		return text
	}
	var out strings.Builder
	for {
		start := strings.Index(text, s.text[:shortestKey])
		if start < 0 {
			break
		}
		end := start + sharedLength(text[start:], s.text)
		if startsWithEllipsis(text[end:]) {
			out.WriteString(text[:start] + Redacted)
		} else {
			out.WriteString(text[:end])
		}
		text = text[end:]
	}
	if out.Len() == 0 {
		return text
	}
	return out.String() + text
}

// sharedLength returns how many bytes two texts start with in common.
func sharedLength(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func startsWithEllipsis(text string) bool {
	// Two dots, since the first of three may also be the secret's next character.
	marks := []string{"..", "…", `\u2026`, "**"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
}

// find returns the secret's next match from a position on, or a start of -1.
func (s secret) find(text string, from int) (start, end int) {
	if s.literal {
		offset := strings.Index(text[from:], s.text)
		if offset < 0 {
			return -1, 0
		}
		return from + offset, from + offset + len(s.text)
	}
	for at := from; at < len(text); at++ {
		if char := text[at]; char != s.text[0] && char != '\\' && char != '%' && char != '+' {
			continue
		}
		if end := matchAt(text, at, s.text); end >= 0 {
			return at, end
		}
		if strings.HasPrefix(text[at:], `\\`) {
			at++ // never split an escaped backslash
		}
	}
	return -1, 0
}

// matchAt returns where the secret ends if it starts at text[at], or -1. Each
// character may be literal, JSON-escaped (also twice) or percent-encoded.
func matchAt(text string, at int, secret string) int {
	if strings.HasPrefix(text[at:], secret) && !strings.HasSuffix(secret, `\`) {
		return at + len(secret) // as it stands, though it may look like an escape
	}
	for secret != "" {
		inText, inSecret := matchCharacter(text[at:], secret)
		if inText == 0 {
			return -1
		}
		at += inText
		secret = secret[inSecret:]
	}
	return at
}

// matchCharacter returns how many bytes the secret's first character takes up at the
// start of each, or zeros if text starts with something else.
func matchCharacter(text, secret string) (inText, inSecret int) {
	const deepestEscape = 4
	char, size := utf8.DecodeRuneInString(secret)
	slashes := leadingBackslashes(text[:min(len(text), deepestEscape)])
	escaped := text[slashes:]
	switch {
	case char == '\\' && slashes > 0:
		return leadingBackslashes(text), leadingBackslashes(secret)
	case hexAfter(text, '%', 2) == rune(secret[0]):
		return len("%00"), 1
	case strings.HasPrefix(text, secret[:size]), char == ' ' && strings.HasPrefix(text, "+"):
		return size, size
	case slashes > 0 && (char == '/' || char == '"') && strings.HasPrefix(escaped, secret[:1]):
		return slashes + 1, size
	case slashes > 0 && hexAfter(escaped, 'u', 4) == char:
		return slashes + len("u0000"), size
	}
	return 0, 0
}

func leadingBackslashes(text string) int { return len(text) - len(strings.TrimLeft(text, `\`)) }

// hexAfter reads the hexadecimal digits that follow a mark at the start of text, or returns -1.
func hexAfter(text string, mark byte, digits int) rune {
	if len(text) <= digits || text[0] != mark {
		return -1
	}
	code, err := strconv.ParseUint(text[1:1+digits], 16, 16)
	if err != nil {
		return -1
	}
	return rune(code)
}

// hasEscapedAlphanumeric reports whether text escapes a letter or digit. Ordinary
// encoders never do, so a secret can usually be ruled out by a plain search.
func hasEscapedAlphanumeric(text string) bool {
	return hasEscape(text, "%", 2) || hasEscape(text, `\u`, 4)
}

func hasEscape(text, prefix string, digits int) bool {
	mark := prefix[len(prefix)-1]
	for {
		at := strings.Index(text, prefix)
		if at < 0 {
			return false
		}
		text = text[at+len(prefix)-1:]
		if isAlphanumeric(hexAfter(text, mark, digits)) {
			return true
		}
		text = text[1:]
	}
}
