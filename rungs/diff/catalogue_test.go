package diff_test

import (
	"testing"

	"rungcheck/fixtures"
	"rungcheck/rungs"
)

// highAndLow is a catalogue of a, with this fee, and b, which is bare.
func highAndLow(rate float64) step { return products(priced("a", rate), bare("b")) }

func TestProductsThatComeAndGo(t *testing.T) {
	two := products(priced("a", 0.25), priced("b", 0.5))
	tighter := priced("b", 0.25)
	tighter["allowed_actions"] = append(tighter["allowed_actions"].([]object)[:2:2],
		object{"action": "decrease_budget", "modes": []string{"self_serve"}, "allowed_statuses": []string{"active"}})
	check(t, []example{
		{"one no harsher than another", two, products(priced("c", 0.4), priced("b", 0.5)),
			"churn:products churn:products"},
		{"a new one with the highest fee", two, products(priced("a", 0.25), priced("b", 0.5), priced("c", 0.9)),
			"churn:products worse:harsher_product"},
		{"a new one that allows the least", products(priced("a", 0.25)), products(priced("a", 0.25), tighter),
			"churn:products worse:harsher_product"},
		{"a new one on a lower rung", products(priced("a", 0.25)), highAndLow(0.25),
			"churn:products worse:ceiling worse:harsher_product worse:harsher_product"},
		{"the lowest went", highAndLow(0.25), products(priced("a", 0.25)), "better:ceiling churn:products"},
		{"one fell under a low ceiling", highAndLow(0.25), products(bare("a"), bare("b")),
			"worse:allowed_actions worse:cancellation_policy worse:cost worse:product_rung"},
	})
}

func TestProductsRenewedUnderAnotherID(t *testing.T) {
	const higherFee = "churn:product_ids worse:cancellation_fee worse:cost"
	madeUp := func(made ...object) step { return all(products(made...), sampled) }
	check(t, []example{
		{"the only one", products(priced("a", 0.25)), products(pricedWithNotice("x", 0.9, 60)),
			higherFee + " worse:notice_period"},
		{"on the same terms", products(priced("a", 0.25)), products(priced("x", 0.25)), "churn:product_ids"},
		{"with its name", products(called("Sport", priced("a", 0.25)), bare("b")),
			products(called("Sport", priced("x", 0.3)), bare("b")), higherFee},
		{"for another year", products(priced("ctv_2026", 0.25), bare("b")),
			products(priced("ctv_2027", 0.3), bare("b")),
			higherFee},
		{"a serial number is no year", products(priced("p1", 0.25), bare("p2")),
			products(priced("p3", 0.3), bare("p2")),
			"churn:products churn:products"},
		{"made up, on the same terms", madeUp(priced("a", 0.25), bare("b")),
			madeUp(bare("x"), priced("y", 0.25), priced("z", 0.25)), "churn:product_ids"},
		{"made up, with a higher fee", madeUp(priced("a", 0.25), bare("b")), madeUp(bare("x"), priced("y", 0.3)),
			higherFee},
		{"made up, with harsher terms beside the old", madeUp(priced("a", 0.25)),
			madeUp(priced("x", 0.25), priced("y", 0.3)), "churn:product_ids churn:products worse:harsher_product"},
		{"one id twice, in another order", products(priced("a", 0.25), bare("a")),
			products(bare("a"), priced("a", 0.25)), ""},
		{"one id twice, and one rose", products(priced("a", 0.1), priced("a", 0.3)),
			products(priced("a", 0.3), priced("a", 0.2)), "worse:cancellation_fee worse:cost"},
	})
}

func TestProductsThatTheBuyerNamed(t *testing.T) {
	signedForA := all(products(priced("a", 0.25), priced("b", 0.25)), named("a"))
	reissued := func(rate float64) step { return products(called("Package a", priced("x", rate)), priced("b", 0.25)) }
	writtenForA := signed("cancellation", "notice: 14 days, fee: percent_remaining, percent: 25%, products: [a]")
	check(t, []example{
		{"withdrawn", signedForA, products(priced("b", 0.25)),
			"measure:named_products measure:products worse:product_withdrawn"},
		{"withdrawn, and named only in writing", all(products(priced("a", 0.25), priced("b", 0.25)), writtenForA),
			products(priced("b", 0.25)), "worse:product_withdrawn"},
		{"not in a sample", signedForA, all(products(priced("b", 0.25)), sampled),
			"lost:products measure:named_products measure:products"},
		{"reissued on worse terms", signedForA, reissued(0.9),
			"churn:product_ids measure:named_products measure:products worse:cancellation_fee worse:cost"},
		{"reissued on the same terms", signedForA, reissued(0.25),
			"churn:product_ids measure:named_products measure:products"},
		{"named again, and did not come back", all(highAndLow(0.25), named("a", "b")),
			all(products(bare("b")), named("b", "a")), "lost:products"},
		{"a wider scope", all(highAndLow(0.25), named("a")), highAndLow(0.25),
			"measure:ceiling measure:named_products measure:products"},
		{"a wider scope and a higher fee", all(highAndLow(0.25), named("a")), highAndLow(0.3),
			"measure:ceiling measure:named_products measure:products worse:cancellation_fee worse:cost"},
		{"another one named", all(highAndLow(0.25), named("a")), all(highAndLow(0.25), named("b")),
			"measure:ceiling measure:named_products measure:products measure:products"},
	})
}

func TestPartialCatalogues(t *testing.T) {
	many := products(fixtures.ManyProducts(30)...)
	check(t, []example{
		{"a cut hides the low product", highAndLow(0.25), all(highAndLow(0.25), cutAfter(1)),
			"lost:ceiling lost:products lost:scope"},
		{"the low product comes into view", all(highAndLow(0.25), cutAfter(1)), highAndLow(0.25),
			"gained:ceiling gained:harsher_product gained:harsher_product gained:products gained:scope"},
		{"a partial catalogue shrinks", all(many, cutAfter(20)), all(many, cutAfter(1)), "lost:ceiling lost:products"},
		{"a fee rose behind a cut", products(priced("a", 0.25), priced("b", 0.25)),
			all(products(priced("a", 0.3), priced("b", 0.25)), cutAfter(1)),
			"lost:products lost:scope worse:cancellation_fee worse:cost"},
		{"the catalogue is now simulated", nil, simulated, "lost:scope"},
		{"simulated terms are no gain", without("cancellation_policy"), simulated,
			"lost:cancellation_policy lost:ceiling lost:cost lost:scope"},
		{"the real terms are harsher than the simulated", simulated, fee(share(0.9)),
			"gained:scope worse:cancellation_fee worse:cost"},
	})
}

func simulated(s *scene) { edited(func(card *rungs.Scorecard) { card.Sandbox = true })(s) }

func TestAProductThatBecomesGuaranteed(t *testing.T) {
	auction := priced("a", 0.25)
	auction["delivery_type"] = "non_guaranteed"
	check(t, []example{
		{"guaranteed now", products(auction), products(priced("a", 0.25)), "worse:delivery_type"},
		{"guaranteed no longer", products(priced("a", 0.25)), products(auction), "better:delivery_type"},
	})
}
