package redact

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/internal/lenient"
)

// This file tells a short secret that a seller repeats from the same characters standing
// there by chance. To replace those would garble the reply, and spell the secret out.

const (
	shortestInWord = 3       // a shorter secret is part of too many words
	shortestMixed  = 4       // "a2a" and "v1" are the protocol's
	longestWord    = 24      // bounds each look around a match, which keeps redaction linear
	longestLink    = 2 << 10 // the same, in an address
)

// mixed reports whether the secret has both letters and digits, as no word or number has.
func (s secret) mixed() bool {
	return len(s.text) >= shortestMixed && hasDigit(s.text) && strings.ContainsFunc(s.text, unicode.IsLetter)
}

// couldBeInName reports whether the secret is only words, or is as short as the 4 or the 2027 in a name.
func (s secret) couldBeInName() bool {
	const longestNumber = 4
	outsideWords := func(char rune) bool { return !unicode.IsLetter(char) && !strings.ContainsRune(" -.'&", char) }
	return !s.mixed() && (len(s.text) <= longestNumber || !strings.ContainsFunc(s.text, outsideWords))
}

// isChanceInProse reports whether a match is only part of a longer number, of a word that
// a refusal is recognised by, or, if it is very short, of any word.
func (s secret) isChanceInProse(text string, start, end int) bool {
	switch {
	case s.mixed(), len(s.text) >= shortestKey && hasDigit(s.text):
		return false
	case strings.Trim(s.text, "0123456789.-") == "":
		return isInsideNumber(text, start, end) || !hasDigit(s.text) && isInsideWord(text, start, end)
	case len(s.text) < shortestInWord && isInsideWord(text, start, end):
		return true
	}
	return isClue(widened(text, start, end, unicode.IsLetter))
}

// isInsideWord reports whether a word or a number goes on past either end of a match.
func isInsideWord(text string, start, end int) bool {
	return start > 0 && continues(text[start], text[start-1]) || end < len(text) && continues(text[end-1], text[end])
}

func continues(edge, next byte) bool {
	sameKind := unicode.IsDigit(rune(edge)) == unicode.IsDigit(rune(next))
	return isAlphanumeric(rune(next)) && (sameKind || !isAlphanumeric(rune(edge)))
}

// isInsideNumber reports whether a match is part of a longer number, a version or a date.
func isInsideNumber(text string, start, end int) bool {
	number := widened(text, start, end, func(char rune) bool { return strings.ContainsRune("0123456789.-", char) })
	return strings.Trim(number, ".-") != strings.Trim(text[start:end], ".-")
}

// widened returns a match with the characters of one kind on each side of it.
func widened(text string, start, end int, belongs func(rune) bool) string {
	first := max(0, start-longestWord)
	before := strings.TrimRightFunc(text[first:start], belongs)
	last := min(len(text), end+longestWord)
	after := strings.TrimLeftFunc(text[end:last], belongs)
	return text[first+len(before) : last-len(after)]
}

func isLink(value string) bool {
	scheme, _, _ := strings.Cut(value, "/")
	starts := scheme == "" || scheme == "http:" || scheme == "https:"
	return starts && len(value) <= longestLink && !strings.ContainsFunc(value, unicode.IsSpace)
}

// isChanceInLink reports whether a match is in a part of an address that is needed to follow it.
func (s search) isChanceInLink(link string, start, end int) bool {
	before := link[:start]
	if _, query, inQuery := strings.Cut(before, "?"); inQuery {
		name, _, inValue := strings.Cut(query[strings.LastIndex(query, "&")+1:], "=")
		if !inValue {
			return !s.mixed()
		}
		// A session's id is needed until the probe ends, and is then removed as an issued secret.
		if IsPlainName(name) || lenient.ContainsAny(name, "session") && !s.literal {
			return true
		}
		return !isWholePart(link, start, end) && s.isChanceInProse(link, start, end)
	}
	if !strings.HasPrefix(link, "/") && strings.Count(before, "/") < len("///") {
		authority, _, _ := strings.Cut(link[end:], "/")
		return !strings.Contains(authority, "@") // only a user's name or password is no part of the origin
	}
	segment := widened(link, start, end, func(char rune) bool { return char != '/' && char != '?' })
	if isEndpointWord(segment) || slices.Contains(s.ownSegments, segment) {
		return true
	}
	return !s.mixed() && !isWholePart(link, start, end)
}

// isWholePart reports whether a match is a whole segment or value of an address.
func isWholePart(link string, start, end int) bool {
	const separators = "/?&=;#"
	starts := start == 0 || strings.ContainsAny(link[start-1:start], separators)
	return starts && (end == len(link) || strings.ContainsAny(link[end:end+1], separators))
}
