package report

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/report/internal/page"
	"rungcheck/wording"
)

// writeJSON writes a value as indented JSON, worded for the reader.
func writeJSON[T any](w io.Writer, value T, options Options) error {
	return buffered(w, func(out io.Writer) error {
		return encodeJSON(out, value, options.Reader, jsontext.WithIndent("  "))
	})
}

// WriteJSONLine writes a value as one line of JSON that is safe to show in a terminal.
// Its messages are in their plain words, as they should be in a file that is kept.
func WriteJSONLine[T any](w io.Writer, value T) error { return encodeJSON(w, value, wording.Plain) }

// writeJSONLineFor is WriteJSONLine with each message in a reader's words.
func writeJSONLineFor[T any](w io.Writer, value T, reader wording.Reader) error {
	return encodeJSON(w, value, reader)
}

func encodeJSON[T any](w io.Writer, value T, reader wording.Reader, options ...json.Options) error {
	options = append(options, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if len(reader) > 0 {
		word := func(out *jsontext.Encoder, message wording.Message) error {
			return out.WriteToken(jsontext.String(reader.Word(message)))
		}
		options = append(options, json.WithMarshalers(json.MarshalToFunc(word)))
	}
	if err := json.MarshalWrite(hazardEscaper{w}, value, options...); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// hazardEscaper escapes the hazards that JSON itself allows in a string. The
// encoder writes whole tokens, so no character is split between writes.
type hazardEscaper struct{ out io.Writer }

func (e hazardEscaper) Write(text []byte) (int, error) {
	var escaped bytes.Buffer
	copied := 0 // how much of the text is in escaped
	for i, b := range text {
		if b <= '~' || !utf8.RuneStart(b) { // JSON escapes the other ASCII controls itself
			continue
		}
		char, size := utf8.DecodeRune(text[i:])
		if !page.IsHazard(char) {
			continue
		}
		escaped.Write(text[copied:i])
		for _, unit := range utf16.AppendRune(nil, char) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		copied = i + size
	}
	if _, err := escaped.WriteTo(e.out); err != nil {
		return 0, err
	}
	written, err := e.out.Write(text[copied:])
	return copied + written, err
}
