package rungs

import (
	"testing"

	"rungcheck/probe/evidence"
)

func TestBestAnswersShowHowFarWritingCanLiftASeller(t *testing.T) {
	for name, test := range map[string]struct {
		trial trial
		want  Rung
	}{
		"its tools lack fields":  {without("allowed_actions", "paused", "plan_id", "revision", "governance_aware"), 1},
		"no terms are published": {without("allowed_actions", "cancellation_policy"), 4},
		"limits are missing":     {theAction(conditional("increase_budget")), 4},
		"changes need approval":  {listing(onApproval("increase_budget", "P2D")), 2},
		"the fee is everything":  {charging(object{"type": "full_commitment"}), 3},
	} {
		record := test.trial.record()
		card, err := ScoreDraft(record, evidence.Options{}, BestAnswers(test.trial.score(t)))
		if err != nil {
			t.Fatal(err)
		}
		if card.Documented != test.want || len(card.Documents.Answers.Problems) > 0 {
			documents := card.Documents
			t.Errorf("%s: want rung %d: %s %v", name, test.want, documents.Verdict, documents.Answers.Problems)
		}
	}
}
