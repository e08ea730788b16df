package plan_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/shopspring/decimal"

	"rungcheck/fixtures"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
)

// limited returns a seller on rung 4 whose agent may raise the budget within constraints.
func limited(constraints fixtures.Object) *fixtures.Seller {
	seller := fixtures.Full()
	raise := fixtures.Action("increase_budget", "conditional_self_serve")
	constraints["kind"] = "budget"
	raise["constraints"] = constraints
	product := seller.Products[0]
	product["allowed_actions"] = append(product["allowed_actions"].([]fixtures.Object), raise)
	return seller
}

func dollars(amount int) fixtures.Object { return fixtures.Object{"amount": amount, "currency": "USD"} }

func asking(amount int64, currency terms.Currency) plan.Asked {
	return plan.Asked{Amounts: []terms.Money{{Amount: decimal.NewFromInt(amount), Currency: currency}}}
}

func TestEachThresholdHasItsBasis(t *testing.T) {
	tenth := fixtures.Object{"max_delta_percent": 10}
	tests := []struct {
		name   string
		seller *fixtures.Seller
		asked  plan.Asked
		basis  plan.Basis
		amount string
	}{
		{"below rung 3, whatever is asked", fixtures.Full().Without("revision"), asking(500, ""), plan.ByRung, "0"},
		{"as asked", limited(tenth), asking(20000, ""), plan.ByAsking, "20000"},
		{"asked in another currency", limited(tenth), asking(500, "EUR"), plan.BySeller, "9000"},
		{"asked for the total", limited(tenth), asking(90000, "USD"), plan.BySeller, "9000"},
		{"asked for more, with no limit", fixtures.Full(), asking(100000, ""), plan.ByDefault, "0"},
		{"neither", fixtures.Full(), plan.Asked{}, plan.ByDefault, "0"},
		{"unlimited, below rung 5", fixtures.Full(), plan.Asked{Unlimited: true}, plan.ByDefault, "0"},
		{
			"the smaller of two limits",
			limited(fixtures.Object{"max_delta_percent": 10, "max_delta_amount": dollars(2500)}),
			plan.Asked{}, plan.BySeller, "2500",
		},
		{
			"a limit on the result",
			limited(fixtures.Object{"max_result_amount": dollars(91000)}),
			plan.Asked{}, plan.BySeller, "1000",
		},
		{
			"a limit that is the total",
			limited(fixtures.Object{"max_delta_percent": 100}),
			plan.Asked{}, plan.ByDefault, "0",
		},
	}
	for _, test := range tests {
		lines := []*plan.Line{check(t, "North", test.seller).line("90000 USD")}
		got := plan.NewDraft(plan.Assess("", lines), test.asked).Plans[0].Threshold
		if got.Basis != test.basis || got.Amount.String() != test.amount {
			t.Errorf("%s: %s by %s", test.name, got.Amount, got.Basis)
		}
	}
}

func TestLinesAreGroupedByCurrencyAndByWhatTheirRungAllows(t *testing.T) {
	four := check(t, "Four", fixtures.Full())
	broken := check(t, "Broken", fixtures.Full()).line("7 USD")
	broken.Card.AddBreaches([]rungs.Breach{{Products: []string{"ctv_prime"}}})
	ended := buyOf(t, "8 USD")
	ended.Start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	lines := []*plan.Line{
		four.line("1000 USD"), four.line("2000 USD"), four.line("4000 EUR"),
		check(t, "Three", committed()).line("300 USD"),
		check(t, "Two", fixtures.Full().Without("revision")).line("20 USD"),
		check(t, "One", fixtures.Full().Without("allowed_actions")).line("10 USD"),
		broken,
		unchecked(t, "5000 USD"), four.line(""), four.lineOf(ended),
	}
	draft := plan.NewDraft(plan.Assess("", lines), plan.Asked{})
	var got []string
	for _, each := range draft.Plans {
		got = append(got, fmt.Sprintf("rung %d: %s from %d", each.Rung, each.Total, len(each.Sellers())))
	}
	for _, left := range draft.LeftOut {
		got = append(got, left.Why.String())
	}
	want := []string{
		"rung 4: 4,000 EUR from 1", "rung 1: 37 USD from 3", "rung 3: 300 USD from 1", "rung 4: 3,000 USD from 1",
		"it could not be scored", "it has no budget", "its flight has ended",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestASellerIsApprovedOnlyOnTheRungOfItsLowestLine(t *testing.T) {
	seller := committed()
	seller.Products = append(seller.Products, fixtures.FullProduct("ctv_news", "News"))
	north := check(t, "North", seller)
	broken := north.line("", "ctv_news")
	broken.Card.AddBreaches([]rungs.Breach{{Products: []string{"ctv_news"}}})
	ended := buyOf(t, "8 USD", "ctv_prime")
	ended.Start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		other *plan.Line
		want  rungs.Rung
	}{
		"a line on rung 3":               {north.line("500 USD", "ctv_prime"), 3},
		"one in another currency":        {north.line("500 EUR", "ctv_prime"), 3},
		"a broken promise, and no money": {broken, 1},
		"a line that has ended":          {north.lineOf(ended), 4},
	} {
		lines := []*plan.Line{north.line("1000 USD", "ctv_news"), test.other}
		draft := plan.NewDraft(plan.Assess("", lines), plan.Asked{})
		for _, governed := range draft.Plans {
			if governed.Rung != test.want || (len(draft.Lowered) == 0) != (test.want == 4) {
				t.Errorf("beside %s: rung %d, with %d lines lowered", name, governed.Rung, len(draft.Lowered))
			}
		}
	}
}
