package rungs

import (
	"slices"

	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/rungs/terms"
)

var cancellationGate = &Rule{
	ID:    "cancellation_policy",
	Title: "Price of cancelling",
	Kind:  Gate,
	Rungs: []Rung{4},
	Since: adcp.Line30,
	MetWhen: "The product's cancellation_policy is valid, priced, and not the whole budget. " +
		"full_commitment and a rate of 1 fail. With a budget, so do a fixed fee of at least that much, " +
		"and terms on which leaving saves nothing. A fixed fee in another currency is unknown, " +
		"as is a missing policy on a non_guaranteed product or when only list_products answered.",
	Why: "It is the price of undoing a buy. The fee is charged when notice is too short, and a " +
		"mistake gives no notice.",
	Citation: "AdCP core/cancellation-policy.json",
	Ask: sentence("publish cancellation_policy on every product: the notice period, and a fee " +
		"below the whole budget"),
	Example: `"cancellation_policy": {
  "notice_period": {"interval": 14, "unit": "days"},
  "cancellation_fee": {"type": "percent_remaining", "rate": 0.25}
}`,
	wireName: policyField,
	field:    &fieldInfo{row: 3, meaning: "the price of cancelling"},
	product:  judgeCancellation,
}

func judgeCancellation(c productCheck) Finding {
	subject := c.rule.subject()
	place := c.place(policyField)
	switch {
	case c.PolicySeen.State == terms.Invalid:
		return c.invalid(policyField, c.PolicySeen)
	case c.Policy != nil:
		return judgePolicy(c, place).restingOn(c.Policy.Source)
	}
	why := c.absenceOf(policyField)
	if !c.NeedsCancel() && why.outcome == Unmet && why.reason != ReasonNotInAAMP {
		why = notSeenAs(ReasonDocument, "AdCP expects it only on guaranteed products")
	}
	return c.withMisspelling(why.of(subject, place), policyField)
}

const askLowerFee = "offer a cancellation fee that is below the whole budget"

func judgePolicy(c productCheck, place evidence.Place) Finding {
	fee := c.Policy.Fee
	if fee.WholeBudget() {
		return unmet(ReasonCommitment, place, "cancelling at short notice costs the whole budget").asking(askLowerFee)
	}
	if finding, fails := judgeAgainstBuy(c, place); fails {
		finding.OnBudget = c.buy.Budget != nil
		return finding
	}
	finding := met(place, "cancelling has a known price: %s", c.Policy)
	if fee.Rate.Fraction().GreaterThan(decimal.New(5, -1)) {
		finding = finding.warning("steep_fee", "cancelling at short notice costs more than half of what is left")
	}
	if c.Policy.Notice.Unit() == terms.Campaign && !fee.Nothing() {
		finding = finding.warning("campaign_notice",
			"the notice period is the whole campaign, so the cancellation fee always applies")
	}
	return finding
}

// judgeAgainstBuy reports a policy that fails for the buy in hand, though it might do for another.
func judgeAgainstBuy(c productCheck, place evidence.Place) (Finding, bool) {
	fee := c.Policy.Fee
	if !c.FeeInCurrencyOf(c.buy, fee) {
		why := say("the cancellation fee of %s is not in the currency of the buy, and is not converted", fee.Amount)
		if c.buy.Budget != nil && slices.Contains(c.Currencies, fee.Amount.Currency) {
			why = say("%s; the product is sold in %s, so give the budget in that", why, fee.Amount.Currency)
		}
		return unknown(ReasonCurrency, place, "%s", why).
			asking("price the cancellation fee in the currency of the buy"), true
	}
	if c.buy.Budget == nil {
		return Finding{}, false
	}
	budget := c.buy.Budget.Amount
	if fee.Type == terms.FeeFixed && fee.Amount.Amount.GreaterThanOrEqual(budget) {
		const format = "the cancellation fee of %s is at least the whole budget"
		return unmet(ReasonCommitment, place, format, fee.Amount).asking(askLowerFee), true
	}
	cost := c.CostOf(c.buy)
	if cost.Known() && cost.Remaining.IsPositive() && cost.Total.GreaterThanOrEqual(budget.Round(2)) {
		return unmet(ReasonCommitment, place, "on this buy, leaving saves nothing: a mistake costs the whole budget").
			asking("shorten the notice or the time to stop, or lower the cancellation fee"), true
	}
	return Finding{}, false
}
