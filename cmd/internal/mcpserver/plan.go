package mcpserver

import (
	"slices"
	"time"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/recheck"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/discovery"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Plan is the lines of the operator's list, by the line on which each seller is first named.
type Plan map[int]sellersPlan

// sellersPlan is what the buyer means to buy from one seller. The zero value sets no limits.
type sellersPlan []planLine

type planLine struct {
	discovery.Buy
	signed *recheck.Signed // nil if the line names no exhibit
}

// OpenPlan sorts a list's lines by seller, and opens the exhibits that they name.
func OpenPlan(sellers, lines []roster.Row, defaults roster.Defaults) (Plan, error) {
	firstLine := map[string]int{}
	for _, seller := range sellers {
		firstLine[seller.Key()] = seller.Line
	}
	plan := Plan{}
	opened := map[string]*recheck.Signed{}
	for _, row := range lines {
		path := row.Path(row.Buy.Signed)
		if path != "" {
			if err := openExhibit(opened, row, defaults); err != nil {
				return nil, wording.Errorf("line %d: %s", row.Line, err)
			}
		}
		seller := firstLine[row.Key()]
		plan[seller] = append(plan[seller], planLine{Buy: row.Buy, signed: opened[path]})
	}
	return plan, nil
}

// openExhibit opens a row's exhibit, once, and checks that it is of the row's seller.
func openExhibit(opened map[string]*recheck.Signed, row roster.Row, defaults roster.Defaults) (err error) {
	path := row.Path(row.Buy.Signed)
	if opened[path] == nil {
		opened[path], err = files.ReadInput(defaults.Store.Inputs, path, recheck.Open)
		if err != nil {
			return err
		}
	}
	job, err := defaults.Job(row)
	if err != nil {
		return err
	}
	if err := opened[path].Bind(job.Seller(), &job.Options); err != nil {
		return wording.Errorf("cannot use %s: %s", path, err)
	}
	return nil
}

// buyer returns the limits that the lines set.
func (p sellersPlan) buyer() request.Buyer {
	var buyer request.Buyer
	for _, line := range p {
		limits := request.Line{Products: line.Products, Start: line.Start, End: line.End}
		if line.Budget.Valid {
			limits.Budget = &terms.Money{Amount: line.Budget.Decimal, Currency: terms.Currency(line.Currency)}
		}
		buyer.Lines = append(buyer.Lines, limits)
	}
	return buyer
}

// lineFor returns the line that a buy of a product, made now, belongs to.
func (p sellersPlan) lineFor(product string) (planLine, bool) {
	i := p.buyer().LineFor(product, time.Now())
	if i < 0 {
		return planLine{}, false
	}
	return p[i], true
}

// bind gives a job the written terms of the seller's exhibits, unless it has answers of its own.
func (p sellersPlan) bind(job *vet.Job) error {
	for _, line := range p {
		if line.signed == nil {
			continue
		}
		if err := line.signed.Bind(job.Seller(), &job.Options); err != nil {
			return wording.Errorf("the exhibit in the operator's plan cannot be used: %s", err)
		}
	}
	return nil
}

// promises returns what the seller's exhibits hold it to, or nil if there are none. A product
// is held to the exhibit of every line that may buy it.
func (p sellersPlan) promises() live.Signed {
	if !slices.ContainsFunc(p, func(line planLine) bool { return line.signed != nil }) {
		return nil
	}
	return func(product string) (published, written terms.Promises) {
		for _, line := range p {
			if line.signed != nil && (len(line.Products) == 0 || slices.Contains(line.Products, product)) {
				morePublished, moreWritten := line.signed.Promises(product)
				published = together(published, morePublished)
				written = together(written, moreWritten)
			}
		}
		return published, written
	}
}

// together joins two sets of promises. Of two policies it keeps the milder, since to be
// harsher than that one is a breach.
func together(a, b terms.Promises) terms.Promises {
	a.Actions = slices.Concat(a.Actions, b.Actions)
	a.Tolerances = slices.Concat(a.Tolerances, b.Tolerances)
	differences := terms.ComparePolicies(terms.Terms{Policy: a.Policy}, terms.Terms{Policy: b.Policy})
	if a.Policy == nil || b.Policy != nil && terms.Overall(differences) == terms.Milder {
		a.Policy = b.Policy
	}
	return a
}
