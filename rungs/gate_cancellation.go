package rungs

import (
	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

var cancellationGate = Rule{
	ID: "cancellation_policy", Title: "Price of cancelling", Kind: Gate, Rungs: []Rung{4}, Since: adcp.Line30,
	MetWhen: "The product's cancellation_policy is valid, priced, and not the whole budget. full_commitment, a rate of 1, and a fixed fee " +
		"of at least the given budget all fail. Its absence is unknown on a non-guaranteed product, or when only list_products answered.",
	Why:      "It is the price of the undo. The fee is charged when notice is too short, and a mistake gives no notice.",
	Ask:      "Publish cancellation_policy on every product: the notice period, and a fee below the whole budget.",
	Citation: "AdCP core/cancellation-policy.json",
	product: func(f *facts, t *terms) Finding {
		const subject = "The price of cancelling (cancellation_policy)"
		place, p := t.place("cancellation_policy", t.first.Policy), t.policy
		switch {
		case t.badPolicy != nil:
			return finding(Unmet, ReasonInvalid, place, "%s is invalid, because %s", subject, t.badPolicy)
		case p != nil:
			return judgePolicy(f, t, place).from(t.policyFrom)
		case f.Protocol == observe.AAMP:
		case f.Catalogue.Tool == adcp.ListProducts:
			return finding(Unknown, ReasonDocument, place, "%s could not be seen, as only list_products answered and it never shows one", subject)
		case t.first.DeliveryType == "non_guaranteed":
			return finding(Unknown, ReasonDocument, place, "%s is not known, as AdCP expects it only on guaranteed products", subject)
		}
		return f.missingFromProduct(place, adcp.Line30, subject)
	},
}

func judgePolicy(f *facts, t *terms, place evidence.Place) Finding {
	const lowerFee = "Offer a cancellation fee that is below the whole budget."
	p := t.policy
	switch compared := p.Fee == FeeFixed && f.budget != nil; {
	case p.WholeBudget():
		return finding(Unmet, ReasonCommitment, place, "Cancelling at short notice costs the whole budget").asking(lowerFee)
	case compared && !f.budget.sharesCurrency(p, t.group.Currencies):
		return finding(Unknown, ReasonCurrency, place, "The fee of %s cannot be compared with a budget in %s", Money(exact(p.Amount), p.Currency), f.budget.Currency).
			asking("Price the cancellation fee in " + f.budget.Currency + ", the currency of the buy.")
	case compared && exact(p.Amount).GreaterThanOrEqual(f.budget.amount):
		return finding(Unmet, ReasonCommitment, place, "The cancellation fee of %s is at least the whole budget", Money(exact(p.Amount), p.Currency)).asking(lowerFee)
	}
	result := met(place, "Cancelling has a known price: %s", p)
	if exact(p.Rate).GreaterThan(decimal.New(5, -1)) {
		result = result.warning("steep_fee", "Cancelling at short notice costs more than half of what is left")
	}
	if p.NoticeUnit == wholeCampaign && p.Fee != FeeNone {
		result = result.warning("campaign_notice", "The notice period is the whole campaign, so the cancellation fee always applies")
	}
	return result
}
