package table

import (
	"bufio"
	"encoding/csv"
	"io"
	"iter"
	"strings"
)

// MaxRowBytes is the longest row of delimited text that is split into cells.
const MaxRowBytes = 64 << 10

// Ditto is the mark for "the same as above". It is read as a cell, not as a stray quote.
const Ditto = `"`

// Dialect says how to read delimited text that people may have typed.
type Dialect struct {
	Separator rune
	// IsComment reports whether a line is to be left out.
	IsComment func(line string) bool
	// JoinsRows reports whether a record of several lines is really several rows, with
	// a stray quotation mark in each.
	JoinsRows func(record string) bool
}

// Rows splits text whose lines end in \n. A row with a stray quotation mark spoils no
// other. A row longer than MaxRowBytes has only its Raw text.
func (d Dialect) Rows(text string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		buffer := bufio.NewReader(nil) // or package csv would make one for each row
		for line := 1; text != ""; {
			row, length, found := d.firstRow(text, buffer)
			row.Line = line
			if found && !yield(row) {
				return
			}
			line += strings.Count(text[:length], "\n")
			text = text[length:]
		}
	}
}

// firstRow reads the row that starts the text, and says how many bytes it takes.
// A blank row or a comment is not found.
func (d Dialect) firstRow(text string, buffer *bufio.Reader) (row Row, length int, found bool) {
	row.Raw, _, _ = strings.Cut(text, "\n")
	length = min(len(row.Raw)+1, len(text))
	quotes := strings.Count(row.Raw, `"`)
	switch {
	case !hasWords(row.Raw) && quotes%2 == 0, d.IsComment(row.Raw):
		return row, length, false
	case len(row.Raw) > MaxRowBytes:
		return row, length, true
	case quotes == 0:
		row.Cells = cellsOf(strings.Split(row.Raw, string(d.Separator)))
		return row, length, true
	}
	fields, recordLength, ok := d.readRecord(text, buffer)
	if ok {
		length = recordLength
	} else {
		fields, ok = d.splitHandQuoted(row.Raw)
	}
	row.Cells = cellsOf(fields)
	row.StrayQuote = !ok
	quotedComment := d.IsComment(strings.Join(row.Texts(), string(d.Separator)))
	return row, length, !row.isBlank() && !quotedComment
}

// readRecord reads one record of well-formed CSV, in which a quoted cell may have several lines.
func (d Dialect) readRecord(text string, buffer *bufio.Reader) (fields []string, length int, ok bool) {
	buffer.Reset(io.LimitReader(strings.NewReader(text), MaxRowBytes+2))
	reader := csv.NewReader(buffer)
	reader.Comma = d.Separator
	reader.TrimLeadingSpace = d.Separator != '\t'
	fields, err := reader.Read()
	length = int(reader.InputOffset())
	if err != nil || length > MaxRowBytes+1 {
		return nil, 0, false
	}
	record := strings.TrimSuffix(text[:length], "\n")
	if strings.Contains(record, "\n") && d.JoinsRows(record) {
		return nil, 0, false
	}
	return fields, length, true
}

// splitHandQuoted accepts misplaced quotation marks, if each pair stays within one cell.
func (d Dialect) splitHandQuoted(line string) (fields []string, ok bool) {
	for field := range strings.SplitSeq(line, string(d.Separator)) {
		field = Trim(field)
		switch {
		case field == Ditto:
		case strings.Count(field, `"`)%2 != 0:
			return nil, false
		case strings.HasPrefix(field, `"`) && strings.HasSuffix(field, `"`):
			field = field[1 : len(field)-1]
		}
		fields = append(fields, field)
	}
	return fields, true
}

func cellsOf(fields []string) []Cell {
	cells := make([]Cell, len(fields))
	for i, field := range fields {
		text := Trim(field)
		if i == len(fields)-1 { // a line may end as a clause or a statement does
			text = Trim(strings.TrimRight(text, ",;"))
		}
		cells[i] = unprotect(text)
	}
	return withoutEmptyEnd(cells)
}
