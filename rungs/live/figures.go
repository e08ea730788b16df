package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/observe"
	"rungcheck/rungs/terms"
)

// Figures are a buy's numbers and dates. Each is nil or zero if the seller gave none that can be read.
type Figures struct {
	Revision *decimal.Decimal `json:"revision,omitzero"`
	Budget   *decimal.Decimal `json:"budget"`
	Currency terms.Currency   `json:"currency"`
	Start    time.Time        `json:"start,omitzero"`
	End      time.Time        `json:"end,omitzero"`
	Packages []Package        `json:"-"`

	pending bool // nothing has been delivered, whatever the dates say
}

// Package is one product's share of a buy.
type Package struct {
	ID, Product string
	Budget      *decimal.Decimal
	Currency    terms.Currency // its own, or else the buy's
	Start, End  time.Time      // its own alone
	Canceled    bool
}

func readFigures(observed observe.Buy) Figures {
	f := Figures{
		Revision: readNumber(observed.Revision),
		Budget:   readNumber(observed.Budget),
		Currency: terms.Currency(observed.Currency),
		Start:    readMoment(observed.Start),
		End:      readMoment(observed.End),
		pending:  strings.HasPrefix(observed.Status, "pending"),
	}
	for _, part := range observed.Packages {
		f.Packages = append(f.Packages, Package{
			ID:       part.ID,
			Product:  part.Product,
			Budget:   readNumber(part.Budget),
			Currency: cmp.Or(terms.Currency(part.Currency), f.Currency),
			Start:    readMoment(part.Start),
			End:      readMoment(part.End),
			Canceled: part.Canceled,
		})
	}
	// A total below its packages' would make the buy look cheaper to leave, and further from its limits.
	roundingError := decimal.NewFromInt(1)
	if f.Budget != nil && !observed.SharedBudget && f.packagesTotal().Sub(*f.Budget).GreaterThan(roundingError) {
		f.Budget = nil
	}
	return f
}

// running returns the packages that are not cancelled.
func (f Figures) running() []Package {
	return slices.DeleteFunc(slices.Clone(f.Packages), func(p Package) bool { return p.Canceled })
}

// packagesTotal adds up the running packages' budgets that are in the buy's currency.
func (f Figures) packagesTotal() decimal.Decimal {
	total := decimal.Zero
	for _, pkg := range f.running() {
		if pkg.Budget != nil && pkg.Currency == f.Currency {
			total = total.Add(*pkg.Budget)
		}
	}
	return total
}

// alone returns the figures of a buy that had only this package.
func (f Figures) alone(pkg Package) Figures {
	start := cmp.Or(pkg.Start, f.Start)
	end := cmp.Or(pkg.End, f.End)
	return Figures{Budget: pkg.Budget, Currency: pkg.Currency, Start: start, End: end, pending: f.pending}
}

func readNumber(text string) *decimal.Decimal {
	number, ok := terms.ParseNumber(text)
	if !ok || number.IsNegative() {
		return nil
	}
	return &number
}

func readMoment(text string) time.Time {
	moment, _ := terms.ParseMoment(text)
	return moment.UTC()
}

// Total returns the buy's budget, or nil.
func (f Figures) Total() *terms.Money {
	if f.Budget == nil {
		return nil
	}
	return &terms.Money{Amount: *f.Budget, Currency: f.Currency}
}

// Flight returns the buy's own dates, or else the span of its packages'.
func (f Figures) Flight() (start, end time.Time) {
	for _, part := range f.Packages {
		if part.Canceled {
			continue
		}
		if start.IsZero() || !part.Start.IsZero() && part.Start.Before(start) {
			start = part.Start
		}
		if part.End.After(end) {
			end = part.End
		}
	}
	return cmp.Or(f.Start, start), cmp.Or(f.End, end)
}

func (f Figures) hasFlight() bool {
	start, end := f.Flight()
	return !start.IsZero() && end.Unix() > start.Unix()
}

// productIDs lists the products that are still in the buy, each once.
func (f Figures) productIDs() []string {
	ids := []string{}
	seen := map[string]bool{}
	for _, part := range f.Packages {
		if !part.Canceled && !seen[part.Product] {
			seen[part.Product] = true
			ids = append(ids, part.Product)
		}
	}
	return ids
}

// pacing describes leaving the buy at a moment. Nothing is spent unnoticed, since the buyer is looking.
func (f Figures) pacing(at time.Time) terms.Buy {
	buy := terms.DefaultBuy(at)
	buy.Budget = f.Total()
	buy.Unnoticed = terms.NoTime
	if f.hasFlight() {
		start, end := f.Flight()
		if f.pending && at.After(start) && end.Unix() > at.Unix() {
			start = at // the whole budget is still to be spent
		}
		buy.Flight = terms.NewPeriod(end.Unix()-start.Unix(), terms.Seconds)
		buy.Elapsed = terms.NewPeriod(max(at.Unix()-start.Unix(), 0), terms.Seconds)
	}
	return buy
}
