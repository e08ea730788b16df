package rungs

import (
	"encoding/json"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func TestThePriceOfCancelling(t *testing.T) {
	const whole = "unmet/full_commitment"
	campaign := object{"notice_period": duration(1, "campaign"), "cancellation_fee": fixed(5000)}
	repeatedKey := without()
	text := strings.TrimSuffix(string(fixtures.Encode(repeatedKey.seller.Products[0])),
		"}") + `,"cancellation_policy":null}`
	repeatedKey.beside = object{"products": []json.RawMessage{[]byte(text)}}
	checkRule(t, cancellationGate, []ruleCase{
		{"a quarter", without(), "met", "14 days notice, or 25% of what is left"},
		{"a steep rate", charging(percent(0.51)), "met", "steep_fee"},
		{"campaign notice", product("cancellation_policy", campaign), "met", "campaign_notice"},
		{"full commitment", charging(object{"type": "full_commitment"}), whole, ""},
		{"a rate of 1", charging(percent(json.Number("1.0"))), whole, ""},
		{"a rate of 25", charging(percent(25)), "unmet/invalid", "rate is 25; it must be at most 1"},
		{"no rate", charging(percent(nil)), "unmet/invalid", "lacks rate"},
		{"a fee of the whole budget", charging(fixed(5000)).withBudget("5000", ""), whole, ""},
		{"a fee below the budget", charging(fixed(5000)).withBudget("5000.01", "USD"), "met", ""},
		{
			"a fee of all that is left", product("cancellation_policy", campaign).withBudget("5500", ""), whole,
			"saves nothing",
		},
		{"a stop that outlasts the flight", listing(onApproval("cancel", "P27D")).withBudget("900", ""), whole, ""},
		{"a fee in another currency", charging(fixed(5000)).withBudget("900000", "JPY"), "unknown/other_currency", ""},
		{"a dollar budget on dollars", charging(fixed(5000)).withBudget("900000", "$"), "met", ""},
		{
			"a dollar budget on pounds",
			charging(fixed(5000)).and("pricing_options", []object{{"currency": "GBP"}}).withBudget("50000", "$"),
			"unknown/other_currency", "5,000 GBP",
		},
		{"a budget in the wrong currency", charging(fixed(5000)).withBudget("9000", "EUR"), "unknown", "sold in USD"},
		{"missing", without("cancellation_policy"), "unmet/absent", ""},
		{
			"misspelt", without("cancellation_policy").and("cancellationPolicy", campaign), "unmet/absent",
			`"cancellationPolicy"`,
		},
		{
			"not guaranteed", without("cancellation_policy").and("delivery_type", "non_guaranteed"),
			"unknown/needs_document", "",
		},
		{"the last of a repeated key counts", repeatedKey, "unmet/absent", ""},
	})
}

func TestASumAndAShareAreBothTheWorstTerm(t *testing.T) {
	card := full(func(s *seller) {
		for _, fee := range []object{fixed(5000), {"type": "none"}, percent(0.1), fixed(10)} {
			s.Products = append(s.Products, charging(fee).seller.Products[0])
		}
	}).score(t)
	const want = "14 days notice, or 25% of what is left; 14 days notice, or a fee of 5,000 USD"
	if got := card.WorstTerm(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnswersAreNotAdvisedForABudgetInAnotherCurrency(t *testing.T) {
	result, why := charging(fixed(5000)).withBudget("90000", "EUR").score(t).Clears(4)
	if result != Inconclusive || !strings.Contains(why.String(), "give the budget in that") {
		t.Errorf("got %d: %s", result, why)
	}
}
