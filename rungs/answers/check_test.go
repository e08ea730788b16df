package answers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/rungs/terms"
)

const (
	head    = "seller: sales.example\n"
	sourced = "source: IO 7, date: 2027-01-05"
)

var sample = Context{
	Questions:  8,
	ToolFields: []string{"paused", "revision"},
	Products: []Product{
		{"ctv_sport", "Live Sport"},
		{"ctv_news", "News, weather and traffic"},
		{"ctv_us", "Run of network"},
		{"audio_east", "Run of Network"},
		{"takeover_q1", "Spring takeover"},
	},
}

func check(t *testing.T, context Context, text string) *Checked {
	t.Helper()
	file, err := Parse(head + text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return Check(file, context)
}

// describe writes a product's terms on one line.
func describe(promises terms.Promises) string {
	var parts []string
	for _, action := range promises.Actions {
		parts = append(parts, fmt.Sprintf("%s %s takes %q", action.Name, action.Modes, action.Takes()))
	}
	for _, tolerance := range promises.Tolerances {
		for _, limit := range tolerance.Limits {
			stored, _ := limit.MarshalJSON()
			parts = append(parts, tolerance.Action+" "+string(stored))
		}
	}
	policy := promises.Policy
	if policy != nil {
		parts = append(parts, fmt.Sprintf("%s or %s", policy.Notice, policy.Fee))
	}
	for _, floor := range promises.Floors {
		parts = append(parts, fmt.Sprintf("at least %s or %s", floor.Notice, floor.Fee))
	}
	return strings.Join(parts, "; ")
}

func notesOf(checked *Checked) string {
	var notes []string
	for _, problem := range checked.Problems {
		notes = append(notes, problem.Message().String())
	}
	return strings.Join(notes, "\n")
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"tolerences: []", `line 2: unknown key "tolerences"; did you mean tolerances?`},
		{"plan:\n  totl: 5", `line 3: unknown key "totl"; did you mean total?`},
		{"plan:\n  total: 5\n  total: 6", "line 4: total is given twice"},
		{"plan:\n  total: 50.000", `line 3: "50.000" could be read in two ways`},
		{"plan:\n  total: 5O00", `line 3: "5O00" is not a number`},
		{"plan:\n  governance_mode: enfrce", "did you mean enforce?"},
		{"plan: {total: 5 EUR, reallocation_threshold: 1 USD}", "a plan has one currency"},
		{"plan: {total: £5, reallocation_threshold: $1}", "a plan has one currency"},
		{"tolerances:\n- action: increse_budget", `"increse_budget"; did you mean increase_budget?`},
		{"tolerances:\n- max_delta_percent: $5,000", "is an amount of money, not a percentage"},
		{"tolerances:\n- max_delta_amount: 10%", "is a percentage, not an amount"},
		{"cancellation:\n- percent: 0.25", `line 3: "0.25" could mean 0.25% or 25%`},
		{"cancellation:\n- percent: 120%", "more than 100%"},
		{"cancellation:\n- notice: 14", `line 3: "14" is not a length of time`},
		{"cancellation:\n- {fee: none, percent: 20}", "percent goes only with percent_remaining"},
		{"cancellation:\n- {date: 2027-02-01, expires: 2027-01-31}", "before its own date"},
		{"cancellation:\n- notice: {days: 14}", "one value is expected"},
		{"cancellation:\n- 14 days", "`key: value`"},
		{"tool_fields: {field: plan_id}", "use one of paused, revision"},
		{"questions: [{number: 1, answer: A, date: 1/2/2027}]", "could be 2027-02-01 or 2027-01-02"},
		{"questions: [{number: 9, answer: A}]", "from 1 to 8"},
		{"questions: [{number: 1, answer: A}, {number: 1, answer: B}]", "answered twice"},
		{"questions: {number: 1, answer: " + strings.Repeat("long ", 2000) + "}", "keep it under 8 KiB"},
		{"questions: [" + strings.Repeat("{}, ", MaxEntries+1) + "]", "500 entries at most"},
	} {
		err := check(t, sample, test.text).Err()
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80q gives %v, want %q", test.text, err, test.want)
		}
	}
}

