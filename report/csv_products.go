package report

import (
	"io"
	"strconv"
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// writeProductsCSV writes one row a product, or one row for a seller that has none.
func writeProductsCSV(w io.Writer, card *rungs.Scorecard) error {
	groups := make([]record, len(card.Groups))
	for i, group := range card.Groups {
		groups[i] = termsRecord(group)
	}
	breaches := map[string]int{} // by product
	for _, breach := range card.Breaches {
		for _, id := range breach.Products {
			breaches[id]++
		}
	}
	provenance := provenanceRecord(card)
	rowOf := func(product rungs.Product, groupTerms record, cost *rungs.Cost) (r record) {
		r.add("target", card.Target)
		r.add("seller", card.Name)
		r.add("status", string(card.Status))
		r.addRung("seller_ceiling", card.Ceiling)
		r.add("product_id", product.ID)
		r.add("product_name", product.Name)
		r.addRung("ceiling", product.Ceiling)
		r.addRung("possible", product.Possible)
		r.addRung("documented", product.Documented)
		r.addAll(groupTerms)
		r.addAll(provenance)
		r.addAll(costRecord(cost, breaches[product.ID]))
		return r
	}

	out := newSheet(w)
	noTerms := termsRecord(&rungs.Group{})
	clear(noTerms.values)
	noProduct := rowOf(rungs.Product{}, noTerms, nil)
	_ = out.row(noProduct.names) // flush reports any failure
	if len(card.Products) == 0 {
		_ = out.row(noProduct.values)
	}
	for _, product := range card.Products {
		_ = out.row(rowOf(product, groups[product.Group], &card.Groups[product.Group].Cost).values)
	}
	return out.flush()
}

func termsRecord(group *rungs.Group) (r record) {
	gates := map[rungs.Outcome][]string{}
	for _, finding := range group.Checks {
		gates[finding.Outcome] = append(gates[finding.Outcome], finding.ID)
	}
	r.add("delivery_type", group.DeliveryType)
	r.add("gates_unmet", strings.Join(gates[rungs.Unmet], " "))
	r.add("gates_unknown", strings.Join(gates[rungs.Unknown], " "))
	r.add("changes", describeChanges(&group.Standing))
	r.add("cancelling", describeCancelling(&group.Standing))
	r.addAll(policyRecord(group.Policy))
	r.addAll(undoRecord(group.Undo))
	return r
}

func policyRecord(policy *terms.Policy) (r record) {
	var interval, unit, rate, amount string
	var fee terms.Fee
	if policy != nil {
		interval = strconv.FormatInt(policy.Notice.Count(), 10)
		unit = string(policy.Notice.Unit())
		fee = policy.Fee
	}
	if fee.Type == terms.FeePercent {
		rate = fee.Rate.Fraction().String()
	}
	if fee.Type == terms.FeeFixed {
		amount = fee.Amount.Amount.String()
	}
	r.add("notice_interval", interval)
	r.add("notice_unit", unit)
	r.add("fee_type", string(fee.Type))
	r.add("fee_rate", rate)
	r.add("fee_amount", amount)
	r.add("fee_currency", string(fee.Amount.Currency))
	return r
}

func undoRecord(undo *rungs.Undo) (r record) {
	if undo == nil {
		undo = &rungs.Undo{WithNotice: new(""), WithoutNotice: new("")}
	}
	wayOut := func(amount *string) string {
		if amount == nil {
			return "unknown"
		}
		return *amount
	}
	r.add("undo_basis", undo.Basis)
	r.add("undo_currency", undo.Currency)
	r.add("spent_unnoticed", undo.SpentUnnoticed)
	r.add("leave_with_notice", wayOut(undo.WithNotice))
	r.add("leave_without_notice", wayOut(undo.WithoutNotice))
	return r
}
