package list

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
)

// separators are what may stand between cells.
const separators = ",;\t|"

// FromText reads a list of one URL a line, or a table in delimited text.
func FromText(text string) (listing.Plan, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return listing.Plan{}, errors.New(
			`the list is not UTF-8 text; in a spreadsheet, save it as .xlsx or "CSV UTF-8"`)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	separator, text := chooseSeparator(text)
	var rows []table.Row
	for row := range dialect(separator).Rows(text) {
		rows = append(rows, row)
		if len(rows) > listing.MaxEntries {
			break // read refuses it
		}
	}
	return read(rows, separator)
}

// SkipComments returns the text from its first line that is neither blank nor a comment.
func SkipComments(text string) string {
	for line := range strings.Lines(text) {
		if table.Trim(line) != "" && !isComment(line, ',') {
			break
		}
		text = text[len(line):]
	}
	return text
}

func dialect(separator rune) table.Dialect {
	return table.Dialect{
		Separator: separator,
		IsComment: func(line string) bool { return isComment(line, separator) },
		JoinsRows: func(record string) bool { return joinsSellers(record, separator) },
	}
}

// chooseSeparator honours Excel's sep= line, which it blanks. Otherwise it picks the
// separator that frees the most headings and URLs in the first rows.
func chooseSeparator(text string) (separator rune, rest string) {
	first, _, _ := strings.Cut(text, "\n")
	named, isNamed := strings.CutPrefix(strings.ToLower(strings.Trim(first, `" `)), "sep=")
	if isNamed && named != "" && strings.Contains(separators, named[:1]) {
		return rune(named[0]), text[len(first):]
	}
	start := text[:min(len(text), 4*table.MaxRowBytes)]
	best := -1
	for _, candidate := range separators {
		freed := countRecognised(start, candidate)
		if freed > best {
			best = freed
			separator = candidate
		}
	}
	return separator, text
}

func countRecognised(text string, separator rune) (count int) {
	rows := 0
	for row := range dialect(separator).Rows(text) {
		for _, cell := range row.Texts() {
			if !strings.ContainsAny(cell, separators) && (address.Is(undecorate(cell)) || columnOf(cell) != ignored) {
				count++
			}
		}
		rows++
		if rows == maxRowsAboveHeader {
			break
		}
	}
	return count
}

// isComment is false for a row whose first cell is "#", a rank such as #1, a spreadsheet's
// error value, or what may be a seller's name. A Markdown fence counts as a comment.
func isComment(line string, separator rune) bool {
	line = table.Trim(line)
	if !strings.HasPrefix(line, "#") {
		return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
	}
	first, _, hasMore := strings.Cut(line, string(separator))
	first = table.Trim(first)
	isRank := hasMore && (first == "#" || len(first) > 1 && unicode.IsDigit(rune(first[1])))
	return !isRank && !isErrorValue(first) && !mayBeHashName(line, separator)
}

// isErrorValue is true of what a spreadsheet shows for a formula that failed.
func isErrorValue(text string) bool {
	return slices.Contains([]string{"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"}, text)
}

// mayBeHashName reports a line such as "#Paid,https://…": either a seller whose name
// starts with #, or one that was commented out.
func mayBeHashName(line string, separator rune) bool {
	rest, hashed := strings.CutPrefix(table.Trim(line), "#")
	first, _ := utf8.DecodeRuneInString(rest)
	return hashed && unicode.IsLetter(first) && urlPlace(rest, separator) > 0
}

// urlPlace returns the index of the first URL in a line of several cells, or -1.
func urlPlace(line string, separator rune) int {
	cells := strings.Split(line, string(separator))
	if len(cells) == 1 {
		return -1
	}
	return slices.IndexFunc(cells, func(cell string) bool { return address.Is(strings.Trim(table.Trim(cell), `"`)) })
}

// joinsSellers reports whether a quoted cell runs from one seller's line into another's,
// as it does between two ditto marks.
func joinsSellers(record string, separator rune) bool {
	seen := map[int]bool{}
	for line := range strings.Lines(record) {
		place := urlPlace(line, separator)
		if place >= 0 && seen[place] {
			return true
		}
		seen[place] = true
	}
	return false
}