func TestWhatIsNoAnswersFileIsRefused(t *testing.T) {
	aliases := "actions:\n- source: &a " + strings.Repeat("x", 8000) + "\n" +
		strings.Repeat("- products: ["+strings.Repeat("*a,", 400)+"]\n", 400)
	for _, test := range []struct{ text, want string }{
		{head + "plan:\n\ttotal: 5", "not valid YAML"},
		{head + "---\nplan: {total: 5}", "a second document"},
		{"format_version: 2\nnew_key: 1", "answers format 2, and this rungcheck reads up to 1; upgrade rungcheck"},
		{head + "format_version: one", "write format_version: 1"},
		{head + "format_version: 0", "write format_version: 1"},
		{"plan: {total: 5}", "does not name its seller"},
		{"seler: sales.example", "did you mean seller?"},
		{"# nothing", "the file is empty"},
		{"just words", "not an answers file"},
		{head + strings.Repeat("#", MaxBytes), "limit of 1 MiB"},
		{head + aliases, "limit of 4 MiB"},
	} {
		_, err := Parse(test.text)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80q gives %v, want %q", test.text, err, test.want)
		}
	}
}

func TestAllProblemsComeAtOnceWithTheirPlaces(t *testing.T) {
	checked := check(t, sample, `plan:
  total: 2 mill USD EUR
tolerances:
  - action: increase_budget
    max_delta_percent: about 10%
  - action: extend_flight
    max_chnage: 3 days
    date: 1/2/2027
`)
	type found struct {
		Code Code
		At   Location
	}
	var got []found
	for _, problem := range checked.Problems {
		got = append(got, found{problem.Code, problem.At})
	}
	difference := cmp.Diff([]found{
		{Unreadable, Location{OwnPlan, 0, KeyTotal, 3}},
		{EarnsNothing, Location{Tolerances, 0, "max_delta_percent", 6}},
		{Malformed, Location{Tolerances, 1, "", 8}},
		{Unreadable, Location{Tolerances, 1, KeyDate, 9}},
	}, got)
	if difference != "" {
		t.Error(difference)
	}
}

func TestTermsAsPeopleTypeThem(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"Cancellation:\r\n  Notice: 2 weeks\r\n  Fee: Fixed fee\r\n  Amount: €2 500,50\r\n  Source: Order #12\r\n" +
			"  Date: 31/01/2027\r\n", "14 days or a fee of 2,500.50 EUR"},
		{"cancellation: {notice: 14 days’ notice, fee: fixed_fee, amount: 48k GBP, " + sourced + "}", "48,000 GBP"},
		{"cancellation: {notice: 1 month, fee: percent_remaining, percent: 25 percent, " + sourced + "}",
			"30 days or 25%"},
		{"cancellation: {notice: none, fee: none, " + sourced + "}", "0 days or no fee"},
		{"actions: {action: cancel, modes: requires-approval, done_within: 48 hrs, minimum_notice: 1 day, " +
			sourced + "}", `takes "72 hours"`},
		{"actions: {action: pause, modes: self_serve, done_within: n/a, expires: never, " + sourced + "}",
			`takes "0 days"`},
		{"tolerances: {action: increase_budget, max_result_amount: 1.2m USD, " + sourced + "}", `"1200000"`},
		{"tolerances: {action: decrease_budget, min_result_amount: $5k, " + sourced + "}", `"unit":"$"`},
		{"tolerances: {action: extend_flight, latest_result: 31st March 2027, " + sourced + "}",
			"2027-03-31T00:00:00Z"},
		{"tolerances: {action: shorten_flight, earliest_result: 2027-03-01, " + sourced + "}", "earliest_result"},
		{"tolerances: {action: add_packages, max_result_count: ten, " + sourced + "}", `"10"`},
	} {
		checked := check(t, sample, test.text)
		got := describe(checked.For("ctv_sport"))
		if !strings.Contains(got, test.want) || len(checked.Problems) > 0 {
			t.Errorf("%q reads as %q, want %q\n%s", test.text, got, test.want, notesOf(checked))
		}
	}
}

