package report

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/rungs"
)

func writeJSON(w io.Writer, card *rungs.Scorecard, _ Options) error {
	return encodeJSON(w, card, jsontext.WithIndent("  "))
}

// WriteJSONLine writes a value as one line of JSON that is safe to show in a terminal.
func WriteJSONLine[T any](w io.Writer, value T) error { return encodeJSON(w, value) }

func encodeJSON[T any](w io.Writer, value T, options ...json.Options) error {
	options = append(options, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err := json.MarshalWrite(hazardEscaper{w}, value, options...); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// hazardEscaper escapes the hazards that JSON itself allows in a string. The
// encoder writes whole tokens, so no character is split between writes.
type hazardEscaper struct{ io.Writer }

func (e hazardEscaper) Write(p []byte) (int, error) {
	var escaped bytes.Buffer
	copied := 0
	for i := 0; i < len(p); i++ {
		// Nearly all of it is plain ASCII, which is passed over eight bytes at a time.
		for ; i+8 < len(p); i += 8 {
			if word := binary.LittleEndian.Uint64(p[i:]); (word|(word+0x0101010101010101))&0x8080808080808080 != 0 {
				break
			}
		}
		if p[i] < 0x7f {
			continue
		}
		char, size := utf8.DecodeRune(p[i:])
		if isHazard(char) {
			escaped.Write(p[copied:i])
			for _, unit := range utf16.AppendRune(nil, char) {
				fmt.Fprintf(&escaped, `\u%04x`, unit)
			}
			copied = i + size
		}
		i += size - 1
	}
	if _, err := escaped.WriteTo(e.Writer); err != nil {
		return 0, err
	}
	n, err := e.Writer.Write(p[copied:])
	return copied + n, err
}
