package table

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaSigns start a formula when a spreadsheet opens delimited text.
const formulaSigns = "=+-@＝＋－＠"

// Defuse keeps text in a CSV file from being run as a formula, by an apostrophe before
// the sign that would start one. In much of the world a spreadsheet splits a line at its
// semicolons, so a cell may start after one of those too.
func Defuse(text string) string {
	if !strings.ContainsAny(text, formulaSigns) {
		return text
	}
	var safe strings.Builder
	atStart := true
	for _, char := range text {
		if atStart && strings.ContainsRune(formulaSigns, char) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(char)
		atStart = char == ';' || atStart && (char == '"' || unicode.IsSpace(char))
	}
	return safe.String()
}

// protect also marks digits that a spreadsheet would change: it drops leading zeros,
// and shortens twelve digits or more to the like of 1.23457E+11. And it marks a #, which
// could start a comment.
func protect(text string) string {
	fragile := IsDigits(text) && (len(text) >= 12 || len(text) > 1 && text[0] == '0')
	if fragile || strings.HasPrefix(text, "#") {
		return "'" + Defuse(text)
	}
	return Defuse(text)
}

// unprotect reads a field of delimited text, without the marks that keep it text in
// a spreadsheet: '007, ="007" or '=x.
func unprotect(field string) Cell {
	if rest, ok := strings.CutPrefix(field, `="`); ok && strings.HasSuffix(rest, `"`) {
		return Text(strings.TrimSuffix(rest, `"`))
	}
	if !strings.Contains(field, "'") {
		return Cell{Text: field}
	}
	if digits := strings.TrimPrefix(field, "'"); IsDigits(digits) {
		return Text(digits)
	}
	if strings.HasPrefix(field, "'#") {
		field = strings.TrimPrefix(field, "'")
	}
	parts := strings.Split(field, ";")
	for i, part := range parts {
		before, after, _ := strings.Cut(part, "'")
		sign, _ := utf8.DecodeRuneInString(after)
		if strings.Trim(before, "\" \t\n") == "" && strings.ContainsRune(formulaSigns, sign) {
			parts[i] = before + after
		}
	}
	return Cell{Text: strings.Join(parts, ";")}
}

// IsDigits reports whether a text is one or more of 0 to 9.
func IsDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
