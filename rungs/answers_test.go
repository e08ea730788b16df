package rungs

import (
	"encoding/json"
	"strings"
	"testing"

	"rungcheck/probe/evidence"
)

func TestMistakesInAnswersAreNamedWithTheirLine(t *testing.T) {
	const head = "seller: sales.example\n"
	for text, want := range map[string]string{
		head + "tolerences: []":                                      `line 2: unknown key "tolerences"; did you mean tolerances?`,
		head + "plan:\n  totl: 5":                                    `line 3: unknown key "totl"; did you mean total?`,
		head + "plan:\n  total: 5\n  total: 6":                       "line 4: total is given twice",
		head + "plan:\n  total: 50.000":                              `line 3: "50.000" could be read in two ways`,
		head + "plan:\n  total: 5O00":                                `line 3: "5O00" is not a number`,
		head + "plan:\n  governance_mode: enfrce":                    "did you mean enforce?",
		head + "plan: {total: 5 EUR, reallocation_threshold: 1 USD}": "a plan has one currency",
		head + "tolerances:\n- action: increse_budget":               "line 3: unknown action \"increse_budget\"; did you mean increase_budget?",
		head + "cancellation:\n- percent: 0.25":                      "line 3: 0.25 could mean 0.25% or 25%",
		head + "cancellation:\n- notice: 14":                         "line 3: \"14\" is not a length of time",
		head + "cancellation:\n- {fee: none, percent: 20}":           "percent goes only with percent_remaining",
		head + "questions: [{number: 1, answer: A, date: 1/2/2027}]": "1/2/2027 could be 2027-02-01 or 2027-01-02",
		head + "questions: [{number: 9, answer: A}]":                 "from 1 to 8",
		head + "plan:\n\ttotal: 5":                                   "not valid YAML",
		head + "---\nplan: {total: 5}":                               "a second document",
		"format_version: 2\nnew_key: 1":                              "upgrade rungcheck",
		"seller: https://sales.example/mcp?key=hunter22":             "write https://sales.example/mcp?key=REDACTED",
		"plan: {total: 5}":                                           "does not name its seller",
		"# nothing":                                                  "the file is empty",
		"just words":                                                 "not an answers file",
	} {
		if err := CheckOptions(evidence.Options{Answers: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAnswersAsPeopleTypeThem(t *testing.T) {
	w, err := readWritten("Seller: SALES.example/mcp/\r\nCancellation:\r\n  Notice: 2 weeks\r\n  Fee: Fixed fee\r\n  Amount: €2 500,50\r\n  Source: Order #12\r\n  Date: 31/01/2027\r\n", "https://sales.example/mcp")
	if err != nil {
		t.Fatal(err)
	}
	if got := w.policies[0].value.String() + "; " + w.policies[0].source; got != "14 days notice, or a fee of 2,500.50 EUR; Order #12, 2027-01-31" {
		t.Errorf("read %s", got)
	}
}

func TestParseAmount(t *testing.T) {
	for text, want := range map[string]string{
		"50000": "50000", "50,000": "50000", "$1,250,000.75": "1250000.75", "50 000 eur": "50000 EUR", "USD 12.5": "12.5 USD", "£9": "9 GBP",
		"1.234.567,89": "1234567.89", "12,5": "12.5", "1'000": "1000", "12,50,000": "1250000", "0.125": "0.125", "0,125": "0.125", "5\u00a0000": "5000",
		"50.000": "", "-5": "", "1e9": "", "5k": "", "1,23,4": "", "€5 USD": "", "": "", "NaN": "",
	} {
		amount, currency, err := ParseAmount(text)
		if got := strings.TrimSpace(amount.String() + " " + currency); err == nil && got != want || err != nil && want != "" {
			t.Errorf("ParseAmount(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add("seller: a.example\ntolerances: [{action: extend_flight, max_change: 3 days, source: s, date: 2027-01-02}]\nplan: {total: '5,000 USD'}")
	f.Add("seller: &a x\nactions:\n- &b {action: pause, modes: [self_serve], done_within: 4h, products: [*a], source: *a, date: 2 Jan 2027}\n- *b")
	f.Add("seller: x\ncancellation: {notice: campaign, fee: percent_remaining, percent: 25%, source: s, date: 2027-01-02}\nquestions: [{number: 1, answer: y}]")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := readWritten(text)
		if err != nil || w == nil {
			return
		}
		for _, policy := range w.policies {
			if policy.source == "" || policy.value.Fee == "" || policy.value.NoticeUnit == "" {
				t.Errorf("a policy that is not whole counts: %+v", policy)
			}
		}
	})
}

func FuzzParseAmount(f *testing.F) {
	f.Add("1,250,000.75 USD")
	f.Add("€1.234,5")
	f.Fuzz(func(t *testing.T, text string) {
		amount, currency, err := ParseAmount(text)
		if err != nil || len(text) > 30 {
			return
		}
		if again, code, err := ParseAmount(Money(amount, currency)); err != nil || code != currency || !again.Equal(amount.Round(2)) {
			t.Errorf("%q is written as %s, which reads as %s %s, %v", text, Money(amount, currency), again, code, err)
		}
	})
}

func FuzzLadderFields(f *testing.F) {
	f.Add(`[{"action":"increase_budget","modes":["conditional_self_serve"],"sla":{"completion_max":"P1DT2H"},"constraints":{"kind":"budget","max_delta_amount":{"amount":1e3,"currency":"USD"}}}]`)
	f.Add(`{"notice_period":{"interval":14,"unit":"days"},"cancellation_fee":{"type":"percent_remaining","rate":0.25}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) { // the evidence holds nothing else
			return
		}
		actions, _ := readActions(text)
		for _, action := range actions {
			if action.String() == "" || action.Free() && len(action.Modes) == 0 {
				t.Errorf("read %+v", action)
			}
		}
		if policy, err := readPolicy(text); err == nil && (policy.String() == "" || policy.NoticeSeconds().Sign() <= 0) {
			t.Errorf("read %+v", policy)
		}
	})
}
