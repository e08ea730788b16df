package rungs

import (
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/rungs/terms"
)

const signed = `source: "IO 4711", date: 2027-01-12`

const (
	writtenRaise   = "tolerances: [{action: increase_budget, max_delta_percent: 15%, " + signed + "}]"
	writtenCancel  = "actions: [{action: cancel, modes: self_serve, " + signed + "}]"
	writtenQuarter = "cancellation: [{notice: 14 days, fee: percent_remaining, percent: 25%, " + signed + "}]"
)

func raiseBy(percent int) object {
	return limited(conditional("increase_budget"), "budget", "max_delta_percent", percent)
}

func expiring(entry, day string) string {
	return strings.Replace(entry, signed, signed+", expires: "+day, 1)
}

func TestWrittenTermsAgainstPublishedOnes(t *testing.T) {
	lower := selfServe("decrease_budget")
	slowCancel := "actions: [{action: cancel, modes: requires_approval, done_within: 20 days, " + signed + "}]"
	half := func(given string) string { return "cancellation: [{" + given + ", " + signed + "}]" }
	notice := "[{action: cancel, minimum_notice: 30 days, " + signed + "}]"
	inPounds := "cancellation: [{notice: 14 days, fee: fixed_fee, amount: 48000 GBP, " + signed + "}]"
	for _, test := range []struct {
		name       string
		trial      trial
		documented Rung
		cost       string
		breaches   []terms.Aspect
		warning    string
	}{
		{
			"a limit fills a gap", theAction(conditional("increase_budget")).withAnswers(writtenRaise), 4, "29,250 USD",
			nil, "",
		},
		{"a limit is kept", theAction(raiseBy(20)).withAnswers(writtenRaise), 4, "29,250 USD", nil, ""},
		{
			"a limit is cut", theAction(raiseBy(2)).withAnswers(writtenRaise), 4, "29,250 USD",
			[]terms.Aspect{terms.OfLimits}, "",
		},
		{
			"the action is withdrawn", without().withAnswers(writtenRaise), 4, "29,250 USD",
			[]terms.Aspect{terms.OfLimits}, "",
		},
		{
			"a limit has expired", theAction(conditional("increase_budget")).withAnswers(expiring(writtenRaise,
				"2027-01-14")),
			2, "29,250 USD", nil, "expired",
		},
		{
			"a cancel that the list omits", listing(selfServe("pause"), lower).withAnswers(writtenCancel), 4,
			"29,250 USD", nil, "",
		},
		{"a policy fills a gap", without("cancellation_policy").withAnswers(writtenQuarter), 4, "29,250 USD", nil, ""},
		{
			"the written fee is the harsher", charging(percent(0.1)).withAnswers(writtenQuarter), 4, "29,250 USD", nil,
			"",
		},
		{
			"the written cancel is the slower", listing(selfServe("cancel"), lower).withAnswers(slowCancel), 3,
			"69,000 USD", nil, "lower_in_writing",
		},
		{
			"the written cancel needs notice", without().withAnswers(strings.Replace(writtenCancel, "{",
				"{minimum_notice: 30 days, ", 1)), 3, "90,000 USD", nil, "lower_in_writing",
		},
		{"a notice and no mode", without().withAnswers("actions: " + notice), 3, "90,000 USD", nil, ""},
		{"a notice among the limits", without().withAnswers("tolerances: " + notice), 3, "90,000 USD", nil, ""},
		{
			"a notice supplies no cancel", listing(selfServe("pause"), lower).withAnswers("actions: " + notice), 3,
			"up to 90,000 USD", nil, "",
		},
		{"a harsh fee and no notice", without().withAnswers(half("fee: full_commitment")), 3, "51,000 USD", nil, ""},
		{"a mild fee and no notice", without().withAnswers(half("fee: none")), 4, "29,250 USD", nil, ""},
		{
			"a long notice and no fee", charging(percent(0.9)).withAnswers(half("notice: 60 days")), 4, "81,900 USD",
			nil, "",
		},
		{
			"half a policy fills no gap", without("cancellation_policy").withAnswers(half("percent: 5%")), 3,
			"up to 90,000 USD", nil, "",
		},
		{
			"a written fee in pounds", without("cancellation_policy").withAnswers(inPounds), 3, "up to 90,000 USD", nil,
			"",
		},
		{
			"approval and the whole budget",
			listing(onApproval("cancel", ""), lower).and("cancellation_policy",
				fixtures.Policy(14, object{"type": "full_commitment"})).
				withAnswers(writtenCancel, writtenQuarter),
			3, "up to 90,000 USD", []terms.Aspect{terms.OfModes, terms.OfFee}, "",
		},
		{
			"the policy is garbled", charging(percent(25)).withAnswers(writtenQuarter),
			3, "up to 90,000 USD", []terms.Aspect{terms.OfPolicy}, "",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			card := test.trial.withBudget("90000", "USD").score(t)
			if card.Documented != test.documented || card.Cost.String() != test.cost {
				t.Errorf("documented %d at a cost of %s: %s", card.Documented, card.Cost, card.Documents.Verdict)
			}
			var broken []terms.Aspect
			for _, breach := range card.Breaches {
				broken = append(broken, breach.Term)
			}
			if !slices.Equal(broken, test.breaches) {
				t.Errorf("the breaches are %v", card.Breaches)
			}
			if test.warning != "" && !warns(card.Documents.Warnings, test.warning) {
				t.Errorf("the warnings are %v", card.Documents.Warnings)
			}
			test.trial.options.Answers = ""
			if wire := test.trial.withBudget("90000", "USD").score(t); wire.Ceiling != card.Ceiling {
				t.Errorf("the answers moved the ceiling from %d to %d", wire.Ceiling, card.Ceiling)
			}
		})
	}
}

