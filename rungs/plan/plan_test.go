package plan_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// answering returns the full seller, with more members in its catalogue's reply.
func answering(members fixtures.Object) *fixtures.Seller {
	seller := fixtures.Full()
	seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		if c.Tool != "get_products" {
			return false
		}
		members["products"] = seller.Products
		fixtures.WriteJSON(w, http.StatusOK, c.Result(fixtures.Structured(members)))
		return true
	}
	return seller
}

func TestALineIsNoCheaperOrFreerThanIsKnown(t *testing.T) {
	partial := fixtures.Object{"pagination": fixtures.Object{"has_more": false, "total_count": 9}}
	locked := fixtures.Full()
	locked.Token = fixtures.DemoToken
	tests := []struct {
		name     string
		seller   *fixtures.Seller
		products []string
		doubt    plan.Doubt
		rung     rungs.Rung
	}{
		{"the whole catalogue", fixtures.Full(), nil, "", 4},
		{"a product that did not come back", fixtures.Full(), []string{"ctv_prime", "gone"}, plan.MissingProducts, 1},
		{"no product that came back", fixtures.Full(), []string{"gone"}, plan.NotScored, 0},
		{"a sample", fixtures.Full().Without("buying_modes"), nil, plan.Sample, 1},
		{"a sample with the named product", fixtures.Full().Without("buying_modes"), []string{"ctv_prime"}, "", 4},
		{"a partial catalogue", answering(partial), nil, plan.Partial, 1},
		{"a partial catalogue with the named product", answering(partial), []string{"ctv_prime"}, "", 4},
		{"a sandbox", answering(fixtures.Object{"sandbox": true}), []string{"ctv_prime"}, plan.Sandbox, 1},
		{"no credentials", locked, nil, plan.NotScored, 0},
	}
	for _, test := range tests {
		line := check(t, "North", test.seller).line("90000 USD", test.products...)
		want := "90,000 USD"
		if test.doubt == "" {
			want = "29,250 USD"
		}
		risk := line.Risk()
		if line.Doubt() != test.doubt || risk.String() != want || risk.Known != (test.doubt == "") {
			t.Errorf("%s: doubt %q, risk %+v", test.name, line.Doubt(), risk)
		}
		if line.Rung() != test.rung || test.doubt != "" && len(line.Autonomy().Alone) > 1 {
			t.Errorf("%s: rung %d, and the agent may %v", test.name, line.Rung(), line.Autonomy().Alone)
		}
	}
}

func TestALineWhoseAnswersCannotBeReadCountsInFull(t *testing.T) {
	line := check(t, "North", fixtures.Full()).line("90000 USD")
	line.Problem = wording.Say("the answers have a mistake")
	result, _ := line.Result(0)
	if line.Risk().String() != "90,000 USD" || line.Rung() != 1 || result != rungs.Inconclusive {
		t.Errorf("risk %v, rung %d, result %d", line.Risk(), line.Rung(), result)
	}
}

func TestAMistakeIsPricedOnWhatIsLeftOfTheFlight(t *testing.T) {
	north := check(t, "North", fixtures.Full())
	for start, want := range map[string]string{
		"2027-04-01": "29,250 USD",
		"2027-03-11": "29,250 USD", // it starts today
		"2027-03-01": "21,750 USD", // 9,000 unnoticed, and a quarter of 17 days
		"2027-02-10": "3,000 USD",  // today is its last day
		"2027-02-09": "0 USD",
	} {
		buy := buyOf(t, "90000 USD")
		buy.Start, _ = time.Parse(time.DateOnly, start)
		buy.FlightDays = 30
		if got := north.lineOf(buy).Risk(); got.String() != want || !got.Known {
			t.Errorf("from %s: %+v, want %s", start, got, want)
		}
	}
}

