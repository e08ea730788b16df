// Package list reads a table as a list of sellers, in the forms that people keep one,
// and lays listings out as such a table.
//
// It works in two passes. The first finds the headers and gives each other row its
// header, as a record. The second turns records into lines, and leaves out the totals.
package list

import (
	"errors"
	"slices"
	"strings"

	"rungcheck/plaintext"
	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/wording"
)

// maxRowsAboveHeader is how far down a list's header is looked for.
const maxRowsAboveHeader = 100

// read returns an error only for what puts the whole list in doubt.
func read(rows []table.Row, separator rune) (listing.Plan, error) {
	if len(rows) > listing.MaxEntries {
		return listing.Plan{}, wording.Errorf(
			"the list has more than %d rows, which is the limit; split it into several files", listing.MaxEntries)
	}
	p := parser{separator: separator, records: make([]record, 0, len(rows))}
	titles := countPlanTitles(rows)
	for _, title := range rows[:titles] {
		p.skipped = append(p.skipped, title.Line)
	}
	for at := titles; at < len(rows); at++ {
		if err := p.add(rows, at); err != nil {
			return listing.Plan{}, err
		}
	}
	plan := planOf(p.records)
	if len(plan.Lines) == 0 {
		return listing.Plan{}, errors.New("the list names no sellers; write one agent URL on each line")
	}
	plan.Skipped = slices.Concat(p.skipped, plan.Skipped)
	slices.Sort(plan.Skipped)
	if p.header == nil {
		return plan, nil
	}
	plan.IgnoredColumns = p.header.unused()
	if p.header.has(budgetColumn) {
		if err := checkScaleInNotes(rows, plan, p.header); err != nil {
			return listing.Plan{}, err
		}
		applyCurrencyInTitles(rows[:titles], plan.Lines)
	}
	return plan, nil
}

// countPlanTitles returns how many rows stand above a plan's header. They may hold
// anything, such as the client's web site, or "Vendor" and "Budget" over a summary.
func countPlanTitles(rows []table.Row) int {
	weakHeader := -1
	for i := range min(len(rows), maxRowsAboveHeader) {
		h := asHeader(rows, i)
		switch {
		case h == nil:
		case h.isUnmistakable() && h.isForPlan():
			return i
		case h.isUnmistakable(): // of a list without budgets, or the first of two rows of headings
			return 0
		case h.isForPlan() && weakHeader < 0:
			weakHeader = i
		}
	}
	return max(weakHeader, 0)
}

// A parser makes records of rows.
type parser struct {
	separator rune
	header    *header // nil until one is seen
	started   bool    // a seller has been seen, so no title can follow
	records   []record
	skipped   []int
}

func (p *parser) add(rows []table.Row, at int) error {
	row := rows[at]
	if len(row.Raw) > table.MaxRowBytes {
		return listing.Problem{
			Line:  row.Line,
			Cause: wording.Say("the row is longer than %s, which is the limit", plaintext.Size(table.MaxRowBytes)),
			Next:  wording.Say("check that this file is a seller list, with one seller on each line"),
		}
	}
	if h := asHeader(rows, at); h != nil {
		taken, err := p.takeHeader(h)
		if taken {
			return err
		}
	}
	next, err := p.recordOf(row)
	if err != nil {
		return err
	}
	p.records = append(p.records, next)
	p.started = p.started || p.header != nil || strings.Contains(row.Raw, "://") || address.Is(next.text(urlColumn)) ||
		mayBeHashName(row.Raw, p.separator)
	return nil
}

// takeHeader reports whether a row that could be a header is one. A later header, as in
// two files joined together, replaces the first.
func (p *parser) takeHeader(h *header) (bool, error) {
	switch {
	case p.header != nil && slices.Equal(h.headings, p.header.headings):
		return true, nil
	case (p.started || p.header != nil) && !h.isUnmistakable():
		return false, nil // more likely a seller called "Partner" whose URL is missing
	case !h.has(urlColumn) && len(h.headings) == 1:
		p.skipped = append(p.skipped, h.line) // a title such as "Sellers"
		return true, nil
	case !p.started && p.header == nil:
		for _, title := range p.records {
			p.skipped = append(p.skipped, title.row.Line)
		}
		p.records = nil
	}
	p.header = h
	return true, h.resolveColumns()
}

func (p *parser) recordOf(row table.Row) (record, error) {
	plain := record{row: row, header: p.header}
	if p.header == nil {
		plain.header = &header{}
	}
	switch {
	case row.StrayQuote:
		plain.flaw = errors.New(
			`a quotation mark (") is unmatched or out of place; put quotation marks around whole cells only`)
	case mayBeHashName(row.Raw, p.separator):
		plain.flaw = errors.New("the row starts with #, which could begin a name or a comment; " +
			"to probe it, put the name in quotation marks or remove the #; to skip it, put a space after the #")
	case p.header == nil:
		return guessRecord(row, p.separator)
	case p.splitsBudget(row):
		plain.row.Cells = row.Cells[:p.header.places[budgetColumn][0]]
		plain.flaw = errors.New(
			"a comma seems to split the budget in two; write it without commas, such as 50000, or as 500.00")
	case len(row.Cells) > len(p.header.headings) && p.separator != noSeparator:
		plain.flaw = wording.Errorf("the row has %d cells but the header has %d; "+
			"give every column a heading, and put quotation marks around a cell that contains %q",
			len(row.Cells), len(p.header.headings), p.separator)
	default:
		return plain, p.header.checkRivals(row)
	}
	return plain, nil
}

// splitsBudget is true of 50,000 typed into CSV without quotes. It would be read as 50,
// and nothing else need give it away.
func (p *parser) splitsBudget(row table.Row) bool {
	if p.separator != ',' || !p.header.has(budgetColumn) {
		return false
	}
	place := p.header.places[budgetColumn][0]
	budget := row.At(place).Text
	next := row.At(place + 1).Text
	digitsBefore := len(budget) - len(strings.TrimRight(budget, "0123456789"))
	digitsAfter := len(next) - len(strings.TrimLeft(next, "0123456789"))
	return digitsBefore >= 1 && digitsBefore <= 3 && !strings.ContainsAny(budget, ".,") &&
		digitsAfter == 3 && strings.Contains(row.Raw, budget+","+next)
}
