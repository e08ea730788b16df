package list

import (
	"errors"
	"slices"
	"strings"

	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/wording"
)

// A planner turns records into lines. What a record means may depend on those above it.
type planner struct {
	plan   listing.Plan
	order  dateOrder
	totals totals
	above  *record // the last line's record, unless a heading or a total came after it
}

func planOf(records []record) listing.Plan {
	p := planner{order: dateOrderOf(records)}
	p.plan.Lines = make([]listing.PlanLine, 0, len(records))
	for _, r := range records {
		p.add(r)
	}
	p.plan.Overstated = p.totals.overstated()
	return p.plan
}

func (p *planner) add(r record) {
	line := r.line(p.order)
	if r.header.isForPlan() && (r.isHeadingOrNote() || p.totals.isTotal(r, line.Buy)) {
		p.plan.Skipped = append(p.plan.Skipped, r.row.Line)
		p.totals.addStated(r.row.Line, line.Buy)
		p.above = nil
		return
	}
	switch {
	case r.header.isForPlan() && r.hasOnlyAmount():
		line = listing.Unusable(line.Listing, listing.Problem{
			Cause: wording.Say("the row has an amount and nothing else, so it could be a buy or a total"),
			Next:  wording.Say("give it a seller, or write Total in it"),
		})
	case p.continuesSeller(r):
		r = r.withSellerOf(*p.above)
		line = r.line(p.order)
		p.dropSellerHeading()
	case r.header.isForPlan() && !r.hasAddress() && p.totals.labelOf(r) != noLabel:
		line = listing.Unusable(line.Listing, listing.Problem{
			Cause: wording.Say("the row has no URL, and is not plainly a total of the lines above"),
			Next:  wording.Say("give it the seller's URL, or write Subtotal in it"),
		})
	}
	if r.hidesSecret() {
		r.flaw = errHidden // so that the cell is not kept, and read again as if it had been seen
		line = r.line(p.order)
	}
	p.above = &r
	if line.Problem != nil && r.flaw == nil { // the cells of a flawed row may be under the wrong headings
		line.Typed = r.cells()
	}
	if r.cell(budgetColumn).Merged && len(p.plan.Lines) > 0 {
		p.shareBudget(line)
		return
	}
	p.totals.add(line)
	p.plan.Lines = append(p.plan.Lines, line)
}

// continuesSeller is true of a buy whose seller is left blank because it is the one above.
func (p *planner) continuesSeller(r record) bool {
	if p.above == nil || p.above.header != r.header || r.flaw != nil || !r.hasBuy() {
		return false
	}
	written := r.row.At(r.header.places[urlColumn][0]) // "n/a" is not a blank
	name := r.text(nameColumn)
	sameName := name == "" || strings.EqualFold(name, p.above.text(nameColumn))
	return sameName && (written.Merged || written == table.Cell{})
}

// dropSellerHeading removes the last line if it only named the seller of the lines below it.
func (p *planner) dropSellerHeading() {
	last := p.plan.Lines[len(p.plan.Lines)-1]
	if last.Problem == nil && last.Buy.IsZero() {
		p.plan.Skipped = append(p.plan.Skipped, last.Line)
		p.plan.Lines = p.plan.Lines[:len(p.plan.Lines)-1]
	}
}

// shareBudget takes a line whose budget cell is merged with the one above, and so must
// count only once. If nothing else differs, its products join the line above.
func (p *planner) shareBudget(line listing.PlanLine) {
	first := &p.plan.Lines[len(p.plan.Lines)-1]
	if line.Problem == nil && first.Problem == nil && line.Key() == first.Key() && line.Buy.RunsWith(first.Buy) {
		if len(first.Buy.Products) == 0 || len(line.Buy.Products) == 0 { // it may be of any product
			first.Buy.Products = nil
		} else {
			first.Buy.Products = append(first.Buy.Products, line.Buy.Products...)
		}
		return
	}
	if line.Problem == nil {
		line = listing.Unusable(line.Listing, listing.Problem{Cause: wording.Of(errSharedBudget)})
	}
	line.Buy.Budget.Valid = false
	p.plan.Lines = append(p.plan.Lines, line)
}

var errSharedBudget = errors.New(
	"the budget is merged with that of a different buy above; unmerge it, and give each line its own")

// withSellerOf fills the blank cells that describe the seller from another record.
func (r record) withSellerOf(above record) record {
	cells := make([]table.Cell, len(r.header.headings))
	copy(cells, r.row.Cells)
	for kind, places := range r.header.places {
		for _, place := range places {
			if !kind.describesBuy() && cells[place].Text == "" {
				cells[place] = above.row.At(place)
			}
		}
	}
	r.row.Cells = cells
	return r
}

// hasBuy reports whether any cell describes a buy.
func (r record) hasBuy() bool {
	for kind := range r.header.places {
		cell := r.cell(kind)
		if kind.describesBuy() && (cell.Text != "" || cell.Uncalculated) {
			return true
		}
	}
	return false
}

// isHeadingOrNote is true of one text on its own, such as "Video" or "Prices exclude tax".
func (r record) isHeadingOrNote() bool {
	filled := slices.DeleteFunc(slices.Clone(r.row.Cells), func(cell table.Cell) bool { return !cell.HasWords() })
	return len(filled) == 1 && !r.hasBuy() && !r.hasAddress()
}

// hasAddress is also true of an address with a mistake in it.
func (r record) hasAddress() bool {
	written := r.cell(urlColumn)
	isOneWord := !strings.Contains(written.Text, " ")
	return written.Link != "" || holdsAddress(written.Text) || isOneWord && strings.ContainsAny(written.Text, "./")
}

// hasOnlyAmount is true of a row that has a budget, and no text but its currency.
func (r record) hasOnlyAmount() bool {
	for place, cell := range r.row.Cells {
		kind := r.header.columnAt(place)
		isFigure := kind == ignored && strings.Trim(cell.Text, "0123456789.,% $€£") == ""
		if cell.HasWords() && kind != budgetColumn && kind != currencyColumn && !isFigure {
			return false
		}
	}
	return r.text(budgetColumn) != ""
}
