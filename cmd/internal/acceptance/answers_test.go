package acceptance

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

const (
	sourced        = `source: "Insertion order", date: 2027-01-05`
	writtenLimit   = "tolerances: [{action: decrease_budget, max_delta_percent: 10%, " + sourced + "}]\n"
	writtenActions = "actions:\n- {action: increase_budget, modes: self_serve, " + sourced + "}\n- {action: cancel, modes: [requires_approval], done_within: 2 days, " + sourced + "}\n"
	writtenPolicy  = "cancellation: [{notice: 14 days, fee: percent_remaining, percent: 25, " + sourced + "}]\n"
	writtenFields  = "tool_fields:\n- {field: paused, supported: yes, " + sourced + "}\n- {field: revision, supported: yes, " + sourced + "}\n"
)

func answered(tr trial, answers string) trial {
	tr.options.Answers = "seller: SELLER\n" + answers
	return tr
}

func TestAnswers(t *testing.T) {
	bare := func() trial { return of(fixtures.Full().Without("allowed_actions", "cancellation_policy")) }
	hidden := func() trial { return of(full(func(s *seller) { s.HideSchemas = true })) }
	pacing := func() trial { return of(theAction(fixtures.Action("update_pacing", "conditional_self_serve"))) }
	top := func() trial { return governed(t, fixtures.Full(), fixtures.Governor(30)) }
	question := func(number int, status rungs.QuestionStatus) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			if got := o.Questions[number-1].Status; got != status {
				t.Errorf("question %d is %s, want %s", number, got, status)
			}
		}
	}
	twoBare := fixtures.Full().Without("cancellation_policy").With(func(s *seller) {
		s.Products = append(s.Products, with(fixtures.FullProduct("other", "Other"), "cancellation_policy", nil))
	})
	runExamples(t, []example{
		{name: "none", trial: of(fixtures.Full()), want: want{"documented": 0}},
		{name: "a tolerance", trial: answered(of(theAction(conditional())), writtenLimit), want: want{"ceiling": 2, "documented": 4, "tolerances": "unknown"}, also: question(4, rungs.Answered)},
		{name: "a vague tolerance", trial: answered(of(theAction(conditional())), strings.Replace(writtenLimit, "10%", "about 10%", 1)), want: want{"documented": 2, "warns": "earns_nothing"}},
		{name: "a tolerance with no source", trial: answered(of(theAction(conditional())), strings.Replace(writtenLimit, "Insertion order", "TBD", 1)), want: want{"documented": 2, "warns": "earns_nothing"}},
		{name: "a tolerance of the wrong kind", trial: answered(of(theAction(conditional())), strings.Replace(writtenLimit, "max_delta_percent: 10%", "max_change: 3 days", 1)), want: want{"documented": 2}},
		{name: "prose is no tolerance", trial: answered(of(theAction(conditional())), "questions: [{number: 4, answer: Up to 10%, "+sourced+"}]"), want: want{"documented": 2}, also: question(4, rungs.Open)},
		{name: "a written reply", trial: answered(of(fixtures.Full()), "questions: [{number: 3, answer: Both sides get the log, "+sourced+"}]"), want: want{"says": "Both sides get the log"}, also: question(3, rungs.Answered)},
		{name: "actions and a policy", trial: answered(bare(), writtenActions+writtenPolicy), want: want{"ceiling": 1, "possible": 1, "documented": 4}, also: question(5, rungs.Answered)},
		{name: "a written full commitment", trial: answered(bare(), writtenActions+"cancellation: {notice: campaign, fee: Full Commitment, "+sourced+"}"), want: want{"documented": 3}},
		{name: "a policy for one product", trial: answered(of(twoBare), strings.Replace(writtenPolicy, "{", "{products: [ctv_prime, typo], ", 1)), want: want{"documented": 3, "warns": "unknown_product"},
			also: func(t *testing.T, o outcome) {
				if o.Products[0].Documented != 4 || o.Products[1].Documented != 3 {
					t.Errorf("the products are %v", o.Products)
				}
			}},
		{name: "a product's own terms, unfinished", trial: answered(bare(), writtenActions+strings.Replace(writtenPolicy, "}]", "}, {fee: full_commitment, products: ctv_prime}]", 1)), want: want{"documented": 3}},
		{name: "a source that is none", trial: answered(of(theAction(conditional())), strings.Replace(writtenLimit, "Insertion order", "TBD - waiting for legal", 1)), want: want{"documented": 2}},
		{name: "a limit in words", trial: answered(pacing(), "tolerances: {action: update_pacing, limit: at most 2 a week, "+sourced+"}"), want: want{"documented": 4}},
		{name: "a digit is no limit", trial: answered(pacing(), "tolerances: {action: update_pacing, limit: see clause 4, "+sourced+"}"), want: want{"documented": 2}},
		{name: "usually advisory", trial: answered(top(), "plan: {governance_mode: usually advisory}"), want: want{"documented": 4}},
		{name: "hidden fields", trial: answered(hidden(), writtenFields), want: want{"ceiling": 1, "documented": 4}},
		{name: "a written no", trial: answered(hidden(), strings.ReplaceAll(writtenFields, "yes", "no")), want: want{"documented": 1, "possible": 5}, also: func(t *testing.T, o outcome) {
			if got, _ := o.Clears(2); got != rungs.Failed {
				t.Errorf("rung 2 gives %d", got)
			}
		}},
		{name: "a field that the wire lacks", trial: answered(of(fixtures.Full().Without("revision")), writtenFields), want: want{"documented": 2, "warns": "conflict"}},
		{name: "a policy that the wire contradicts", trial: answered(of(fee(object{"type": "full_commitment"})), writtenPolicy), want: want{"documented": 3, "warns": "conflict"}},
		{name: "an action that the wire lacks", trial: answered(of(theAction(fixtures.Action("increase_budget", "requires_approval"))), writtenActions), want: want{"documented": 2, "warns": "conflict"}},
		{name: "no catalogue", trial: answered(of(full(func(s *seller) { s.Token, s.OpenTools = token, true })), writtenActions+writtenPolicy), want: want{"documented": 0}},
		{name: "AAMP", trial: answered(of(fixtures.Storefront()), writtenActions+writtenPolicy+writtenFields), want: want{"ceiling": 1, "documented": 2}},
		{name: "enforcing", trial: answered(top(), "plan: {governance_mode: enforce, reallocation_threshold: 500}"), want: want{"documented": 5}},
		{name: "advisory", trial: answered(top(), "plan: {governance_mode: Advisory}"), want: want{"ceiling": 5, "documented": 4}, also: func(t *testing.T, o outcome) {
			if got, _ := o.Clears(5); got != rungs.Failed {
				t.Errorf("rung 5 gives %d", got)
			}
		}},
		{name: "a threshold equal to the total", trial: answered(top(), `plan: {total: "50,000", reallocation_threshold: 50000.00}`), want: want{"warns": "threshold_equals_total"}},
		{name: "a threshold with no window", trial: answered(of(fixtures.Full()), "plan: {reallocation_threshold: 0}"), want: want{"warns": "threshold_without_window"}},
		{name: "a threshold and unlimited", trial: answered(top(), "plan: {reallocation_threshold: 5, reallocation_unlimited: true}"), want: want{"warns": "threshold_and_unlimited"}},
	})
}

