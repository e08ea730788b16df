package live

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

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
	_, end := f.Flight()
	switch {
	case f.Budget == nil:
		return Leaving{CostGap: wording.Say("the seller shows no budget, or one that is less than its packages'")}
	case !f.hasFlight():
		return Leaving{Cost: f.Budget, CostGap: wording.Say("the seller does not show the buy's dates")}
	case f.pending && end.Unix() <= at.Unix():
		return Leaving{Cost: f.Budget, CostGap: wording.Say("its dates have passed, and it has not begun")}
	}
	pacing := f.pacing(at)
	worked := t.CostOf(pacing)
	ways := waysOutOf(worked)
	if f.hasStaggeredPackages() {
		ways = ways.orHigher(f.waysOutByPackage(t, at))
	}
	if !worked.Known() {
		most := decimal.Min(ways.remaining, *f.Budget)
		return Leaving{Cost: &most, CostGap: rungs.CostOf(t, pacing).WhyUnknown()}
	}
	cheapest := decimal.Min(*f.Budget, ways.remaining, ways.withNotice, ways.withoutNotice)
	return Leaving{Cost: &cheapest, CostKnown: true, CancelNow: &ways.withoutNotice}
}

// waysOut is what letting a buy run costs, and cancelling it with and without notice. What is not known is zero.
type waysOut struct{ remaining, withNotice, withoutNotice decimal.Decimal }

func waysOutOf(cost terms.Cost) waysOut {
	if !cost.Known() {
		return waysOut{remaining: cost.Remaining}
	}
	return waysOut{remaining: cost.Remaining, withNotice: *cost.WithNotice, withoutNotice: *cost.WithoutNotice}
}

func (w waysOut) orHigher(other waysOut) waysOut {
	return waysOut{
		remaining:     decimal.Max(w.remaining, other.remaining),
		withNotice:    decimal.Max(w.withNotice, other.withNotice),
		withoutNotice: decimal.Max(w.withoutNotice, other.withoutNotice),
	}
}

// hasStaggeredPackages reports whether a package has a flight of its own, so that the buy does not spend evenly.
func (f Figures) hasStaggeredPackages() bool {
	start, end := f.Flight()
	return slices.ContainsFunc(f.running(), func(pkg Package) bool {
		alone := f.alone(pkg)
		return !alone.Start.Equal(start) || !alone.End.Equal(end)
	})
}

// waysOutByPackage adds up the packages, each spent evenly over its own flight.
func (f Figures) waysOutByPackage(t terms.Terms, at time.Time) waysOut {
	var sum waysOut
	if t.Policy != nil && t.Policy.Fee.Type == terms.FeeFixed {
		// A fixed fee is paid once, and not for each package.
		policy := *t.Policy
		sum.withoutNotice = policy.Fee.Amount.Amount
		if policy.Notice.Unit() == terms.Campaign {
			sum.withNotice = sum.withoutNotice
		}
		policy.Fee = terms.Fee{Type: terms.FeeNone}
		t.Policy = &policy
	}
	for _, pkg := range f.running() {
		alone := f.alone(pkg)
		if pkg.Budget == nil || pkg.Currency != f.Currency || !alone.hasFlight() {
			continue
		}
		own := waysOutOf(t.CostOf(alone.pacing(at)))
		sum.remaining = sum.remaining.Add(own.remaining)
		sum.withNotice = sum.withNotice.Add(own.withNotice)
		sum.withoutNotice = sum.withoutNotice.Add(own.withoutNotice)
	}
	return sum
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
		leaving := b.alone(*pkg).leaving(b.dependable(parts[pkg.Product].Relied), b.At)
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
