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

// alignRubrics makes two sets of terms comparable, if only one was read under rubric 1.
func (c *comparison) alignRubrics(old, new *terms.Terms, pair *pair) {
	switch {
	case !c.rubricsDiffer():
	case c.old.rubric == 1:
		fillUnread(old, *new, pair.old.findings)
	case c.new.rubric == 1:
		fillUnread(new, *old, pair.new.findings)
	}
}

// fillUnread takes from terms read under a later rubric what rubric 1 did not store. It
// ignored an entry with an extra key, with its limits, and dropped any limits that it found invalid.
func fillUnread(first *terms.Terms, later terms.Terms, judged findings) {
	tolerances, _ := judged.find(tolerancesGate)
	for i := range first.Actions {
		entry := &first.Actions[i]
		counterpart, listed := later.Action(entry.Name)
		if !listed || len(entry.Limits) > 0 {
			continue
		}
		knownModes := !slices.ContainsFunc(entry.Modes, func(mode terms.Mode) bool { return !mode.Known() })
		wronglyIgnored := entry.Ignored != "" && entry.Kind() != "" && knownModes
		if wronglyIgnored {
			entry.Ignored = ""
		}
		if wronglyIgnored || counterpart.LimitsInvalid() || tolerances.Reason == rungs.ReasonInvalid {
			entry.Limits = counterpart.Limits
			entry.LimitsProblem = counterpart.LimitsProblem
		}
	}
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
