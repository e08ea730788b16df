package diff

import (
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// A stored scorecard keeps the rubric that it was scored under. Across two rubrics,
// terms are compared as ever, since no rubric changes what a seller publishes, and an
// outcome that no term accounts for is put down to the rubric.

// rubricExplains reports whether a finding that moved, with no change in the terms
// behind it, may only have been judged differently.
func (c *comparison) rubricExplains(lower Finding) bool {
	if !c.rubricsDiffer() {
		return false
	}
	// A field that is missing or hidden is so under any rubric.
	return lower.rule().PerProduct() || (!lower.Missing() && !lower.Unseen)
}

// generalPromises returns the written terms for all products. Rubric 1 stored them only
// under each product, so there they are those that every product had.
func generalPromises(card *rungs.Scorecard) terms.Promises {
	if card.RubricVersion > 1 || len(card.Groups) == 0 {
		return card.Documents.General
	}
	first := pack(card.Groups[0].Promises)
	if slices.ContainsFunc(card.Groups, func(g *rungs.Group) bool { return pack(g.Promises) != first }) {
		return terms.Promises{}
	}
	return card.Groups[0].Promises
}