func TestABlankAnswersFileEarnsNothing(t *testing.T) {
	for _, demo := range fixtures.Demos {
		got := score(t, demo.Seller())
		var file strings.Builder
		if err := report.WriteAnswers(&file, rungs.OpenAnswers(got.Scorecard), got.Scorecard); err != nil {
			t.Fatal(err)
		}
		card, err := rungs.Score(got.record, evidence.Options{Answers: file.String()})
		if err != nil {
			t.Fatalf("%s: %v\n%s", demo.Name, err, file.String())
		}
		if card.Documented != card.Ceiling || len(card.Documents.Warnings) > 0 {
			t.Errorf("%s: documented %d under a ceiling of %d, with %v", demo.Name, card.Documented, card.Ceiling, card.Documents.Warnings)
		}
	}
}

func TestAnswersForAnotherSellerAreRefused(t *testing.T) {
	_, err := rungs.Score(score(t, fixtures.Full()).record, evidence.Options{Answers: "seller: https://other.example/mcp"})
	if err == nil || !strings.Contains(err.Error(), "are for https://other.example/mcp") {
		t.Errorf("got %v", err)
	}
}

func TestThePriceOfTheUndo(t *testing.T) {
	percent, fixed := object{"type": "percent_remaining", "rate": 0.25}, object{"type": "fixed_fee", "amount": 1234.5}
	notice := func(interval int, unit string, fee object) *seller {
		return product("cancellation_policy", object{"notice_period": object{"interval": interval, "unit": unit}, "cancellation_fee": fee})
	}
	// 1,000 a day: 3,000 goes unnoticed, and 17 days are left.
	usual := evidence.Budget{Amount: "30000", FlightDays: 30, ElapsedDays: 10, UnnoticedDays: 3}
	for _, tc := range []struct {
		name   string
		seller *seller
		budget evidence.Budget
		want   []string
	}{
		{"percent_remaining", fee(percent), usual, []string{"3,000 USD", "14,000 USD", "4,250 USD"}},
		{"fixed_fee", fee(fixed), usual, []string{"3,000 USD", "14,000 USD", "1,234.50 USD"}},
		{"full_commitment", fee(object{"type": "full_commitment"}), usual, []string{"3,000 USD", "14,000 USD", "17,000 USD"}},
		{"none", fee(object{"type": "none"}), usual, []string{"3,000 USD", "14,000 USD", "0 USD"}},
		{"notice in hours", notice(36, "hours", percent), usual, []string{"3,000 USD", "1,500 USD", "4,250 USD"}},
		{"notice past the flight's end", notice(60, "days", percent), usual, []string{"3,000 USD", "17,000 USD", "4,250 USD"}},
		{"campaign notice", notice(1, "campaign", percent), usual, []string{"3,000 USD", "4,250 USD", "4,250 USD"}},
		{"unpriced", fixtures.Full().Without("cancellation_policy"), usual, []string{"3,000 USD", "unknown", "unknown"}},
		{"a fee in another currency", fee(fixed), evidence.Budget{Amount: "30000", Currency: "EUR", FlightDays: 30, UnnoticedDays: 3}, []string{"3,000 EUR", "14,000 EUR", "unknown"}},
		{"never noticed", fee(fixed), evidence.Budget{Amount: "30000", FlightDays: 30, UnnoticedDays: 99}, []string{"30,000 USD", "0 USD", "0 USD"}},
		{"exact beyond floats", fee(percent), evidence.Budget{Amount: "90071992547409.93", FlightDays: 3, UnnoticedDays: 1}, []string{"30,023,997,515,803.31 USD", "60,047,995,031,606.62 USD", "15,011,998,757,901.66 USD"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			u := trial{seller: tc.seller, options: evidence.Options{Budget: &tc.budget}}.run(t).Groups[0].Undo
			if diff := cmp.Diff(tc.want, []string{u.Show(&u.SpentUnnoticed), u.Show(u.WithNotice), u.Show(u.WithoutNotice)}); diff != "" {
				t.Errorf("spent unnoticed, with notice, without (-want +got):\n%s", diff)
			}
		})
	}
}
