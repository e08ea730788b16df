package discovery

import (
	"encoding/csv"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	separators = ",;\t|"
	ditto      = `"`
)

// A row is one record of a list that is neither blank nor a comment.
type row struct {
	line  int
	raw   string   // its first line as written
	cells []string // trimmed, without empty ones at the end; nil if it cannot be split
}

// rows splits text, whose lines end in \n. A row with a stray quote spoils no
// other.
func rows(text string, separator rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		for line := 1; text != ""; {
			raw, _, _ := strings.Cut(text, "\n")
			r, length := row{line: line, raw: raw}, min(len(raw)+1, len(text))
			skip := !strings.ContainsFunc(raw, isAlphanumeric) && strings.Count(raw, `"`)%2 == 0 || isComment(raw, separator)
			if !skip && len(raw) <= MaxRowBytes {
				r.cells, length = splitRow(text, length, separator)
				skip = r.cells != nil && (!slices.ContainsFunc(r.cells, hasText) || isComment(strings.Join(r.cells, string(separator)), separator))
			}
			if !skip && !yield(r) {
				return
			}
			line += strings.Count(text[:length], "\n")
			text = text[length:]
		}
	}
}

func hasText(cell string) bool { return strings.ContainsFunc(cell, isAlphanumeric) }

// isComment is false for a row whose first cell is "#", a rank such as #1, a
// spreadsheet's error value, or what may be a seller's name. A Markdown fence
// counts as a comment.
func isComment(line string, separator rune) bool {
	line = trim(line)
	first, _, more := strings.Cut(line, string(separator))
	first = trim(first)
	numbered := first == "#" || len(first) > 1 && first[0] == '#' && unicode.IsDigit(rune(first[1]))
	if more && numbered || slices.Contains([]string{"#N/A", "#REF!", "#NAME?", "#VALUE!"}, first) || mayBeHashName(line, separator) {
		return false
	}
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// mayBeHashName reports a line such as "#Paid,https://…": either a seller whose
// name starts with #, or one that was commented out.
func mayBeHashName(line string, separator rune) bool {
	rest, hashed := strings.CutPrefix(trim(line), "#")
	first, _ := utf8.DecodeRuneInString(rest)
	return hashed && unicode.IsLetter(first) && urlPosition(rest, separator) > 0
}

// urlPosition returns the index of the first URL in a line of several cells, or -1.
func urlPosition(line string, separator rune) int {
	cells := strings.Split(line, string(separator))
	if len(cells) == 1 {
		return -1
	}
	return slices.IndexFunc(cells, func(cell string) bool { return isURL(strings.Trim(trim(cell), `"`)) })
}

// joinsSellers reports whether a quoted cell runs from one seller's line into
// another's, as it does between two ditto marks.
func joinsSellers(record string, separator rune) bool {
	if !strings.Contains(strings.TrimSuffix(record, "\n"), "\n") {
		return false
	}
	var positions []int
	for line := range strings.Lines(record) {
		if at := urlPosition(line, separator); slices.Contains(positions, at) {
			return true
		} else if at >= 0 {
			positions = append(positions, at)
		}
	}
	return false
}

// splitRow returns the cells of the row that starts text and the row's length,
// which is more than that of its first line if a quoted cell runs on.
func splitRow(text string, lineLength int, separator rune) (cells []string, length int) {
	line := text[:lineLength]
	if !strings.Contains(line, `"`) {
		return tidy(strings.Split(line, string(separator))), lineLength
	}
	reader := csv.NewReader(io.LimitReader(strings.NewReader(text), MaxRowBytes+2))
	reader.Comma = separator
	reader.TrimLeadingSpace = separator != '\t'
	if cells, err := reader.Read(); err == nil && reader.InputOffset() <= MaxRowBytes+1 && !joinsSellers(text[:reader.InputOffset()], separator) {
		return tidy(cells), int(reader.InputOffset())
	}
	// Hand-typed quotes are harmless if each pair stays within one cell.
	cells = strings.Split(line, string(separator))
	for i, cell := range cells {
		if strings.Count(cell, `"`)%2 != 0 && trim(cell) != ditto {
			return nil, lineLength
		}
		cells[i], _ = unwrap(trim(cell), `"`, `"`)
	}
	return tidy(cells), lineLength
}

func tidy(cells []string) []string {
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	if last := len(cells) - 1; last >= 0 { // a line may end as a clause or a statement does
		cells[last] = trim(strings.TrimRight(cells[last], ",;"))
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// trim removes spaces, including the invisible ones that pasting brings along.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func unwrap(text, prefix, suffix string) (string, bool) {
	if inner, ok := strings.CutPrefix(text, prefix); ok {
		if inner, ok = strings.CutSuffix(inner, suffix); ok {
			return inner, true
		}
	}
	return text, false
}

// chooseSeparator honours Excel's sep= line, which it blanks. Otherwise it picks
// the separator that frees the most headings and URLs in the first rows.
func chooseSeparator(text string) (separator rune, rest string) {
	first, _, _ := strings.Cut(text, "\n")
	if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `" `)), "sep="); ok && named != "" && strings.Contains(separators, named[:1]) {
		return rune(named[0]), text[len(first):]
	}
	best := -1
	for _, candidate := range separators {
		score, seen := 0, 0
		for r := range rows(text[:min(len(text), 4*MaxRowBytes)], candidate) {
			for _, cell := range r.cells {
				if !strings.ContainsAny(cell, separators) && (columnOf(cell) != ignored || isURL(undecorate(cell))) {
					score++
				}
			}
			if seen++; seen == 100 {
				break
			}
		}
		if score > best {
			best, separator = score, candidate
		}
	}
	return separator, text
}
