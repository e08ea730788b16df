package planner

import (
	"slices"

	"rungcheck/rungs/answers"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
)

// addBuys gives a line its live buys, if the evidence has a read of them. A buy of products
// that no line has goes on the seller's first, so that none is out of sight.
func (s *scoring) addBuys(line *plan.Line, seller *Seller, b *basis, signed contract, written *answers.File) error {
	if !b.record.BuysAsked {
		return nil
	}
	review, known := b.reviews[signed.Signed]
	if !known {
		var promises live.Signed
		if signed.Signed != nil {
			promises = signed.Promises
		}
		var err error
		review, err = live.ReviewOfDraft(b.record, written, promises)
		if err != nil {
			return err
		}
		b.reviews[signed.Signed] = review
	}
	isFirst := line == s.scored[seller.lines[0]]
	line.Live = review.Only(func(buy *live.Buy) bool {
		planned := func(position int) bool { return buy.HoldsAny(s.scored[position].Products) }
		return buy.HoldsAny(line.Products) || isFirst && !slices.ContainsFunc(seller.lines, planned)
	})
	for _, buy := range line.Live.Buys {
		line.Card.AddBreaches(buy.Breaches)
	}
	return nil
}
