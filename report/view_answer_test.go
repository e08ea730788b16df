package report

import (
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

func TestWhatTheAnswersChangeOrLoseIsOnTheFirstScreen(t *testing.T) {
	record := docRecord(t, fixtures.Full(), probe.Request{})
	const harsh = "cancellation: {notice: 60 days, fee: full_commitment, source: Order 7"
	for answers, want := range map[string][]string{
		harsh + ", date: 2026-01-12}": {"Danger:", "rely on rung 3 only", "Rung 4 (Post-hoc) is the highest"},
		harsh + "}":                   {"Not all of the answers were used", "needs a source and a date"},
		harsh + ", date: 2026-01-12, products: football}": {"Not all of the answers were used", "football"},
	} {
		card := docScore(t, record, evidence.Options{Answers: "seller: " + record.Target + "\n" + answers})
		for name, text := range readable(t, card, Options{}) {
			wantInOrder(t, name, text, append(want, "Your agent may", "A mistake costs", "The ceiling")...)
		}
	}
}

func TestAComparisonDoesNotBlameASellerForTheBuyersGovernance(t *testing.T) {
	card := docCard(t, fixtures.Full())
	docWants(t, compared(t, "markdown", card, card), "running total of spend (on your side)")
}
