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
func (c *comparison) rubricExplains(m move, lower Finding) bool {
	if !c.rubricsDiffer() {
		return false
	}
	if old, new, moved := c.movedToday(lower.ID); moved && m.rose == (new.level() > old.level()) {
		return false
	}
	// A field that is missing or hidden is so under any rubric.
	return lower.rule().PerProduct() || (!lower.Missing() && !lower.Unseen)
}

// movedToday returns a rule's findings under today's rubric, and whether both are known and differ.
func (c *comparison) movedToday(id string) (old, new Finding, moved bool) {
	old, oldKnown := c.old.today.find(id)
	new, newKnown := c.new.today.find(id)
	return old, new, oldKnown && newKnown && old.level() != new.level()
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
