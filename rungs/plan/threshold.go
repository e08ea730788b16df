package plan

import (
	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// Asked is what the buyer wants its agent to move without a person.
type Asked struct {
	// Amounts has at most one for each currency. One with no currency is for any other.
	Amounts   []terms.Money
	Unlimited bool // only rung 5 allows it
}

// Threshold is the most that the agent may move in one change without a person.
type Threshold struct {
	Amount decimal.Decimal
	Basis  Basis
	Limit  *SellerLimit // the smallest among the plan's sellers, if any has one
	// Refused is the amount that was asked for, if it is the plan's whole total or more.
	Refused *decimal.Decimal
}

// Basis is where a threshold comes from.
type Basis string

// The bases.
const (
	ByRung    Basis = "rung" // below rung 3, it is 0
	ByAsking  Basis = "asked"
	BySeller  Basis = "seller_limit"
	ByDefault Basis = "none" // nothing gives a figure below the total, so it is 0
	Unlimited Basis = "unlimited"
)

// SellerLimit is how much one change may move on a line, by the seller's own terms.
type SellerLimit struct {
	Line   *Line
	Action terms.Action
	Limit  terms.Limit
	Amount decimal.Decimal
}

// thresholdFor never gives the plan's total, which would stop nothing and shift when the total is cut.
func (a Asked) thresholdFor(g *Governed) Threshold {
	if g.NeedsPerson() {
		return Threshold{Basis: ByRung}
	}
	if a.Unlimited && g.Rung == rungs.Top {
		return Threshold{Basis: Unlimited}
	}
	threshold := Threshold{Basis: ByDefault, Limit: smallestLimit(g.Lines)}
	amount := a.amountIn(g.Total.Currency)
	if amount != nil && amount.LessThan(g.Total.Amount) {
		threshold.Basis = ByAsking
		threshold.Amount = *amount
		return threshold
	}
	threshold.Refused = amount
	if threshold.Limit != nil && threshold.Limit.Amount.LessThan(g.Total.Amount) {
		threshold.Basis = BySeller
		threshold.Amount = threshold.Limit.Amount
	}
	return threshold
}

func (a Asked) amountIn(currency terms.Currency) *decimal.Decimal {
	var vague *decimal.Decimal
	for _, money := range a.Amounts {
		if money.Currency == currency {
			return &money.Amount
		}
		if money.Currency.CanBe(currency) {
			vague = &money.Amount
		}
	}
	return vague
}

// smallestLimit looks at each change of budget that the agent may make alone, on every product.
func smallestLimit(lines []*Line) *SellerLimit {
	var smallest *SellerLimit
	for _, line := range lines {
		for _, group := range line.Card.Groups {
			for _, action := range group.ReliedTerms().Where(movesMoneyAlone) {
				for _, limit := range action.Limits {
					amount, ok := roomUnder(limit, action, line)
					if ok && (smallest == nil || amount.LessThan(smallest.Amount)) {
						smallest = &SellerLimit{Line: line, Action: action, Limit: limit, Amount: amount}
					}
				}
			}
		}
	}
	return smallest
}

func movesMoneyAlone(action terms.Action) bool {
	return action.NeedsNoApproval() && action.Kind() == adcp.BudgetAction
}

// roomUnder returns how far a limit lets one change move a line's budget. It reports
// false for a limit in another currency, or on the direction that the action does not take.
func roomUnder(limit terms.Limit, action terms.Action, line *Line) (decimal.Decimal, bool) {
	budget := line.Budget.Decimal
	spec, _ := adcp.FindAction(action.Name)
	var room decimal.Decimal
	switch {
	case limit.Bound == terms.MaxDeltaPercent:
		room = budget.Mul(limit.Rate.Fraction())
	case !limit.Money.Currency.CanBe(line.Currency):
		return room, false
	case limit.Bound == terms.MaxDeltaAmount:
		room = limit.Money.Amount
	case limit.Bound == terms.MaxResultAmount && spec.Direction != adcp.Down:
		room = limit.Money.Amount.Sub(budget)
	case limit.Bound == terms.MinResultAmount && spec.Direction != adcp.Up:
		room = budget.Sub(limit.Money.Amount)
	default:
		return room, false
	}
	return decimal.Max(room, decimal.Zero).Truncate(2), true
}
