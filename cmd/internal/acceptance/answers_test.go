package acceptance

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

const (
	sourced        = `source: "Insertion order", date: 2027-01-05`
	writtenLimit   = "tolerances: [{action: decrease_budget, max_delta_percent: 10%, " + sourced + "}]\n"
	writtenActions = "actions:\n" +
		"- {action: increase_budget, modes: self_serve, " + sourced + "}\n" +
		"- {action: cancel, modes: [requires_approval], done_within: 2 days, " + sourced + "}\n"
	writtenPolicy = "cancellation:\n- {notice: 14 days, fee: percent_remaining, percent: 25, " + sourced + "}\n"
	writtenFields = "tool_fields:\n" +
		"- {field: paused, supported: yes, " + sourced + "}\n" +
		"- {field: revision, supported: yes, " + sourced + "}\n"
)

func answered(tr trial, answers string) trial {
	tr.options.Answers = "seller: SELLER\n" + answers
	return tr
}

func withoutTerms() trial {
	return of(fixtures.Full().Without("allowed_actions", "cancellation_policy"))
}

// twoWithoutPolicy has the products ctv_prime and other_news.
func twoWithoutPolicy() trial {
	s := fixtures.Full()
	s.Products = append(s.Products, fixtures.FullProduct("other_news", "News, late"))
	return of(s.Without("cancellation_policy"))
}

func wantQuestion(number int, status rungs.QuestionStatus) func(*testing.T, outcome) {
	return func(t *testing.T, o outcome) {
		got := o.Questions[number-1].Status
		if got != status {
			t.Errorf("question %d is %s, want %s", number, got, status)
		}
	}
}

func wantOutOfReach(rung rungs.Rung) func(*testing.T, outcome) {
	return func(t *testing.T, o outcome) {
		got, _ := o.Clears(rung)
		if got != rungs.Failed {
			t.Errorf("rung %d gives %d", rung, got)
		}
	}
}

func TestWrittenLimits(t *testing.T) {
	limit := func(old, replacement string) trial {
		return answered(of(theAction(conditional())), strings.Replace(writtenLimit, old, replacement, 1))
	}
	inWords := func(limit string) trial {
		pacing := theAction(fixtures.Action("update_pacing", "conditional_self_serve"))
		return answered(of(pacing), `tolerances: {action: update_pacing, limit: "`+limit+`", `+sourced+"}")
	}
	counts := want{"documented": 4}
	noted := want{"documented": 2, "warns": "earns_nothing"}
	runExamples(t, []example{
		{name: "no answers", trial: of(fixtures.Full()), want: want{"documented": 0}},
		{
			name: "a tolerance", trial: limit("", ""),
			want: want{"ceiling": 2, "documented": 4, "tolerances": "unknown"}, also: wantQuestion(4, rungs.Answered),
		},
		{name: "a floor on a decrease", trial: limit("max_delta_percent: 10%", "min_result_amount: 20k"), want: counts},
		{
			name: "a ceiling on a decrease", trial: limit("max_delta_percent: 10%", "max_result_amount: 20k"),
			want: want{"documented": 2},
		},
		{name: "of the wrong kind", trial: limit("max_delta_percent: 10%", "max_change: 3 days"), want: noted},
		{name: "vague", trial: limit("10%", "about 10%"), want: noted},
		{name: "with no source", trial: limit("Insertion order", "TBD - waiting for legal"), want: noted},
		{name: "not in writing", trial: limit("Insertion order", "Not in writing"), want: noted},
		{name: "in a numbered order", trial: limit("Insertion order", "No. 4711 insertion order"), want: counts},
		{
			name: "expired", trial: limit("date: 2027-01-05", "date: 2020-01-05, expires: 2020-12-31"),
			want: want{"documented": 2, "warns": "expired"},
		},
		{name: "in words", trial: inWords("at most 2 a week"), want: counts},
		{name: "a digit is no limit", trial: inWords("see clause 4"), want: noted},
		{name: "a time to review is no limit", trial: inWords("no cap, reviewed within 2 days"), want: noted},
		{
			name:  "prose is no tolerance",
			trial: answered(of(theAction(conditional())), "questions: [{number: 4, answer: Up to 10%, "+sourced+"}]"),
			want:  want{"documented": 2}, also: wantQuestion(4, rungs.Recorded),
		},
	})
}

