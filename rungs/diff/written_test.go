package diff_test

import (
	"testing"

	"rungcheck/fixtures"
	"rungcheck/rungs/diff"
)

var (
	signedAt15     = all(unstatedTolerance, signedTolerance("15%"))
	signedAt25     = all(without("cancellation_policy"), signedFee("25%"))
	signedToCancel = signed("actions", "action: cancel, modes: self_serve")
)

func TestTheOldWrittenTermsApplyToTheNewSide(t *testing.T) {
	withNewProduct := products(bare("ctv_prime"), priced("b", 0.9))
	confirmed := all(hiddenSchemas, signed("tool_fields", "field: revision, supported: yes"))
	check(t, []example{
		{"nothing changed", signedAt15, unstatedTolerance, ""},
		{"published as promised", signedAt15, tolerance(15), "gained:ceiling gained:tolerance"},
		{"published more tightly", signedAt15, tolerance(2), "gained:ceiling gained:tolerance worse:breach"},
		{"with the same answers again", signedAt15, all(tolerance(2), signedTolerance("15%")),
			"gained:ceiling gained:tolerance worse:breach"},
		{"a higher fee published", signedAt25, fee(share(0.9)),
			"gained:cancellation_policy gained:ceiling worse:breach worse:cost"},
		{"a fee published that has no order", signedAt25, fee(fixed(5000)),
			"gained:cancellation_policy gained:ceiling worse:breach? worse:cost"},
		{"a garbled policy published", signedAt25, notice(2, "weeks"), "worse:breach worse:cost worse:documented"},
		{"a new product breaks a general term", all(products(bare("ctv_prime")), signedFee("25%")), withNewProduct,
			"churn:products worse:breach"},
		{"the catalogue only came into view", all(locked, signedFee("10%")), nil, "gained:ceiling worse:breach"},
		{"a confirmed field is missing", confirmed, without("revision"), withHiddenGates(t, "gained",
			"gained:ceiling gained:governance_surface gained:idempotency gained:paused gained:required_fields "+
				"gained:revision gained:surface worse:breach worse:documented")},
	})
}

func TestABreachIsWorseOnlyWhenItIsNewOrDeeper(t *testing.T) {
	inBreach := all(tolerance(5), signedTolerance("15%"))
	check(t, []example{
		{"the buyer has only now given the answers", tolerance(5), inBreach, "measure:answers worse:breach"},
		{"it stands", inBreach, tolerance(5), ""},
		{"it deepened", inBreach, tolerance(2), "worse:breach worse:tolerance"},
		{"it eased", inBreach, tolerance(10), "better:tolerance"},
	})
	if changes := diff.Scorecards(score(t, inBreach), score(t, tolerance(5))); !changes.StillInBreach {
		t.Error("a breach that stands goes unmentioned")
	}
}

func TestChangesInTheWrittenTermsThemselves(t *testing.T) {
	noPolicy := without("cancellation_policy")
	expiring := all(noPolicy, signedFee("25%, expires: 2098-01-01"))
	check(t, []example{
		{"a tolerance cut", signedAt15, all(unstatedTolerance, signedTolerance("1%")), "worse:written_term"},
		{"a fee cut", signedAt25, all(noPolicy, signedFee("1%")), "better:cost better:written_term"},
		{"a fee raised", signedAt25, all(noPolicy, signedFee("50%")), "worse:cost worse:written_term"},
		{"edited to hide a breach", signedAt15, all(tolerance(2), signedTolerance("2%")),
			"gained:ceiling gained:tolerance worse:written_term"},
		{"a term added", signedAt15, all(signedAt15, signedFee("25%")), "measure:written_term"},
		{"a term that the buyer relied on went", all(signedAt25, signedToCancel), all(noPolicy, signedToCancel),
			"worse:cost worse:documented worse:written_term"},
		{"a term that is also published went", all(signedFee("25%"), signedToCancel), signedToCancel,
			"measure:written_term"},
		{"a term expired", expiring, all(noPolicy, inYear(2099)), "worse:cost worse:documented worse:written_term"},
	})
}

func TestABreachLeadsAndExplainsTheDocumentedRung(t *testing.T) {
	writing := all(signedToCancel, signedFee("25%"))
	old := score(t, withdraw("cancel"), without("cancellation_policy"), writing)
	new := score(t, action("cancel", "requires_approval", nil), fee(feeOfType("full_commitment")), writing)
	changes := diff.Scorecards(old, new)
	if !changes.Has(diff.Worse) || changes.Changes[0].Topic != diff.OfBreach {
		t.Errorf("no breach leads: %s", summary(changes.Changes))
	}
	if changes.Has(diff.ChangedMeasure) || changes.Has(diff.Better) {
		t.Errorf("the seller is excused or praised: %s", summary(changes.Changes))
	}
}

func TestTheDocumentedRungFallsThoughNoTermGotWorse(t *testing.T) {
	const source = ", source: IO 4711, date: 2020-01-12}\n"
	forOneProduct := func(s *scene) {
		s.options.Answers = "actions:\n" +
			"  - {action: cancel, modes: self_serve, products: [a]" + source +
			"  - {action: decrease_budget, modes: self_serve, products: [a]" + source +
			"cancellation:\n  - {notice: 14 days, fee: none, products: [a]" + source
	}
	one := products(bare("a"))
	two := products(bare("a"), bare("b"))
	unbounded := all(products(bare("a")), field("allowed_actions", []object{
		fixtures.Action("cancel", "self_serve"),
		fixtures.Action("decrease_budget", "self_serve"),
		fixtures.Action("increase_budget", "conditional_self_serve"),
	}))
	const listed = "gained:allowed_actions gained:ceiling worse:documented worse:tolerances"
	check(t, []example{
		{"nothing changed", all(one, forOneProduct), one, ""},
		{"a product is not covered", all(one, forOneProduct), two, "churn:products worse:documented"},
		{"nor with the same answers", all(one, forOneProduct), all(two, forOneProduct),
			"churn:products worse:documented"},
		{"a new list has a change without limits", all(one, forOneProduct), unbounded, listed},
		{"as with the same answers", all(one, forOneProduct), all(unbounded, forOneProduct), listed},
	})
}