func TestAFeeWithNoNoticeAlwaysApplies(t *testing.T) {
	for _, notice := range []string{"0 days", "0 hrs", "none", "No notice needed", "any time"} {
		text := "cancellation: {notice: " + notice + ", fee: percent_remaining, percent: 25%, " + sourced + "}"
		policy := check(t, sample, text).For("").Policy
		if policy == nil || policy.String() != "always 25% of what is left" {
			t.Errorf("%q reads as %v", notice, policy)
		}
	}
}

func TestAnUnfinishedPolicyIsAFloorInTheSellersCopyToo(t *testing.T) {
	for given, want := range map[string]string{
		"fee: full_commitment":            "at least 0 days or the whole budget",
		"notice: TBD, percent: 90%":       "at least 0 days or 90% of what is left",
		"notice: 60 days, fee: fixed_fee": "at least 60 days or no fee",
	} {
		checked := check(t, sample, "cancellation: {"+given+", "+sourced+"}")
		copied, err := Parse(checked.SellersCopy([]string{"ctv_us"}))
		if err != nil {
			t.Fatal(err)
		}
		got := describe(checked.For("ctv_us"))
		inCopy := describe(Check(copied, sample).For("ctv_us"))
		if got != want || inCopy != want {
			t.Errorf("%s reads as %q, and in the copy as %q", given, got, inCopy)
		}
	}
}

func TestAFilePastedFromAnEmailOrAChat(t *testing.T) {
	const text = head + "cancellation:\n  - notice: 14 days\n    fee: none\n    source: IO 7\n    date: 2027-01-05\n"
	for _, pasted := range []string{strings.ReplaceAll(text, " ", "\u00a0"), "```yaml\n" + text + "```\n"} {
		file, err := Parse(pasted)
		if err != nil {
			t.Fatalf("%q: %v", pasted, err)
		}
		policy := Check(file, sample).For("").Policy
		if policy == nil || policy.Notice.Count() != 14 || policy.Source.Document != "IO 7" {
			t.Errorf("%q reads as %v", pasted, policy)
		}
	}
}

func TestATermCarriesItsSource(t *testing.T) {
	checked := check(t, sample, "cancellation:\n- notice: 1 day\n  fee: none\n  products: ctv_us\n"+
		"  source: Order #12\n  date: 15th January 2027\n  expires: 31 Dec 2027")
	want := &terms.Source{
		Origin: terms.Written, Document: "Order #12", Date: "2027-01-15", Expires: "2027-12-31", Named: true, Line: 3,
	}
	difference := cmp.Diff(want, checked.For("ctv_us").Policy.Source)
	if difference != "" {
		t.Error(difference)
	}
}

func TestWhatEarnsNothingSaysWhy(t *testing.T) {
	const limit = "tolerances: {action: increase_budget, max_delta_percent: 10%, "
	for _, test := range []struct{ text, want string }{
		{limit + "source: Email}", "line 2 earns nothing: the limit on increase_budget needs a source and a date"},
		{limit + "source: Not in writing, date: 2027-01-05}", "is not in writing"},
		{limit + "source: Not in writing, in_writing: yes, date: 2027-01-05}", "is not in writing"},
		{limit + "source: Phone call, date: 2027-01-05}", "add in_writing: yes"},
		{limit + "in_writing: no, " + sourced + "}", "was only said"},
		{limit + "in_writing: only said, " + sourced + "}", "was only said"},
		{limit + "expires: TBD, " + sourced + "}", "too vague"},
		{"tolerances: {action: increase_budget, max_change: 3 days, " + sourced + "}",
			"which takes max_delta_percent or max_delta_amount or max_result_amount"},
		{"actions: {action: cancel, modes: self_serve, minimum_notice: a few days, " + sourced + "}", "not a length"},
		{"actions: {action: cancel, modes: self_serve, done_within: about 9 days, " + sourced + "}", "too vague"},
		{"actions: {action: cancel, done_within: 2 days, " + sourced + "}", "how the change goes through"},
		{"cancellation: {notice: 14 days, fee: fixed_fee, " + sourced + "}", "its percent or amount"},
	} {
		checked := check(t, sample, test.text)
		earned := checked.For("")
		earned.Floors = nil // they can only make terms harsher
		if !earned.IsZero() || checked.Err() != nil || !strings.Contains(notesOf(checked), test.want) {
			t.Errorf("%q gives %q and %q, want %q", test.text, describe(checked.For("")), notesOf(checked), test.want)
		}
	}
}

