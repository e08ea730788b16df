package command

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
)

// writeDraft drafts sync_plans for a plan with a line on each of rungs 1, 4 and 5, and one that is not scored.
func writeDraft(t *testing.T, flags string) (draft, screen string) {
	t.Helper()
	t.Chdir(t.TempDir())
	start := func(seller *fixtures.Seller) string { return fixtures.Start(t, seller).URL }
	writeFile(t, "spring.csv", "name,url,budget,start,end,governance\n"+
		"One,"+start(fixtures.Full().Without("allowed_actions"))+",1000.50 EUR,,,\n"+
		"Four,"+start(fixtures.Full())+",90000 USD,2099-03-01,2099-03-30,\n"+
		"Five,"+start(fixtures.Full())+",40000 USD,2099-04-01,2099-04-02,"+start(fixtures.Governor(30))+"\n"+
		"No seller,"+start(fixtures.Governor(30))+",7000 USD,,,\n")
	screen = expect(t, "plan spring.csv --sync-plans draft.json "+flags, 3)
	return readFile(t, "draft.json"), strings.Join(strings.Fields(screen), " ")
}

func TestADraftForTheGovernanceAgentIsExplainedInTheReport(t *testing.T) {
	text, screen := writeDraft(t, "--brand acme.example --threshold 5000 --threshold unlimited")
	var draft struct {
		Plans []struct {
			PlanID      string `json:"plan_id"`
			Budget      map[string]any
			Flight      struct{ Start, End string }
			Sellers     []string `json:"approved_sellers"`
			HumanReview bool     `json:"human_review_required"`
		}
	}
	if err := json.Unmarshal([]byte(text), &draft); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, each := range draft.Plans {
		got = append(got, fmt.Sprintf("%s %v %d %v", each.PlanID, each.Budget, len(each.Sellers), each.HumanReview))
	}
	want := []string{
		"spring-acme.example-eur-reviewed map[currency:EUR reallocation_threshold:0 total:1000.5] 1 true",
		"spring-acme.example-usd-rung-4 map[currency:USD reallocation_threshold:5000 total:90000] 1 false",
		"spring-acme.example-usd-rung-5 map[currency:USD reallocation_unlimited:true total:40000] 1 false",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
	if flight := draft.Plans[1].Flight; flight.Start != "2099-03-01T00:00:00Z" || flight.End != "2099-03-30T23:59:59Z" {
		t.Errorf("the flight is %+v", flight)
	}
	for _, phrase := range []string{
		"0, because below rung 3", "5,000 USD, as you asked", "Unlimited, as you asked",
		"90,000 USD: the budget of Four", "No seller is in no plan, because it could not be scored",
	} {
		if !strings.Contains(screen, phrase) {
			t.Errorf("want %q in %s", phrase, screen)
		}
	}
}

func TestADraftIsNeverUnlimitedUnasked(t *testing.T) {
	if text, _ := writeDraft(t, ""); strings.Count(text, `"reallocation_threshold": 0`) != 3 {
		t.Errorf("got %s", text)
	}
}
