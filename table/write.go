package table

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// Format is a kind of file to write. Its value is the usual extension.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// Sheet is a table to write. Its first row holds the headings.
type Sheet struct {
	Name string // of a workbook's tab: at most 31 characters, and none of :\/?*[]
	Rows [][]Cell
	// TextColumns, counted from 0, keep what is later typed into them as text.
	TextColumns []int
}

// Write writes sheets so that their text stays text in a spreadsheet. CSV holds one sheet.
func Write(w io.Writer, format Format, sheets ...Sheet) error {
	switch {
	case format == XLSX && len(sheets) > 0:
		return writeWorkbook(w, sheets)
	case format == CSV && len(sheets) == 1:
		return writeCSV(w, sheets[0])
	}
	return errors.New("a table is written as one sheet of CSV, or as one or more of .xlsx")
}

func writeCSV(w io.Writer, sheet Sheet) error {
	records := make([][]string, len(sheet.Rows))
	for i, row := range sheet.Rows {
		for _, cell := range row {
			text := cell.Text
			if cell.Kind != NumberKind {
				text = protect(text)
			}
			records[i] = append(records[i], text)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// styles are the ids of the styles that a written workbook uses.
type styles struct{ heading, text, whole, fraction, date int }

func newStyles(file *excelize.File) (styles, error) {
	const wholeFormat, fractionFormat, textFormat = 3, 4, 49 // as ECMA-376 numbers them
	var problems []error
	add := func(style excelize.Style) int {
		style.Alignment = &excelize.Alignment{Vertical: "top", WrapText: true}
		id, err := file.NewStyle(&style)
		problems = append(problems, err)
		return id
	}
	dateFormat := "yyyy-mm-dd"
	added := styles{
		heading:  add(excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}}),
		text:     add(excelize.Style{NumFmt: textFormat}),
		whole:    add(excelize.Style{NumFmt: wholeFormat}),
		fraction: add(excelize.Style{NumFmt: fractionFormat}),
		date:     add(excelize.Style{CustomNumFmt: &dateFormat}),
	}
	return added, errors.Join(problems...)
}

// of returns a cell as excelize writes it.
func (s styles) of(cell Cell) (excelize.Cell, error) {
	switch {
	case cell.Text == "":
		return excelize.Cell{}, nil
	case cell.Kind == DateKind:
		day, err := time.Parse(time.DateOnly, cell.Text)
		return excelize.Cell{Value: day, StyleID: s.date}, err
	case cell.Kind == NumberKind:
		number, err := strconv.ParseFloat(cell.Text, 64)
		if strings.Contains(cell.Text, ".") {
			return excelize.Cell{Value: number, StyleID: s.fraction}, err
		}
		return excelize.Cell{Value: number, StyleID: s.whole}, err
	}
	return excelize.Cell{Value: cell.Text, StyleID: s.text}, nil
}

func writeWorkbook(w io.Writer, sheets []Sheet) error {
	file := excelize.NewFile()
	defer func() { _ = file.Close() }()
	styles, err := newStyles(file)
	if err != nil {
		return err
	}
	if err := file.SetSheetName(file.GetSheetName(0), sheets[0].Name); err != nil {
		return err
	}
	for _, sheet := range sheets {
		if err := writeSheet(file, sheet, styles); err != nil {
			return err
		}
	}
	return file.Write(w)
}

func writeSheet(file *excelize.File, sheet Sheet, styles styles) error {
	if _, err := file.NewSheet(sheet.Name); err != nil { // the first is there already, which is no error
		return err
	}
	stream, err := file.NewStreamWriter(sheet.Name)
	if err != nil {
		return err
	}
	if err := layOut(stream, sheet, styles); err != nil {
		return err
	}
	for i, row := range sheet.Rows {
		values := make([]any, len(row))
		for column, cell := range row {
			value, err := styles.of(cell)
			if err != nil {
				return err
			}
			if i == 0 {
				value.StyleID = styles.heading
			}
			values[column] = value
		}
		if err := stream.SetRow(position{line: i + 1}.name(), values); err != nil {
			return err
		}
	}
	return stream.Flush()
}

// layOut fits the columns to their cells, and keeps the headings in view.
func layOut(stream *excelize.StreamWriter, sheet Sheet, styles styles) error {
	const narrowest, widest, margin = 12, 60, 4
	var widths []int
	for _, row := range sheet.Rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, narrowest)
			}
			widths[column] = max(widths[column], utf8.RuneCountInString(cell.Text)+margin)
		}
	}
	var problems []error
	for column, width := range widths {
		problems = append(problems, stream.SetColWidth(column+1, column+1, float64(min(width, widest))))
	}
	for _, column := range sheet.TextColumns {
		problems = append(problems, stream.SetColStyle(column+1, column+1, styles.text))
	}
	frozen := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return errors.Join(append(problems, stream.SetPanes(&frozen))...)
}
