package discovery

import (
	"bufio"
	"errors"
	"io"

	"rungcheck/plaintext"
	"rungcheck/probe/discovery/internal/list"
	"rungcheck/probe/discovery/internal/registry"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/wording"
)

// Read reads a seller list or a saved copy of the registry's JSON, and tells which it is
// from the content. A list is an .xlsx workbook, or text in UTF-8 or UTF-16: one URL a
// line, or a table split by commas, semicolons, tabs or bars. docs/lists.md has its columns.
//
// Each seller is listed once. A bad row or record becomes a [Problem] and the rest are
// kept, so Sellers may be empty. An error means that the source as a whole is empty,
// unreadable, ambiguous or past a limit.
func Read(r io.Reader) (Result, error) {
	source, err := load(r)
	if err != nil {
		return Result{}, err
	}
	if source.isJSON() {
		return registry.Parse(source.text)
	}
	lines, err := source.lines()
	return lines.Sellers(), err
}

// ReadPlan reads a seller list as [Read] does, but keeps every line: several for one
// seller, and those that cannot be used.
func ReadPlan(r io.Reader) (Plan, error) {
	source, err := load(r)
	if err != nil {
		return Plan{}, err
	}
	if source.isJSON() {
		return Plan{}, errors.New("this is JSON; a plan is a workbook or a CSV file, with a line for each buy")
	}
	plan, err := source.lines()
	plan.ShareAmongLines()
	return plan, err
}

// WriteList writes listings as a seller list that [Read] and [ReadPlan] read back. It has
// the columns that every plan needs, and any other that a listing fills. With no listings
// it is a blank template.
//
// Addresses are written as they are, so redact any that may hold a secret first.
func WriteList(w io.Writer, format table.Format, listings []Listing) error {
	return table.Write(w, format, list.Sheet(listings))
}

// source is the content of a file: sheets if it is a workbook, and otherwise text.
type source struct {
	isWorkbook bool
	sheets     []table.Worksheet
	text       string
}

func load(r io.Reader) (source, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(table.SignatureBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return source{}, err
	}
	if table.IsWorkbook(start) {
		sheets, err := table.ReadWorkbook(buffered)
		return source{isWorkbook: true, sheets: sheets}, err
	}
	text, err := plaintext.Read(buffered, listing.MaxBytes)
	if errors.As(err, new(plaintext.TooLargeError)) {
		return source{}, wording.Errorf("%s; split it into several files", err)
	}
	return source{text: text}, err
}

// isJSON looks past comments, so that JSON under one is refused as JSON and not row by row.
func (s source) isJSON() bool { return registry.LooksLikeJSON(list.SkipComments(s.text)) }

func (s source) lines() (Plan, error) {
	if s.isWorkbook {
		return list.FromWorkbook(s.sheets)
	}
	return list.FromText(s.text)
}
