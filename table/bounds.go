package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"rungcheck/plaintext"
)

// maxWorkbookBytes limits a workbook, both as a file and unpacked.
const maxWorkbookBytes = 64 << 20

// A small file can describe a vast sheet, so a workbook is measured before it is opened.
const (
	maxElements = 2_000_000 // of XML
	// maxArea counts rows and cells with the gaps before them, which excelize fills.
	// It leaves room for a format that reaches a sheet's last row.
	maxArea = 1_500_000
	// maxSearched counts what excelize finds by searching through all of its kind.
	maxSearched  = 5_000
	maxSheets    = 500
	maxRowValues = 512
	maxCellBytes = 128 << 10 // more than a spreadsheet allows
)

var errDamaged = errors.New("it is not an .xlsx workbook, or is damaged; in a spreadsheet, save it again as .xlsx")

func pastLimit(format string, values ...any) error {
	return fmt.Errorf("the workbook is past the limit of %s; copy the list into a new workbook, or save it as CSV",
		fmt.Sprintf(format, values...))
}

// checkBounds refuses a workbook that would take too much time or memory to open.
func checkBounds(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errDamaged
	}
	var unpacked uint64
	for _, part := range archive.File { // package zip holds each part to the size that it declares
		unpacked += min(part.UncompressedSize64, maxWorkbookBytes+1)
	}
	if unpacked > maxWorkbookBytes {
		return pastLimit("%s when unpacked", plaintext.Size(maxWorkbookBytes))
	}
	var total measure
	for _, part := range archive.File {
		if err := total.addPart(part); err != nil {
			return err
		}
	}
	return nil
}

// measure is the size of a workbook so far.
type measure struct {
	elements int
	area     int
	searched int

	row       int // the furthest in this part
	column    int // the furthest in this row
	values    int // in this row
	cellBytes int
	formulas  map[string]bool // the shared ones that this part has defined
}

func (m *measure) addPart(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return errDamaged
	}
	defer func() { _ = content.Close() }()

	m.row = 0
	m.formulas = map[string]bool{}
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel // as excelize has it
	root := ""
	inText := false
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return nil //nolint:nilerr // the part's end, or it is no XML, such as a logo
		}
		switch token := token.(type) {
		case xml.StartElement:
			root = cmp.Or(root, token.Name.Local)
			m.elements++
			if root != "worksheet" && root != "sst" { // the two kinds of part that hold cells
				break
			}
			m.addElement(token)
			inText = token.Name.Local == "t" || token.Name.Local == "v" || token.Name.Local == "f"
		case xml.EndElement:
			inText = false
		case xml.CharData:
			if inText {
				m.cellBytes += len(token)
			}
		}
		if err := m.check(); err != nil {
			return err
		}
	}
}

func (m *measure) addElement(element xml.StartElement) {
	switch element.Name.Local {
	case "row":
		m.column = 0
		m.values = 0
		number, _ := strconv.Atoi(attribute(element, "r"))
		if number <= m.row { // unnumbered or out of order
			m.searched++
		}
		m.reachRow(max(number, m.row+1))
	case "c":
		m.cellBytes = 0
		column, row, _ := excelize.CellNameToCoordinates(attribute(element, "r"))
		column = max(column, m.column+1)
		m.area += column - m.column
		m.column = column
		m.reachRow(row)
	case "si": // a text that cells share
		m.cellBytes = 0
	case "v", "is":
		m.values++
	case "mergeCell", "hyperlink":
		m.searched++
	case "f":
		shared := attribute(element, "si")
		if shared != "" && !m.formulas[shared] {
			m.searched++
			m.formulas[shared] = attribute(element, "ref") != ""
		}
	}
}

func (m *measure) reachRow(row int) {
	if row > m.row {
		m.area += min(row-m.row, maxArea+1)
		m.row = row
	}
}

func (m *measure) check() error {
	switch {
	case m.elements > maxElements:
		return pastLimit("%d values and formats", maxElements)
	case m.area > maxArea:
		return pastLimit("%d cells, counting the empty ones between", maxArea)
	case m.searched > maxSearched:
		return pastLimit("%d links, merged areas and filled-down formulas", maxSearched)
	case m.values > maxRowValues:
		return pastLimit("%d values in a row", maxRowValues)
	case m.cellBytes > maxCellBytes:
		return pastLimit("%s in a cell", plaintext.Size(maxCellBytes))
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
