package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"rungcheck/plaintext"
)

// The first bytes of an .xlsx file, and of the older container that .xls files and
// workbooks with a password use.
const (
	zipSignature      = "PK\x03\x04"
	compoundSignature = "\xd0\xcf\x11\xe0"
)

// SignatureBytes is how much of a file IsWorkbook needs.
const SignatureBytes = len(zipSignature)

// IsWorkbook reports whether a file that starts so is one for ReadWorkbook.
func IsWorkbook(start []byte) bool {
	return bytes.HasPrefix(start, []byte(zipSignature)) || bytes.HasPrefix(start, []byte(compoundSignature))
}

// Worksheet is a sheet that was read.
type Worksheet struct {
	Name string
	Rows []Row
}

// ReadWorkbook returns the sheets of an .xlsx file that are not hidden. A formula gives
// the result that was saved with it, and is never calculated.
func ReadWorkbook(r io.Reader) (sheets []Worksheet, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxWorkbookBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxWorkbookBytes:
		return nil, pastLimit("%s", plaintext.Size(maxWorkbookBytes))
	case bytes.HasPrefix(data, []byte(compoundSignature)):
		return nil, errors.New("it is an old .xls workbook, or has a password; save a copy as .xlsx, with no password")
	}
	if err := checkBounds(data); err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil { // excelize trusts the indexes in a file
			sheets = nil
			err = errDamaged
		}
	}()
	return readSheets(data)
}

// workbook is an open file, and what has been read of it.
type workbook struct {
	file       *excelize.File
	from1904   bool                 // it counts days as old Macs did
	formats    map[int]NumberFormat // by style
	saved      time.Time            // or zero, if it does not say
	textBytes  int
	mergedArea int
}

func readSheets(data []byte) ([]Worksheet, error) {
	// With both limits alike, nothing is unpacked into a temporary file.
	limits := excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes}
	file, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, errDamaged
	}
	defer func() { _ = file.Close() }()
	properties, err := file.GetWorkbookProps()
	if err != nil || len(file.GetSheetList()) == 0 {
		return nil, errDamaged
	}
	if len(file.GetSheetList()) > maxSheets {
		return nil, pastLimit("%d sheets", maxSheets)
	}
	book := workbook{file: file, formats: map[int]NumberFormat{}}
	book.from1904 = properties.Date1904 != nil && *properties.Date1904
	if about, err := file.GetDocProps(); err == nil {
		book.saved, _ = time.Parse(time.RFC3339, about.Modified)
	}

	var sheets []Worksheet
	for _, name := range file.GetSheetList() {
		visible, err := file.GetSheetVisible(name)
		if err != nil {
			return nil, errDamaged
		}
		if !visible {
			continue
		}
		rows, err := book.rows(name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, Worksheet{Name: name, Rows: rows})
	}
	return sheets, nil
}

func (w *workbook) rows(sheet string) ([]Row, error) {
	values, hiddenLines, err := w.values(sheet)
	if err != nil || len(values) == 0 { // a chart's sheet has none
		return nil, err
	}
	merges, err := w.unmerge(sheet)
	if err != nil {
		return nil, errDamaged
	}
	cells := grid{}
	for line, texts := range values {
		row := make([]Cell, len(texts))
		for column, text := range texts {
			row[column], err = w.cell(sheet, position{line, column}, text)
			if err != nil {
				return nil, errDamaged
			}
		}
		cells[line] = row
	}
	if err := w.addLinks(sheet, cells); err != nil {
		return nil, errDamaged
	}
	for _, merge := range merges {
		w.mergedArea += (merge.lastLine - merge.first.line) * (merge.first.column + 1)
		if w.mergedArea > maxArea {
			return nil, pastLimit("%d merged cells", maxArea)
		}
		cells.fillDown(merge)
	}
	if err := w.markHidden(sheet, cells, hiddenLines); err != nil {
		return nil, errDamaged
	}
	return cells.rows(), nil
}

// The least size at which a row or a column can be read: in points, and in characters.
const (
	leastHeight = 4
	leastWidth  = 1
)

func (w *workbook) markHidden(sheet string, cells grid, hiddenLines map[int]bool) error {
	hiddenColumns := map[int]bool{}
	for line, row := range cells {
		for column := range row {
			if row[column].Text == "" && row[column].Link == "" {
				continue
			}
			if _, known := hiddenColumns[column]; !known {
				name, _ := excelize.ColumnNumberToName(column + 1)
				visible, visibleErr := w.file.GetColVisible(sheet, name)
				width, widthErr := w.file.GetColWidth(sheet, name)
				if err := errors.Join(visibleErr, widthErr); err != nil {
					return err
				}
				hiddenColumns[column] = !visible || width < leastWidth
			}
			row[column].Hidden = hiddenLines[line] || hiddenColumns[column]
		}
	}
	return nil
}

