package exhibit

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"rungcheck/wording"
)

// ID names an exhibit: it is the SHA-256 of its SHA256SUMS, in lower-case hexadecimal.
// It covers every member, and not the way in which they were zipped.
type ID string

const idLength = 2 * sha256.Size

// ParseID reads an id as people paste it from a contract or a terminal.
func ParseID(text string) (ID, error) {
	digits := strings.Map(dropSeparator, strings.ToLower(text))
	digits = strings.TrimPrefix(digits, "sha256")
	digits = strings.TrimSuffix(digits, strings.ToLower(sumsName)) // as sha256sum prints it
	if strings.Trim(digits, "0123456789abcdef") != "" {
		return "", wording.Errorf("an exhibit's id has only the digits 0 to 9 and the letters a to f; copy it again")
	}
	if len(digits) != idLength {
		const format = "an exhibit's id has %d characters, and this has %d; copy the whole of it"
		return "", wording.Errorf(format, idLength, len(digits))
	}
	return ID(digits), nil
}

// dropSeparator removes spaces, punctuation and what cannot be seen.
func dropSeparator(char rune) rune {
	if unicode.IsSpace(char) || unicode.IsPunct(char) || unicode.Is(unicode.Cf, char) || char == '`' {
		return -1
	}
	return char
}

// Clause is the text to paste into the insertion order, which then says who agreed, and when.
func (id ID) Clause() string {
	return fmt.Sprintf("The Seller acknowledges the attached rungcheck exhibit, whose id is %s, "+
		"as a true record of its terms for the products that the exhibit covers.", id)
}
