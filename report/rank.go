package report

import (
	"slices"

	"rungcheck/rungs"
)

// rankedCard is a seller's place among others. Sellers that tie share a rank.
type rankedCard struct {
	rank int
	card *rungs.Scorecard
}

// rankCards puts the best first.
func rankCards(cards []*rungs.Scorecard) []rankedCard {
	ranked := make([]rankedCard, len(cards))
	for i, card := range slices.SortedStableFunc(slices.Values(cards), rungs.Compare) {
		ranked[i] = rankedCard{rank: i + 1, card: card}
		if i > 0 && rungs.Compare(ranked[i-1].card, card) == 0 {
			ranked[i].rank = ranked[i-1].rank
		}
	}
	return ranked
}
