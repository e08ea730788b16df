package rungs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

func TestTheVerdict(t *testing.T) {
	sandbox := without()
	sandbox.beside = object{"sandbox": true}
	for _, test := range []struct {
		trial trial
		want  string
	}{
		{without(), "Rung 4 (Post-hoc) is the highest you can verify. Rung 5 is up to your own side, not the"},
		{without().governedBy(fixtures.Governor(30)), "is the highest you can verify, and it is the top"},
		{without("governance_aware"), "a promise to consult your governance agent before spending is not published"},
		{without("revision"), "A buy on hold is already binding: a mistake costs 32.5% of the budget."},
		{without().naming("ctv_prime", "ctv_prim"), "Incomplete: ctv_prim (did you mean ctv_prime?) did not come"},
		{without().naming("CTV-Prime"), "none of the products named came back: CTV-Prime (did you mean ctv_prime?)"},
		{sandbox, "Simulated data. Rung 4"},
	} {
		if got := test.trial.score(t).Verdict; !strings.Contains(got, test.want) {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestClearingARung(t *testing.T) {
	beside := func(key string, value any) trial { return trial{seller: fixtures.Full(), beside: object{key: value}} }
	briefed := beside("incomplete", []object{{"scope": "products"}})
	briefed.brief = "Podcasts"
	terminal := wording.Reader{wording.Governance: "GOVERNANCE", wording.Answers: "ANSWERS", wording.Brief: "BRIEF"}
	for _, test := range []struct {
		trial          trial
		rung           Rung
		want           Result
		advises, omits string
	}{
		{without(), 4, Passed, "", "GOVERNANCE"},
		{without(), 5, Inconclusive, "GOVERNANCE", "ANSWERS"},
		{without().hidden(), 3, Inconclusive, "ANSWERS", "GOVERNANCE"},
		{without().hidden().withAnswers(), 3, Inconclusive, "revision", "ANSWERS"},
		{without().governedBy(fixtures.Full()), 5, Inconclusive, "the seller itself", "GOVERNANCE"},
		{without("revision"), 3, Failed, "out of reach", "ANSWERS"},
		{beside("sandbox", true), 1, Inconclusive, "simulated", "BRIEF"},
		{beside("sandbox", true), 0, Passed, "", "BRIEF"},
		{beside("pagination", object{"total_count": 9}), 1, Inconclusive, "BRIEF", "ANSWERS"},
		{briefed, 1, Inconclusive, "cut short", "BRIEF"},
	} {
		got, why := test.trial.score(t).Clears(test.rung)
		said := terminal.Word(why)
		if got != test.want || !strings.Contains(said, test.advises) || strings.Contains(said, test.omits) {
			t.Errorf("rung %d gives %d, want %d: %s", test.rung, got, test.want, said)
		}
	}
}

func TestTiesAreRankedByTheCostOfAMistake(t *testing.T) {
	dear := charging(percent(0.4)).score(t)
	cheap := charging(percent(0.1)).withBudget("1000000", "").score(t)
	cheapWithFewerGates := without("paused").and("cancellation_policy", fixtures.Policy(14, percent(0.1))).score(t)
	lower := without("revision").and("cancellation_policy", fixtures.Policy(14, percent(0))).score(t)
	want := []*Scorecard{cheap, cheapWithFewerGates, dear, lower}
	ranked := []*Scorecard{lower, dear, cheapWithFewerGates, cheap}
	slices.SortFunc(ranked, Compare)
	if !slices.Equal(ranked, want) {
		t.Errorf("the costs are ranked %s, %s, %s, %s", ranked[0].Cost, ranked[1].Cost, ranked[2].Cost, ranked[3].Cost)
	}
}

func TestTheCardHasTheHighestCostAndTheSlowestStop(t *testing.T) {
	tr := charging(percent(0.9))
	slow := with(fixtures.FullProduct("slow", "Slow"), "allowed_actions", []object{onApproval("cancel", "P1D")})
	tr.seller.Products = append(tr.seller.Products, slow)
	cost := tr.withBudget("90000", "").score(t).Cost
	if got := fmt.Sprint(cost, "; ", cost.Stopping()); got != "51,000 USD; stopping takes up to 1 day" {
		t.Errorf("got %s", got)
	}
}

func describePermissions(permissions []Permission) string {
	var texts []string
	for _, permission := range permissions {
		text := permission.Action
		if len(permission.Limits) > 0 {
			text += " " + permission.Limits.String()
		}
		if permission.Unlimited {
			text += " without limit"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

func TestWhatTheAgentMayDoAlone(t *testing.T) {
	two := theAction(raiseBy(20))
	other := []object{selfServe("cancel"), raiseBy(5), selfServe("update_pacing")}
	two.seller.Products = append(two.seller.Products,
		with(fixtures.FullProduct("other", "Other"), "allowed_actions", other))
	for _, test := range []struct {
		trial         trial
		alone, person string
	}{
		{without("allowed_actions"), "read", "commit, change"},
		{without("revision"), "read, propose", "commit, change"},
		{without("cancellation_policy"), "read, pause, decrease_budget", "commit, cancel, change"},
		{
			theAction(selfServe("increase_budget")), "read, commit, pause, increase_budget without limit",
			"cancel, change",
		},
		{two, "read, commit, increase_budget up to 5%", "cancel, change"},
		{
			without().governedBy(fixtures.Governor(30)), "read, commit, reallocate, pause, decrease_budget",
			"cancel, change",
		},
		{without().withAnswers("plan: {human_review_required: yes}"), "read", "commit, change"},
	} {
		autonomy := test.trial.score(t).Autonomy
		alone := describePermissions(autonomy.Alone)
		person := describePermissions(autonomy.NeedsPerson)
		if alone != test.alone || person != test.person {
			t.Errorf("alone: %s; with a person: %s\nwant %s; %s", alone, person, test.alone, test.person)
		}
	}
}

func TestAnUnlimitedRiseIsNeverWithinStatedLimits(t *testing.T) {
	card := theAction(selfServe("increase_budget")).score(t)
	said := fmt.Sprint(card.Ladder[2].May, card.Ladder[2].Note, card.Dials.WriteText)
	if strings.Contains(said, "within stated limits") || !strings.Contains(said, "only your own plan does") {
		t.Errorf("got %s", said)
	}
}

func describeRequests(requests []Request) string {
	var texts []string
	for _, request := range requests {
		texts = append(texts, fmt.Sprint(request.Rung, request.Gates))
	}
	return strings.Join(texts, " ")
}

func TestWhichRequestUnlocksWhichRung(t *testing.T) {
	for _, test := range []struct {
		trial      trial
		next, note string
	}{
		{without("paused"), "5 [aggregation_window]", ""},
		{
			without("revision", "cancellation_policy", "readOnlyHint"),
			"3 [revision] 4 [cancellation_policy] 5 [aggregation_window]",
			"3 [revision] 4 [cancellation_policy] 0 [read_only_hint]",
		},
		{
			without("cancellation_policy").withAnswers(writtenQuarter), "5 [aggregation_window]",
			"4 [cancellation_policy]",
		},
		{charging(fixed(5000)).withBudget("4000", ""), "4 [cancellation_policy] 5 [aggregation_window]", ""},
	} {
		card := test.trial.score(t)
		next := describeRequests(card.Requests)
		note := describeRequests(card.RequestsToSeller())
		if next != test.next || note != test.note {
			t.Errorf("next %q, in the note %q\nwant %q, %q", next, note, test.next, test.note)
		}
	}
}

func TestTheSellerIsAddressedAsYou(t *testing.T) {
	for _, tr := range []trial{
		without("sync_governance", "governance_aware", "allowed_actions").hidden(),
		listing(conditional("increase_budget"), onApproval("cancel", "")).enforcing("build_creative"),
	} {
		card := tr.score(t)
		var said []wording.Message
		for _, request := range card.RequestsToSeller() {
			said = append(said, request.Ask, request.Saw)
		}
		for _, question := range card.Questions {
			if question.Whom == TheSeller {
				said = append(said, question.Text, question.Good)
			}
		}
		note := strings.ToLower(ForSeller(wording.Join(" ", said...)))
		for _, forTheBuyer := range []string{"the seller", "your agent", "your gov", "your plan", "your spending"} {
			if strings.Contains(note, forTheBuyer) {
				t.Errorf("the note says %q: %s", forTheBuyer, note)
			}
		}
	}
}

func TestOtherTermsArePlacedByTheSameGates(t *testing.T) {
	card := without("cancellation_policy").score(t)
	granted := card.Groups[0].Terms()
	if got := card.Place(granted, card.Buy()); got.Ceiling != 3 {
		t.Errorf("its own terms are on rung %d", got.Ceiling)
	}
	granted.Policy = &terms.Policy{Notice: terms.NoTime, Fee: terms.Fee{Type: terms.FeeNone}}
	granted.PolicySeen.State = terms.Stated
	if got := card.Place(granted, card.Buy()); got.Ceiling != 4 {
		t.Errorf("with a policy they are on rung %d", got.Ceiling)
	}
	unseen := terms.Terms{ActionsSeen: terms.Presence{State: terms.NotSeen}}
	if got := card.Place(unseen, card.Buy()); got.Possible != 3 {
		t.Errorf("unseen actions could reach rung %d", got.Possible)
	}
}

func TestAScorecardReadsBackWhole(t *testing.T) {
	card := theAction(raiseBy(2)).withAnswers(writtenRaise, writtenCancel, writtenQuarter).withBudget("90000",
		"$").score(t)
	stored, err := json.Marshal(card)
	if err != nil {
		t.Fatal(err)
	}
	for read, err := range ReadScorecards(bytes.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		again, _ := json.Marshal(read)
		if diff := cmp.Diff(string(stored), string(again)); diff != "" {
			t.Errorf("(-stored +again):\n%s", diff)
		}
		group := read.Groups[0]
		if breaches := group.Terms().Breaches(group.Promises, read.Buy()); len(breaches) != 1 {
			t.Errorf("its terms give the breaches %v", breaches)
		}
	}
}

func TestEveryRuleIsComplete(t *testing.T) {
	for _, rule := range allRules {
		hasOneJudge := (rule.seller == nil) != (rule.product == nil)
		rungsFitKind := (rule.Kind == Gate) == (len(rule.Rungs) > 0)
		if FindRule(rule.ID) != rule || !hasOneJudge || !rungsFitKind {
			t.Errorf("%s is listed twice, or is not one kind of rule", rule.ID)
		}
		if slices.Contains([]string{rule.Title, rule.MetWhen, rule.Why, rule.Citation, rule.Ask.String()}, "") {
			t.Errorf("%s is not fully explained", rule.ID)
		}
		if rule.field != nil && rule.wireName == "" {
			t.Errorf("%s has a row and no name", rule.ID)
		}
	}
}
