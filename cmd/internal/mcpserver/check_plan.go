package mcpserver

import (
	"rungcheck/cmd/internal/vet"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// objection says, as a clause, what in the buyer's plan or signed exhibit stands against
// writing to a product. It is zero if nothing does.
func objection(outcome vet.Outcome, plan sellersPlan, product string) (wording.Message, error) {
	seller, err := live.NewSeller(outcome.Record, outcome.Options, plan.promises())
	if err != nil {
		return wording.Message{}, err
	}
	buy := outcome.Card.Buy()
	line, planned := plan.lineFor(product)
	var budget *terms.Money
	if line.Budget.Valid {
		budget = &terms.Money{Amount: line.Budget.Decimal, Currency: terms.Currency(line.Currency)}
	}
	listed := seller.Product(product)
	breaches := seller.Offer(listed, buy).Breaches
	review := seller.Plan().HumanReview
	switch {
	case listed.Listed && len(breaches) > 0:
		return live.BrokenPromise(breaches[0]), nil
	case review != nil && *review, seller.Plan().Vague:
		return seller.Hold(), nil
	case len(plan) > 0 && !planned:
		return wording.Say("your plan does not have this product with this seller"), nil
	case exceeds(buy.Budget, budget):
		return wording.Say("%s is not within the %s that your plan gives this product", buy.Budget, budget), nil
	case exceeds(buy.Budget, seller.Plan().Total):
		return wording.Say("%s is not within your plan's total of %s", buy.Budget, seller.Plan().Total), nil
	}
	return wording.Message{}, nil
}

// exceeds is also true of amounts in two currencies, which cannot be compared.
func exceeds(amount, limit *terms.Money) bool {
	if amount == nil || limit == nil {
		return false
	}
	comparison, ordered := amount.Compare(*limit)
	return !ordered || comparison > 0
}
