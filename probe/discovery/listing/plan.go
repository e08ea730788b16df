package listing

import (
	"slices"

	"github.com/shopspring/decimal"
)

// A Plan is a seller list with every line kept.
type Plan struct {
	Lines []PlanLine // in the file's order; those with one [Listing.Key] are one seller

	Sheet          string   // the workbook's sheet that was read
	Skipped        []int    // the lines that are titles, headings, notes or totals
	IgnoredColumns []string // headings that mean nothing here

	Overstated *StatedTotal // the sheet's largest total, if that is more than all its lines
}

// A StatedTotal is a row that gives a total, beside the sum of the budgets that were read.
type StatedTotal struct {
	Line       int
	Total, Sum decimal.Decimal
}

// A PlanLine is one buy from one seller.
type PlanLine struct {
	Listing
	// Problem is why the line cannot be used, or nil. The listing then has only its Line,
	// and whichever of its Name, URL, budget and currency could be read.
	Problem *Problem
	// Typed is what the row of such a line held, secrets and all, if it was the row's own fault.
	Typed Cells
}

// Cells is a line as it was typed: each text by the heading that the manual gives its column.
type Cells map[string]string

// Sellers folds the lines into one listing for each seller.
func (p Plan) Sellers() Result {
	var sellers Collector
	sellers.Sellers = slices.Grow(sellers.Sellers, len(p.Lines))
	for _, line := range p.Lines {
		if line.Problem != nil {
			sellers.Problems = append(sellers.Problems, *line.Problem)
		} else {
			sellers.AddSeller(line.Listing)
		}
	}
	sellers.IgnoredColumns = p.IgnoredColumns
	return sellers.Result
}

// ShareAmongLines gives each line what only another line says of the same seller, such
// as its answers file. A line that contradicts an earlier one gets a Problem.
func (p Plan) ShareAmongLines() {
	sellers := map[string]*Listing{}
	sellerOf := make([]*Listing, len(p.Lines))
	for i, line := range p.Lines {
		if line.Problem != nil {
			continue
		}
		key := line.Key()
		if sellers[key] == nil {
			sellers[key] = &line.Listing
		}
		if problem := sellers[key].conflictWith(line.Listing); problem != nil {
			p.Lines[i] = Unusable(line.Listing, *problem)
			continue
		}
		sellers[key].fillBlanks(line.Listing)
		sellerOf[i] = sellers[key]
	}
	for i, seller := range sellerOf {
		if seller != nil {
			p.Lines[i].fillBlanks(*seller)
		}
	}
}

// Unusable returns the line for a listing that has a problem.
func Unusable(read Listing, problem Problem) PlanLine {
	problem.Line = read.Line
	kept := Listing{Line: read.Line, Name: read.Name, URL: read.URL}
	kept.Buy = Buy{Budget: read.Buy.Budget, Currency: read.Buy.Currency}
	return PlanLine{Listing: kept, Problem: &problem}
}
