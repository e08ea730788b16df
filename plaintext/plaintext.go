// Package plaintext turns the bytes of a text file into text, whichever program saved it.
package plaintext

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns the text of r in UTF-8, without a byte order mark. UTF-16 is known
// by its mark. Anything else passes as it is, so it may not be valid UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns all the text of r, or a TooLargeError if r has more than limit bytes.
func Read(r io.Reader, limit int64) (string, error) {
	limited := &io.LimitedReader{R: r, N: limit + 1}
	var text strings.Builder
	_, err := io.Copy(&text, NewReader(limited))
	if limited.N == 0 {
		return "", TooLargeError{Limit: limit}
	}
	return text.String(), err
}

// TooLargeError says that a source is past its limit, in bytes.
type TooLargeError struct{ Limit int64 }

func (e TooLargeError) Error() string {
	return "it is larger than the limit of " + Size(e.Limit)
}

// Size writes a limit as "64 KiB" or "2 MiB".
func Size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
