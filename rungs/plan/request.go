package plan

import (
	"slices"

	"github.com/shopspring/decimal"

	"rungcheck/rungs/terms"
)

// Request is something to ask of one seller, and what it would save.
type Request struct {
	Seller *Seller
	Lines  []*Line // those whose cost it would lower
	Concession
	Saves decimal.Decimal
}

// LargestInDoubt returns the largest line that counts in full, if it is more than the best
// request would save. What seeing its terms would save cannot be worked out.
func (t Total) LargestInDoubt() *Line {
	i := slices.IndexFunc(t.Lines, func(line *Line) bool { return line.Doubt() != "" })
	if i < 0 || t.Request != nil && t.Request.Saves.GreaterThanOrEqual(t.Lines[i].Budget.Decimal) {
		return nil
	}
	return t.Lines[i]
}

// Concession is a way out of a buy that a seller might grant.
type Concession struct {
	Cancel bool          // the agent may cancel a live buy at once
	Policy *terms.Policy // cancelling costs no more than this
}

// concessions lists what may be asked, the smaller first. The policy is the example that
// the note to a seller gives.
func concessions() []Concession {
	policy := &terms.Policy{
		Notice: terms.NewPeriod(14, terms.Days),
		Fee:    terms.Fee{Type: terms.FeePercent, Rate: terms.Percent(decimal.NewFromInt(25))},
	}
	return []Concession{{Cancel: true}, {Policy: policy}, {Cancel: true, Policy: policy}}
}

// bestRequest prices the lines again under each concession of each seller, and returns
// the one that saves most, or nil. The lines must share a currency.
func bestRequest(lines []*Line) *Request {
	var sellers []*Seller
	linesOf := map[*Seller][]*Line{}
	for _, line := range lines {
		if !line.isPriced() {
			continue
		}
		if linesOf[line.Seller] == nil {
			sellers = append(sellers, line.Seller)
		}
		linesOf[line.Seller] = append(linesOf[line.Seller], line)
	}
	var best Request
	for _, seller := range sellers {
		for _, concession := range concessions() {
			request := concession.askedOf(seller, linesOf[seller])
			if request.Saves.GreaterThan(best.Saves) {
				best = request
			}
		}
	}
	if best.Lines == nil {
		return nil
	}
	return &best
}

func (c Concession) askedOf(seller *Seller, lines []*Line) Request {
	request := Request{Seller: seller, Concession: c}
	for _, line := range lines {
		saved := line.Risk().Amount.Sub(c.costOn(line))
		if saved.IsPositive() {
			request.Lines = append(request.Lines, line)
			request.Saves = request.Saves.Add(saved)
		}
	}
	return request
}

// costOn returns the highest cost among a line's products once the concession is granted.
// A product whose own policy is cheaper keeps it.
func (c Concession) costOn(line *Line) decimal.Decimal {
	buy := line.Card.Buy()
	highest := decimal.Zero
	for _, group := range line.Card.Groups {
		granted := group.ReliedTerms()
		if c.Cancel {
			granted = withInstantCancel(granted)
		}
		cost := granted.CostOf(buy).Total
		if c.Policy != nil {
			granted.Policy = c.Policy
			cost = decimal.Min(cost, granted.CostOf(buy).Total)
		}
		highest = decimal.Max(highest, cost)
	}
	return highest
}

func withInstantCancel(t terms.Terms) terms.Terms {
	t.Actions = slices.DeleteFunc(slices.Clone(t.Actions), func(a terms.Action) bool { return a.Name == terms.Cancel })
	t.Actions = append(t.Actions, terms.Action{Name: terms.Cancel, Modes: terms.Modes{terms.SelfServe}})
	t.ActionsSeen = terms.Presence{State: terms.Stated}
	return t
}
