package list

import (
	"errors"
	"slices"
	"strings"

	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

// noSeparator stands for the separator of a workbook's rows.
const noSeparator rune = 0

// FromWorkbook reads the one sheet that holds a list. It refuses to choose between two,
// which may be parts of one plan or drafts of it.
func FromWorkbook(sheets []table.Worksheet) (listing.Plan, error) {
	var best []table.Worksheet
	bestFit := noList
	for _, sheet := range sheets {
		sheet.Rows = slices.DeleteFunc(sheet.Rows, isCommentRow)
		fit := fitOf(sheet.Rows)
		if fit > bestFit {
			best = nil
			bestFit = fit
		}
		if fit == bestFit {
			best = append(best, sheet)
		}
	}
	if bestFit == noList {
		return listing.Plan{}, errors.New(`no sheet that is shown lists sellers; give their agents' addresses ` +
			`in a column with the heading "url"`)
	}
	if len(best) > 1 {
		return listing.Plan{}, wording.Errorf(
			"the sheets %s and %s both list sellers; put every line on one sheet, and hide or remove the others",
			typed.Quote(best[0].Name), typed.Quote(best[1].Name))
	}
	plan, err := read(best[0].Rows, noSeparator)
	if err != nil && len(sheets) > 1 {
		return plan, wording.Errorf("in the sheet %s, %s", typed.Quote(best[0].Name), err)
	}
	plan.Sheet = best[0].Name
	return plan, err
}

func isCommentRow(row table.Row) bool { return isComment(strings.Join(row.Texts(), "\t"), '\t') }

// fit is how much a sheet looks like the list.
type fit int

const (
	noList        fit = iota
	headerOnly        // as in a summary by seller, or a blank template
	addressesOnly     // as on a cover with the client's web site
	sellerList
	mediaPlan
)

func fitOf(rows []table.Row) fit {
	var found *header
	addresses := false
	for i, row := range rows {
		if i < maxRowsAboveHeader && (found == nil || !found.isForPlan()) {
			if h := asHeader(rows, i); h != nil && (found == nil || h.isForPlan()) {
				found = h
				addresses = false // any so far were in the titles
			}
		}
		addresses = addresses || slices.ContainsFunc(row.Cells, func(cell table.Cell) bool {
			return holdsAddress(cell.Text) || holdsAddress(cell.Link)
		})
	}
	switch {
	case found == nil && !addresses:
		return noList
	case found == nil:
		return addressesOnly
	case !addresses:
		return headerOnly
	case found.isForPlan():
		return mediaPlan
	}
	return sellerList
}
