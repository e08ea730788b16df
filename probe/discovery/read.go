package discovery

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read reads a saved copy of the registry's JSON or a seller list, and tells
// which it is from the content. The text is UTF-8, or UTF-16 with a byte order
// mark.
//
// A list has one URL a line, or is a table split by commas, semicolons, tabs or
// bars. Its header names the columns, in any order and case: url, name,
// protocol, token_env, brand, operator, account, governance and answers, or
// their usual synonyms. Without a header, a row may hold only what cannot be
// mistaken: a URL, a name, a protocol and a token variable.
//
// A bad row or record becomes a [Problem] and the rest are kept, so Sellers may
// be empty. An error means that the source as a whole is empty, unreadable,
// ambiguous or past a limit.
func Read(r io.Reader) (Result, error) {
	text, err := readText(r, MaxBytes)
	if errors.Is(err, errTooLarge) {
		return Result{}, fmt.Errorf("the source %w; split it into several files", err)
	}
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the source: %w", err)
	}
	if looksLikeJSON(text) {
		return parseRegistry(text)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Result{}, errors.New(`the list is not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"`)
	}
	return parseList(text)
}

var errTooLarge = errors.New("is larger than the limit")

func readText(r io.Reader, limit int64) (string, error) {
	raw := &io.LimitedReader{R: r, N: limit + 1}
	var text strings.Builder
	_, err := io.Copy(&text, transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
	if raw.N == 0 {
		return "", fmt.Errorf("%w of %s", errTooLarge, size(limit))
	}
	return text.String(), err
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}

// looksLikeJSON is false for a list that starts with a Markdown link or an
// IPv6 address. It looks past comments, so that JSON under one is refused as
// JSON rather than row by row.
func looksLikeJSON(text string) bool {
	for line := range strings.Lines(text) {
		if trim(line) != "" && !isComment(line, ',') {
			break
		}
		text = text[len(line):]
	}
	text, array := strings.CutPrefix(strings.TrimSpace(text), "[")
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || array && (strings.HasPrefix(text, `"`) || text == "]")
}

// validJSON also bounds nesting, which gjson's own check does not.
func validJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
