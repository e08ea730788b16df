package list

import (
	"cmp"
	"errors"
	"strings"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

// A record is a row with the header that says what its cells are.
type record struct {
	row    table.Row
	header *header
	flaw   error // why the row cannot be used, whatever its cells hold
}

// cell returns a column's cell, which is empty if it only says "nothing".
func (r record) cell(kind column) table.Cell {
	if !r.header.has(kind) {
		return table.Cell{}
	}
	cell := r.row.At(r.header.places[kind][0])
	// A lookup that failed is no way of saying that a line has no budget.
	failed := kind.describesBuy() && isErrorValue(cell.Text)
	if cell.Text != "" && !failed && (isPlaceholder(cell.Text) || kind.describesBuy() && isUndecided(cell.Text)) {
		return table.Cell{}
	}
	return cell
}

func (r record) text(kind column) string { return r.cell(kind).Text }

// isPlaceholder reports whether a text is how people write "nothing".
func isPlaceholder(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "n/a", "#n/a", "none", "null":
		return true
	}
	return false
}

func isUndecided(text string) bool {
	return strings.EqualFold(text, "tbd") || strings.EqualFold(text, "tbc")
}

// line reads a record. One that cannot be used keeps whatever budget it shows.
func (r record) line(order dateOrder) listing.PlanLine {
	read := listing.Listing{Line: r.row.Line}
	sellerErr := r.readSeller(&read)
	buyErr := r.readBuy(&read.Buy, order)
	err := cmp.Or(r.flaw, r.checkCells(), sellerErr, r.readCredentials(&read), buyErr)
	if err != nil {
		return listing.Unusable(read, listing.Problem{Cause: wording.Of(err)})
	}
	return listing.PlanLine{Listing: read}
}

// checkCells refuses a cell that only stands for a value.
func (r record) checkCells() error {
	for place, cell := range r.row.Cells {
		if cell.Text != table.Ditto && !cell.Uncalculated {
			continue
		}
		kind := r.header.columnAt(place)
		switch {
		case kind == ignored:
		case !cell.Uncalculated:
			return errors.New(`a cell holds only a ditto mark ("); write the value out`)
		case cell.Link == "":
			return wording.Errorf("the %s is a formula with no saved result; "+
				"open the workbook in a spreadsheet and save it, or type the value", kind)
		}
	}
	return nil
}

func (r record) readSeller(seller *listing.Listing) error {
	var urlErr, governanceErr, accountErr, tenantErr error
	seller.URL, urlErr = readAddress(r.cell(urlColumn), "the seller's URL")
	seller.Name = r.name(urlErr == nil)
	if r.text(governanceColumn) != "" {
		seller.Governance, governanceErr = readAddress(r.cell(governanceColumn), "the governance URL")
	}
	seller.Account, accountErr = readID(r.cell(accountColumn), accountColumn)
	seller.Tenant, tenantErr = readID(r.cell(tenantColumn), tenantColumn)
	seller.Brand = r.text(brandColumn)
	seller.Operator = r.text(operatorColumn)
	seller.Answers = r.text(answersColumn)

	protocol := strings.ToLower(r.text(protocolColumn))
	seller.Protocol = listing.ProtocolHint(protocol)
	var protocolErr error
	if seller.Protocol == "" && protocol != "" && protocol != "auto" && protocol != "adcp" {
		protocolErr = errors.New(
			"the protocol is not mcp, a2a or aamp; correct it, or leave it empty to have it detected")
	}
	return cmp.Or(urlErr, governanceErr, protocolErr, accountErr, tenantErr)
}

// name is never a copy of the address, since a name is shown without redaction. With no
// column of names, it is the label of the address's hyperlink.
func (r record) name(hasURL bool) string {
	written := r.cell(urlColumn)
	if !r.header.has(nameColumn) && hasURL && written.Link != "" && !address.Is(undecorate(written.Text)) {
		return written.Text
	}
	if r.text(nameColumn) == written.Text {
		return ""
	}
	return r.text(nameColumn)
}

// spreadsheetDigits is how many digits of a number a spreadsheet keeps.
const spreadsheetDigits = 15

// readID refuses an id that a spreadsheet took for a number and changed.
func readID(cell table.Cell, kind column) (string, error) {
	next := "format the column as text, and type the id again"
	switch {
	case cell.Kind == table.DateKind:
	case isScientific(cell.Text):
	case cell.Kind == table.NumberKind:
		// An id that went through CSV as 1.23457E+11 comes back as 123457000000.
		shortened := len(cell.Text) >= 12 && len(strings.TrimRight(cell.Text, "0")) <= 6
		if table.IsDigits(cell.Text) && len(cell.Text) <= spreadsheetDigits && !shortened && !cell.Format.Scientific {
			return strings.Repeat("0", max(0, cell.Format.Digits-len(cell.Text))) + cell.Text, nil
		}
	case cell.Kind == table.Untyped && isRounded(cell.Text):
		next += ", or put an apostrophe before it if it is right"
	default:
		return cell.Text, nil
	}
	return "", wording.Errorf("the %s %s seems to have been changed by a spreadsheet; %s",
		kind, typed.Quote(cell.Text), next)
}

// isScientific is true of 1.23457E+11, and of 1,23457E+11.
func isScientific(text string) bool {
	mantissa, exponent, _ := strings.Cut(strings.ToUpper(text), "E+")
	return table.IsDigits(exponent) && mantissa != "" && strings.Trim(mantissa, "0123456789.,") == ""
}

// isRounded is true of digits that are all zero past those that a spreadsheet keeps.
func isRounded(text string) bool {
	significant := strings.TrimRight(text, "0")
	return table.IsDigits(text) && len(text) > spreadsheetDigits && len(significant) <= spreadsheetDigits
}