func TestWrittenActionsAndPolicies(t *testing.T) {
	exceptFor := func(product string) trial {
		harsh := "- {notice: campaign, fee: full_commitment, products: [" + product + "], " + sourced + "}"
		return answered(twoWithoutPolicy(), writtenPolicy+harsh)
	}
	wantProducts := func(t *testing.T, o outcome) {
		if o.Products[0].Documented != 4 || o.Products[1].Documented != 3 {
			t.Errorf("the products are %v", o.Products)
		}
	}
	inPounds := answered(withoutTerms(),
		writtenActions+"cancellation: {notice: 14 days, fee: fixed_fee, amount: 48k GBP, "+sourced+"}")
	inPounds.options.Budget = &evidence.Budget{Amount: "50000", Currency: "USD", FlightDays: 30}
	slowNotice := strings.Replace(writtenActions, "done_within", "minimum_notice: 1 week, done_within", 1)

	runExamples(t, []example{
		{
			name: "both", trial: answered(withoutTerms(), writtenActions+writtenPolicy),
			want: want{"ceiling": 1, "possible": 1, "documented": 4}, also: wantQuestion(5, rungs.Answered),
		},
		{
			name: "a full commitment",
			trial: answered(withoutTerms(),
				writtenActions+"cancellation: {notice: campaign, fee: Full Commitment, "+sourced+"}"),
			want: want{"documented": 3},
		},
		{name: "a fee in another currency", trial: inPounds, want: want{"documented": 3}},
		{name: "a long notice", trial: answered(withoutTerms(), slowNotice+writtenPolicy), want: want{"documented": 3}},
		{
			name: "a policy for one product",
			trial: answered(twoWithoutPolicy(),
				strings.Replace(writtenPolicy, "{", "{products: [ctv_prime, radio], ", 1)),
			want: want{"documented": 3, "warns": "unknown_product"}, also: wantProducts,
		},
		{name: "an exception in capitals", trial: exceptFor("Other_NEWS"), also: wantProducts},
		{name: "an exception by name", trial: exceptFor("News, late"), also: wantProducts},
		{
			name:  "an unfinished exception",
			trial: answered(twoWithoutPolicy(), writtenPolicy+"- {fee: full_commitment, products: other_news}"),
			want:  want{"documented": 3}, also: wantProducts,
		},
		{
			name:  "a policy that the wire contradicts",
			trial: answered(of(fee(object{"type": "full_commitment"})), writtenPolicy),
			want:  want{"documented": 3}, also: wantBreach,
		},
		{
			name:  "an action that the wire holds back",
			trial: answered(of(theAction(fixtures.Action("increase_budget", "requires_approval"))), writtenActions),
			want:  want{"documented": 2}, also: wantBreach,
		},
		{
			name:  "no catalogue",
			trial: answered(of(full(func(s *seller) { s.Token = token })), writtenActions+writtenPolicy),
			want:  want{"documented": 0},
		},
		{
			name: "AAMP", trial: answered(of(fixtures.Storefront()), writtenActions+writtenPolicy+writtenFields),
			want: want{"ceiling": 1, "documented": 2},
		},
	})
}

func wantBreach(t *testing.T, o outcome) {
	if len(o.Breaches) == 0 {
		t.Error("there is no breach")
	}
}

func TestWrittenFieldsAndReplies(t *testing.T) {
	hidden := func() trial { return of(full(func(s *seller) { s.HideSchemas = true })) }
	runExamples(t, []example{
		{name: "hidden fields", trial: answered(hidden(), writtenFields), want: want{"ceiling": 1, "documented": 4}},
		{
			name: "a written no", trial: answered(hidden(), strings.ReplaceAll(writtenFields, "yes", "no")),
			want: want{"documented": 1, "possible": 5}, also: wantOutOfReach(2),
		},
		{
			name:  "a field that the wire lacks",
			trial: answered(of(fixtures.Full().Without("revision")), writtenFields),
			want:  want{"documented": 2, "warns": "conflict"},
		},
		{
			name: "a reply in words",
			trial: answered(of(fixtures.Full()),
				"questions: [{number: 3, answer: Both sides get the log, "+sourced+"}]"),
			want: want{"says": "Both sides get the log"}, also: wantQuestion(3, rungs.Recorded),
		},
	})
}

