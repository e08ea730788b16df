package lenient

import (
	"strings"
	"unicode"

	"rungcheck/wording"
)

// OneLine turns a seller's message into one short line.
func OneLine(text string) string {
	words := strings.Fields(wording.Clip(text, 4*MaxMessage))
	return wording.Clip(strings.Join(words, " "), MaxMessage)
}

// ContainsAny reports whether text has one of the lower-case phrases, in any case.
func ContainsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// Fold spells has_more, hasMore and Has-More one way: hasmore.
func Fold(key string) string {
	return strings.Map(func(char rune) rune {
		if char == '_' || char == '-' || char == ' ' {
			return -1
		}
		return unicode.ToLower(char)
	}, key)
}

// IsWordByte reports whether a byte can be part of an identifier.
func IsWordByte(b byte) bool {
	isLetter := b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
	return isLetter || b >= '0' && b <= '9' || b == '_' || b == '-'
}