func TestTotalsKeepCurrenciesApart(t *testing.T) {
	north := check(t, "North", fixtures.Full())
	euros := unchecked(t, "")
	euros.Currency = "EUR"
	tests := map[string]struct {
		lines []*plan.Line
		want  []string
	}{
		"two currencies": {
			[]*plan.Line{north.line("90000 USD"), north.line("1000.10 EUR"), unchecked(t, "10000 USD")},
			[]string{"up to 39250 of 100000 USD", "325.03 of 1000.1 EUR"},
		},
		"a sign is the one dollar of the products, or else of the plan": {
			[]*plan.Line{north.line("$90000"), unchecked(t, "$10000"), unchecked(t, "5000")},
			[]string{"up to 44250 of 105000 USD"},
		},
		"a sign that could be either dollar stays apart": {
			[]*plan.Line{unchecked(t, "1 USD"), unchecked(t, "2 CAD"), unchecked(t, "$4")},
			[]string{"up to 1 of 1 USD", "up to 2 of 2 CAD", "up to 4 of 4 $"},
		},
		"a missing budget in one currency": {
			[]*plan.Line{north.line("90000 USD"), north.line("1000 EUR"), euros},
			[]string{"29250 of 90000 USD", "325 of 1000 EUR, incomplete"},
		},
		"a missing budget in any currency": {
			[]*plan.Line{north.line("90000 USD"), north.line("1000 EUR"), unchecked(t, "")},
			[]string{"29250 of 90000 USD, incomplete", "325 of 1000 EUR, incomplete"},
		},
		"a free line": {[]*plan.Line{north.line("0 USD")}, []string{"0 of 0 USD"}},
	}
	for name, test := range tests {
		var got []string
		for _, total := range plan.Assess("", test.lines).Totals {
			text := fmt.Sprintf("%s of %s %s", total.Cost, total.Budget, total.Currency)
			if !total.Known {
				text = "up to " + text
			}
			if total.Incomplete {
				text += ", incomplete"
			}
			got = append(got, text)
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTheMostAtRiskComesFirstWhateverItsBudget(t *testing.T) {
	large := check(t, "Large", fixtures.Full()).line("90000 USD")
	small := check(t, "Small", committed()).line("40000 USD")
	none := unchecked(t, "")
	ranked := plan.Assess("", []*plan.Line{none, large, small}).ByRisk()
	if ranked[0] != small || ranked[1] != large || ranked[2] != none {
		t.Errorf("got %s, %s and %s", ranked[0].Name, ranked[1].Name, ranked[2].Name)
	}
}

func TestTheBestRequestIsTheSmallestThatSavesMost(t *testing.T) {
	noFee := fullWith("cancellation_policy", fixtures.Policy(7, fixtures.Object{"type": "none"}))
	noFee.Products[0]["allowed_actions"] = []fixtures.Object{fixtures.Action("pause", "self_serve")}
	bare := fixtures.Full().Without("allowed_actions", "cancellation_policy")
	tests := []struct {
		name           string
		seller         *fixtures.Seller
		cancel, policy bool
		saves          string
	}{
		{"a full commitment", committed(), false, true, "60750"},
		{"no cancel, and no fee", noFee, true, false, "81000"},
		{"a bare product", bare, true, true, "60750"},
	}
	for _, test := range tests {
		line := check(t, "North", test.seller).line("90000 USD")
		got := plan.Assess("", []*plan.Line{line}).Totals[0].Request
		if got.Cancel != test.cancel || (got.Policy != nil) != test.policy || got.Saves.String() != test.saves {
			t.Errorf("%s: %+v", test.name, got)
		}
	}
	good := check(t, "North", fixtures.Full()).line("90000 USD")
	if got := plan.Assess("", []*plan.Line{good}).Totals[0].Request; got != nil {
		t.Errorf("a seller that has the usual terms is asked for %+v", got)
	}
}

func TestTheBestRequestAddsUpASellersLinesAndSkipsThoseInDoubt(t *testing.T) {
	one := check(t, "One", committed())
	two := check(t, "Two", committed())
	doubtful := one.line("900000 USD", "ctv_prime", "gone")
	lines := []*plan.Line{one.line("100000 USD"), two.line("60000 USD"), two.line("60000 USD"), doubtful}
	total := plan.Assess("", lines).Totals[0]
	if total.Request.Seller.Name != "Two" || total.Request.Saves.String() != "81000" {
		t.Errorf("got %+v", total.Request)
	}
	if total.LargestInDoubt() != doubtful {
		t.Errorf("the largest line in doubt is %+v", total.LargestInDoubt())
	}
}

func TestALineThatWasNotCheckedWithTheRestIsNamed(t *testing.T) {
	seller := check(t, "Acme", fixtures.Full())
	today := seller.line("10 USD")
	thisMorning := seller.line("20 USD")
	lastMonth := seller.line("30 USD")
	thisMorning.Card.ObservedAt = checkedAt.Add(-3 * time.Hour)
	lastMonth.Card.ObservedAt = checkedAt.AddDate(0, -1, 0)
	lagging := plan.Assess("", []*plan.Line{today, thisMorning, lastMonth, unchecked(t, "40 USD")}).Lagging()
	if len(lagging) != 1 || lagging[0] != lastMonth {
		t.Errorf("the lines that lag are %v", lagging)
	}
}