func TestABreachSaysWhatWasPromisedAndFailsAnyRung(t *testing.T) {
	card := theAction(raiseBy(2)).withAnswers(writtenRaise).score(t)
	const want = "The right to raise the budget on ctv_prime: promised up to 15% on 12 January 2027 (IO " +
		"4711), now up to 2%."
	if got := card.Breaches[0].Text.String(); got != want {
		t.Errorf("got %s", got)
	}
	if result, why := card.Clears(1); result != Failed {
		t.Errorf("rung 1 gives %d: %s", result, why)
	}
	if alone := card.Autonomy.Alone; len(alone) != 1 || alone[0].Action != mayRead {
		t.Errorf("the agent may %v", alone)
	}
}

func TestALimitForAllProductsDoesNotPromiseTheActionOnEach(t *testing.T) {
	mixed := func() trial {
		tr := theAction(conditional("increase_budget"))
		tr.seller.Products = append(tr.seller.Products, fixtures.FullProduct("other", "Other"))
		return tr
	}
	if card := mixed().withAnswers(writtenRaise).score(t); len(card.Breaches) > 0 {
		t.Errorf("got %v", card.Breaches)
	}
	named := strings.Replace(writtenRaise, "{", "{products: other, ", 1)
	if card := mixed().withAnswers(named).score(t); len(card.Breaches) != 1 || card.Breaches[0].Products[0] != "other" {
		t.Errorf("got %v", card.Breaches)
	}
}

func TestProductsBrokenAlikeShareABreach(t *testing.T) {
	tr := theAction(raiseBy(2))
	other := with(fixtures.FullProduct("other", "Other"), "allowed_actions", []object{raiseBy(2)})
	tr.seller.Products = append(tr.seller.Products, other)
	breaches := tr.withAnswers(writtenRaise).score(t).Breaches
	if len(breaches) != 1 || !slices.Equal(breaches[0].Products, []string{"ctv_prime", "other"}) {
		t.Errorf("got %v", breaches)
	}
}

func TestAWrittenYesOrNoOnAToolField(t *testing.T) {
	revision := func(supported string) string {
		return "tool_fields: [{field: revision, supported: " + supported + ", " + signed + "}]"
	}
	for name, test := range map[string]struct {
		trial trial
		want  Outcome
	}{
		"yes, where it is hidden":  {without().hidden().withAnswers(revision("yes")), Met},
		"no, where it is hidden":   {without().hidden().withAnswers(revision("no")), Unmet},
		"yes, where it is missing": {without("revision").withAnswers(revision("yes")), Unmet},
		"no, where it is declared": {without().withAnswers(revision("no")), Unmet},
		"a yes that has expired":   {without().hidden().withAnswers(expiring(revision("yes"), "2027-01-14")), Unknown},
	} {
		if got := FindingIn(test.trial.score(t).Documents.Checks, revisionGate.ID); got.Outcome != test.want {
			t.Errorf("%s: %s", name, got.Detail)
		}
	}
}
