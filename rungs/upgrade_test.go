package rungs

import (
	"fmt"
	"os"
	"testing"

	"rungcheck/rungs/terms"
)

func TestAScorecardOfRubric1ReadsIntoTypedTerms(t *testing.T) {
	file, err := os.Open("../cmd/internal/command/testdata/released/1/scorecard.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var card *Scorecard
	for card, err = range ReadScorecards(file) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if card.Ceiling != 2 || card.Documented != 4 {
		t.Errorf("its rungs became %d and %d", card.Ceiling, card.Documented)
	}
	group := card.Groups[0]
	if group.ActionsSeen.State != terms.Stated || group.Policy.String() != "14 days notice, or 25% of what is left" {
		t.Errorf("its terms are %+v", group.Terms())
	}
	if got := fmt.Sprint(group.Promises.Tolerances); got != "[{increase_budget up to 10%}]" {
		t.Errorf("its promises are %s", got)
	}
	// It lists no cancel, which rubric 1 did not ask for.
	if got := card.Cost.String(); got != "up to 50,000 USD" || group.Undo.Cost != "50000.00" {
		t.Errorf("a mistake costs %s, and %s in its undo", got, group.Undo.Cost)
	}
}