func TestAnEntryWithAMistakeEarnsNothing(t *testing.T) {
	checked := check(t, sample, "tolerances:\n"+
		"- {action: increase_budget, max_delta_percent: $500, max_delta_amount: 9 USD, "+sourced+"}\n"+
		"- {action: extend_flight, max_change: 3 days, "+sourced+"}")
	tolerances := checked.For("").Tolerances
	if len(tolerances) != 1 || tolerances[0].Action != "extend_flight" || checked.Err() == nil {
		t.Errorf("got %v and %v", tolerances, checked.Err())
	}
}

func TestTwoTermsOnOneGround(t *testing.T) {
	const first = "cancellation:\n- {notice: 1 day, fee: none, source: IO, date: 2026-01-05, expires: 2026-12-31}\n"
	renewed := check(t, sample, first+"- {notice: 9 days, fee: none, "+sourced+"}")
	got := describe(renewed.For(""))
	if !strings.HasPrefix(got, "9 days") || renewed.Err() != nil {
		t.Errorf("a renewal gives %q, %v", got, renewed.Err())
	}
	rivals := check(t, sample, first+"- {notice: 9 days, fee: none, source: IO, date: 2026-06-01, products: all}")
	const refusal = "line 4: the cancellation policy is also given in line 3"
	if !rivals.For("").IsZero() || !strings.Contains(fmt.Sprint(rivals.Err()), refusal) {
		t.Errorf("rivals give %q, %v", describe(rivals.For("")), rivals.Err())
	}
}

func TestThePlan(t *testing.T) {
	for text, want := range map[string]string{
		"{total: 2 mil, reallocation_threshold: 5k USD}": "a total of 2,000,000 USD; " +
			"a person approves reallocations above 5,000 USD",
		"{reallocation_threshold: Unlimited}":       "unlimited reallocation",
		"{governance_mode: usually advisory}":       "governance in advisory mode",
		"{total: 5 UDS, reallocation_threshold: 1}": "",
	} {
		plan := check(t, sample, "plan: "+text).Plan
		stored, err := plan.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		var again Plan
		err = again.UnmarshalJSON(stored)
		if plan.String() != want || again.String() != want || err != nil {
			t.Errorf("%s reads as %q, and from %s as %q, %v", text, plan, stored, again, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("seller: a.example\ntolerances: [{action: extend_flight, max_change: 3 days, source: s, date: 2027-01-02}]")
	f.Add("seller: &a x\nactions:\n- &b {action: pause, modes: [self_serve], products: [*a], " +
		"source: *a, date: 2 Jan 2027}\n- *b")
	f.Add("seller: x\ncancellation: {notice: campaign, fee: none, products: Live sport, source: s, date: 2027-01-02}")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		if err != nil {
			return
		}
		checked := Check(file, sample)
		policy := checked.For("ctv_sport").Policy
		if policy != nil && (policy.Source.Date == "" || policy.Fee.Type == "" || policy.Notice.IsZero()) {
			t.Errorf("a policy that is not whole counts: %+v", policy)
		}
		again, err := Parse(checked.SellersCopy([]string{"ctv_sport"}))
		if err != nil {
			t.Fatal(err)
		}
		got := describe(Check(again, sample).For("ctv_sport"))
		want := describe(checked.For("ctv_sport"))
		if got != want {
			t.Errorf("the seller's copy gives %q, and the file %q", got, want)
		}
	})
}
