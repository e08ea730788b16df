// Package table reads and writes rows of cells, as delimited text or as an .xlsx
// workbook. It knows nothing of what the cells mean.
package table

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"
)

// Kind is what a cell is known to hold.
type Kind int

// The kinds of cell.
const (
	Untyped    Kind = iota // delimited text does not say
	TextKind               // text, whatever it looks like
	NumberKind             // Text is a plain decimal, such as -1234.5
	DateKind               // Text is year-month-day, or such as "January 2027" where a workbook holds a month
)

// Cell is one value of a table.
type Cell struct {
	Text string
	Kind Kind

	// Only a workbook gives the rest.

	Format       NumberFormat
	Link         string // where its hyperlink leads
	Merged       bool   // it is merged with the cell above, whose value it repeats
	Hidden       bool   // it holds something, and its row or column cannot be seen
	YearInDoubt  bool   // a date shown with no year, and over half a year before the workbook was saved
	Uncalculated bool   // it has a formula, and no result was saved
}

// Text returns a cell that stays text in a spreadsheet, even if it reads like a formula.
func Text(text string) Cell { return Cell{Text: text, Kind: TextKind} }

// Number returns a cell that a spreadsheet can add up.
func Number(number decimal.Decimal) Cell { return Cell{Text: number.String(), Kind: NumberKind} }

// Date returns a cell for the day of a time.
func Date(day time.Time) Cell { return Cell{Text: day.Format(time.DateOnly), Kind: DateKind} }

// HasWords reports whether the cell has a letter or a digit, unlike a blank or a rule.
func (c Cell) HasWords() bool { return hasWords(c.Text) }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Row is a row that was read. Blank rows are left out.
type Row struct {
	Line  int    // where it starts, from 1
	Cells []Cell // trimmed, and without the empty ones at the end

	// Only delimited text gives the rest.

	Raw        string // its first line as written
	StrayQuote bool   // it could not be split, and has no cells
}

// At returns the cell in a column, which is empty past the end of the row.
func (r Row) At(column int) Cell {
	if column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Texts returns the text of each cell.
func (r Row) Texts() []string {
	texts := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		texts[i] = cell.Text
	}
	return texts
}

func (r Row) isBlank() bool { return !r.StrayQuote && !slices.ContainsFunc(r.Cells, Cell.HasWords) }

// Trim removes the spaces around a text, and the invisible characters that pasting brings along.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func withoutEmptyEnd(cells []Cell) []Cell {
	for len(cells) > 0 {
		last := cells[len(cells)-1]
		if last.Text != "" || last.Uncalculated {
			break
		}
		cells = cells[:len(cells)-1]
	}
	return cells
}