// values returns the stored text of each cell, by line, and the lines that cannot be seen.
func (w *workbook) values(sheet string) (values map[int][]string, hidden map[int]bool, err error) {
	stream, err := w.file.Rows(sheet)
	if err != nil {
		return nil, nil, errDamaged
	}
	values = map[int][]string{}
	hidden = map[int]bool{}
	for line := 1; stream.Next(); line++ {
		shape := stream.GetRowOpts()
		texts, err := stream.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, nil, errDamaged
		}
		for _, text := range texts {
			w.textBytes += len(text) + 1
		}
		if w.textBytes > maxWorkbookBytes { // many cells may share one long text
			return nil, nil, pastLimit("%s of text", plaintext.Size(maxWorkbookBytes))
		}
		if len(texts) > 0 {
			values[line] = texts
			hidden[line] = shape.Hidden || shape.Height > 0 && shape.Height < leastHeight
		}
	}
	if stream.Close() != nil {
		return nil, nil, errDamaged
	}
	return values, hidden, nil
}

// cell gives a stored text its kind.
func (w *workbook) cell(sheet string, at position, stored string) (Cell, error) {
	name := at.name()
	if stored == "" {
		formula, err := w.file.GetCellFormula(sheet, name)
		return Cell{Uncalculated: formula != "", Link: linkIn(formula)}, err
	}
	storedAs, err := w.file.GetCellType(sheet, name)
	if err != nil {
		return Cell{}, err
	}
	cell := Text(Trim(stored))
	switch storedAs {
	case excelize.CellTypeUnset, excelize.CellTypeNumber:
		return w.number(sheet, name, cell.Text)
	case excelize.CellTypeBool:
		cell.Text = strconv.FormatBool(stored == "1")
	case excelize.CellTypeFormula: // one that gave a text
		formula, err := w.file.GetCellFormula(sheet, name)
		cell.Link = linkIn(formula)
		return cell, err
	default:
	}
	return cell, nil
}

func (w *workbook) number(sheet, name, stored string) (Cell, error) {
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return Text(stored), nil //nolint:nilerr // some programs leave text unmarked
	}
	format, err := w.format(sheet, name)
	if err != nil {
		return Cell{}, err
	}
	if format.date {
		day, err := excelize.ExcelDateToTime(value, w.from1904)
		if err == nil {
			return w.date(day.Round(time.Second), format), nil
		}
	}
	// A spreadsheet keeps 15 digits. What follows is the noise of binary arithmetic.
	number, err := decimal.NewFromString(fmt.Sprintf("%.15g", value))
	cell := Number(number)
	cell.Format = format
	return cell, err
}

func (w *workbook) date(day time.Time, format NumberFormat) Cell {
	cell := Date(day)
	if format.monthOnly && day.Day() == 1 { // a spreadsheet stores a month as its first day
		cell.Text = day.Format("January 2006")
	}
	// A spreadsheet gives this year to a date that is typed without one, even to 4 Jan in December.
	cell.YearInDoubt = format.yearless && day.AddDate(0, 6, 0).Before(w.saved)
	return cell
}

func (w *workbook) format(sheet, name string) (NumberFormat, error) {
	id, err := w.file.GetCellStyle(sheet, name)
	if err != nil || id == 0 {
		return NumberFormat{}, err
	}
	if format, known := w.formats[id]; known {
		return format, nil
	}
	style, err := w.file.GetStyle(id)
	if err != nil {
		return NumberFormat{}, err
	}
	w.formats[id] = formatOf(style)
	return w.formats[id], nil
}

// linkIn returns the address in a formula such as HYPERLINK("https://a.example", "A").
func linkIn(formula string) string {
	function, arguments, _ := strings.Cut(strings.TrimPrefix(formula, "="), `("`)
	link, rest, _ := strings.Cut(arguments, `"`)
	whole := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")
	if !strings.EqualFold(function, "HYPERLINK") || !whole {
		return ""
	}
	return link
}

func (w *workbook) addLinks(sheet string, cells grid) error {
	areas, err := w.file.GetHyperLinkCells(sheet, "External")
	if err != nil {
		return err
	}
	for _, area := range areas {
		first, _, _ := strings.Cut(area, ":")
		at, err := positionOf(first)
		if err != nil {
			return err
		}
		if at.column >= len(cells[at.line]) {
			continue
		}
		_, cells[at.line][at.column].Link, err = w.file.GetCellHyperLink(sheet, first)
		if err != nil {
			return err
		}
	}
	return nil
}

// unmerge returns a sheet's merged areas and removes them, since excelize would
// search through them for every cell.
func (w *workbook) unmerge(sheet string) ([]merge, error) {
	const withoutValues = true
	areas, err := w.file.GetMergeCells(sheet, withoutValues)
	if err != nil {
		return nil, err
	}
	var merges []merge
	for _, area := range areas {
		first, firstErr := positionOf(area.GetStartAxis())
		last, lastErr := positionOf(area.GetEndAxis())
		if err := errors.Join(firstErr, lastErr); err != nil {
			return nil, err
		}
		merges = append(merges, merge{first: first, lastLine: last.line})
	}
	corner := position{excelize.TotalRows, excelize.MaxColumns - 1}
	return merges, w.file.UnmergeCell(sheet, "A1", corner.name())
}