func TestTheBuyersOwnPlan(t *testing.T) {
	plan := func(text string) trial {
		return answered(governed(t, fixtures.Full(), fixtures.Governor(30)), "plan: {"+text+"}")
	}
	runExamples(t, []example{
		{
			name: "enforcing", trial: plan("governance_mode: enforce, reallocation_threshold: 500"),
			want: want{"documented": 5},
		},
		{
			name: "advisory", trial: plan("governance_mode: Advisory"),
			want: want{"ceiling": 5, "documented": 4}, also: wantOutOfReach(5),
		},
		{name: "usually advisory", trial: plan("governance_mode: usually advisory"), want: want{"documented": 4}},
		{
			name: "a threshold equal to the total", trial: plan("total: 50k, reallocation_threshold: 50000.00"),
			want: want{"warns": "threshold_equals_total"},
		},
		{
			name: "a threshold and unlimited", trial: plan("reallocation_threshold: 5, reallocation_unlimited: true"),
			want: want{"warns": "threshold_and_unlimited"},
		},
		{
			name:  "a threshold with no window",
			trial: answered(of(fixtures.Full()), "plan: {reallocation_threshold: 0}"),
			want:  want{"warns": "threshold_without_window"},
		},
	})
}

func TestABlankAnswersFileEarnsNothing(t *testing.T) {
	for _, demo := range fixtures.Demos {
		got := score(t, demo.Seller())
		file := report.AnswersFile(rungs.OpenAnswers(got.Scorecard), got.Scorecard, report.Options{})
		card, err := rungs.Score(got.record, evidence.Options{Answers: file})
		if err != nil {
			t.Fatalf("%s: %v\n%s", demo.Name, err, file)
		}
		if card.Documented != card.Ceiling || len(card.Documents.Warnings) > 0 {
			t.Errorf("%s: documented %d under a ceiling of %d, with %v",
				demo.Name, card.Documented, card.Ceiling, card.Documents.Warnings)
		}
	}
}

func TestAnswersForAnotherSellerAreRefused(t *testing.T) {
	credentials := probe.Credentials{Header: http.Header{"X-Adcp-Tenant": {"north"}}}
	north := trial{seller: fixtures.Full(), request: probe.Request{Credentials: credentials, Account: "acct_1"}}.run(t)
	own := report.AnswersFile(rungs.OpenAnswers(north.Scorecard), north.Scorecard, report.Options{})
	for _, test := range []struct{ file, refusal string }{
		{"seller: https://other.example/mcp", "are for https://other.example/mcp"},
		{strings.Replace(own, "tenant: north", "tenant: south", 1), `for the tenant "south"`},
		{strings.Replace(own, "account: acct_1", "account: acct_2", 1), `for the account "acct_2"`},
	} {
		_, err := rungs.Score(north.record, evidence.Options{Answers: test.file})
		if err == nil || !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("got %v, want %q", err, test.refusal)
		}
	}
	for _, file := range []string{own, "seller: " + north.Target} {
		_, err := rungs.Score(north.record, evidence.Options{Answers: file})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestStoredAnswersOpenEvenWithMistakes(t *testing.T) {
	probed := twoWithoutPolicy().run(t)
	mistaken := evidence.Options{Answers: "seller: " + probed.Target + "\n" + writtenPolicy +
		"- {notice: 9 days, fee: fixed_fee, amount: 5000 net, products: ctv_prime, " + sourced + "}\n" +
		"- {notice: campaign, fee: full_commitment, products: other_nwes, " + sourced + "}"}
	_, err := rungs.Score(probed.record, mistaken)
	if err == nil || !strings.Contains(err.Error(), "not a currency") || !strings.Contains(err.Error(), "other_news?") {
		t.Errorf("a new file gives %v", err)
	}

	probed.record.SetOptions(mistaken)
	var saved bytes.Buffer
	err = probed.record.WriteHAR(&saved)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := evidence.ReadHAR(&saved)
	if err != nil {
		t.Fatal(err)
	}
	card, err := rungs.Score(stored, stored.Options)
	if err != nil {
		t.Fatal(err)
	}
	// Neither product may fall back to the milder general policy.
	if card.Products[0].Documented != 3 || card.Products[1].Documented != 3 || len(card.Documents.Warnings) != 2 {
		t.Errorf("the products are %v, with %v", card.Products, card.Documents.Warnings)
	}
}
