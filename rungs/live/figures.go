package live

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Figures are a buy's numbers and dates. Each is nil or zero if the seller gave none that can be read.
type Figures struct {
	Revision *decimal.Decimal `json:"revision,omitzero"`
	Budget   *decimal.Decimal `json:"budget"`
	Currency terms.Currency   `json:"currency"`
	Start    time.Time        `json:"start,omitzero"`
	End      time.Time        `json:"end,omitzero"`
	Packages []Package        `json:"-"`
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
	return f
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
		buy.Flight = terms.NewPeriod(end.Unix()-start.Unix(), terms.Seconds)
		buy.Elapsed = terms.NewPeriod(max(at.Unix()-start.Unix(), 0), terms.Seconds)
	}
	return buy
}

// Leaving is what it costs to leave a buy today by the cheapest way, beyond what is already spent.
type Leaving struct {
	Cost *decimal.Decimal `json:"cost"` // in the buy's currency; nil if its budget is not known
	// CostKnown is false where Cost is only the most that it can be, for the reason in CostGap.
	CostKnown bool            `json:"cost_known"`
	CostGap   wording.Message `json:"cost_gap,omitzero"` // a clause that follows "because"
	// CancelNow is the cost of cancelling with no notice. It is nil if that is not known.
	CancelNow *decimal.Decimal `json:"cancel_now,omitzero"`
}

func (f Figures) leaving(t terms.Terms, at time.Time) Leaving {
	switch {
	case f.Budget == nil:
		return Leaving{CostGap: wording.Say("the seller does not show the buy's budget")}
	case !f.hasFlight():
		return Leaving{Cost: f.Budget, CostGap: wording.Say("the seller does not show the buy's dates")}
	}
	pacing := f.pacing(at)
	worked := t.CostOf(pacing)
	leaving := Leaving{Cost: &worked.Total, CostKnown: worked.Known(), CostGap: rungs.CostOf(t, pacing).WhyUnknown()}
	if worked.Known() {
		leaving.CancelNow = worked.WithoutNotice
	}
	return leaving
}

// LeavingPackages is what it costs to cancel some of the buy's packages, each under its own product's terms.
func (b *Buy) LeavingPackages(packages []*Package) Leaving {
	parts := map[string]Part{}
	for _, part := range b.Parts {
		parts[part.ID] = part
	}
	var cost, now decimal.Decimal
	sum := Leaving{Cost: &cost, CostKnown: true, CancelNow: &now}
	for _, pkg := range packages {
		alone := Figures{
			Budget: pkg.Budget, Currency: pkg.Currency, Start: cmp.Or(pkg.Start, b.Start), End: cmp.Or(pkg.End, b.End),
		}
		leaving := alone.leaving(parts[pkg.Product].Relied, b.At)
		if leaving.Cost == nil {
			return leaving
		}
		cost = cost.Add(*leaving.Cost)
		if leaving.CostKnown {
			now = now.Add(*leaving.CancelNow)
		} else {
			sum = Leaving{Cost: &cost, CostGap: leaving.CostGap}
		}
	}
	return sum
}

// InWords gives the cost: "15,000 USD", "up to 60,000 USD" or "not known".
func (l Leaving) InWords(currency terms.Currency) string {
	if l.Cost == nil {
		return "not known"
	}
	amount := terms.Money{Amount: *l.Cost, Currency: currency}.String()
	if !l.CostKnown {
		return "up to " + amount
	}
	return amount
}
