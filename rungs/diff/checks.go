package diff

import (
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// compareFindings compares the seller's status, and the findings about it as a whole.
func (c *comparison) compareFindings() {
	statusChanged := c.compareStatus()
	for _, handle := range c.new.findings {
		new := handle.Value()
		old, known := c.old.findings.find(new.ID)
		if oldToday, newToday, moved := c.movedToday(new.ID); moved {
			old = oldToday
			new = newToday
		}
		switch {
		case !known, old.Outcome == rungs.NotApplicable, new.Outcome == rungs.NotApplicable:
		case old.Unseen != new.Unseen && statusChanged: // that one change says it for every finding
		case !old.Unseen && !new.Unseen && (old.tools != "" || new.tools != ""):
			c.compareMislabels(old.mislabelled(), new.mislabelled())
		case old.level() != new.level():
			c.add(c.findingChange(old, new))
		case old.Days != new.Days && old.Days > 0 && new.Days > 0:
			kind := c.governanceKind(c.direction(new.Days > old.Days))
			c.add(Change{Kind: kind, Topic: OfCheck, Rule: new.ID, Old: old, New: new})
		}
	}
}

// compareStatus reports a seller that stopped or began answering. One failure that
// turns into another, with as little seen, is no change.
func (c *comparison) compareStatus() (changed bool) {
	var kind Kind
	was, now := c.old.gatesSeen(), c.new.gatesSeen()
	switch {
	case c.old.scored() != c.new.scored():
		kind = c.unscoredKind(c.direction(c.new.scored()))
	case c.new.scored() || was == now:
		return false
	default:
		kind = c.direction(now > was).byVisibility()
	}
	c.add(Change{Kind: kind, Topic: OfCeiling, Old: c.old.standing(), New: c.new.standing()})
	return true
}

// gatesSeen counts the seller's own gates of which anything was seen.
func (s *Snapshot) gatesSeen() int {
	seen := 0
	for _, handle := range s.findings {
		finding := handle.Value()
		if !finding.Unseen && finding.ID != aggregationGate && finding.rule().Kind == rungs.Gate {
			seen++
		}
	}
	return seen
}

// unscoredKind says whose doing it is that only the higher side was scored.
func (c *comparison) unscoredKind(m move) Kind {
	nothingOffered := m.lower.fault == evidence.FaultEmpty || m.lower.fault == rungs.NoSuchProduct
	switch {
	case m.lacksCredentials():
		return m.byVisibility()
	case m.lower.Status == rungs.NotASeller:
		return m.bySeller()
	case nothingOffered && c.askedOtherwise():
		return ChangedMeasure
	}
	return m.byVisibility()
}

// compareMislabels reports writes that came to be marked read-only, or ceased to be.
func (c *comparison) compareMislabels(old, new Names) {
	order := terms.Same
	if hasOthers(new, old) {
		order = order.And(terms.Harsher)
	}
	if hasOthers(old, new) {
		order = order.And(terms.Milder)
	}
	if order != terms.Same {
		c.add(Change{Kind: kindOf(order), Topic: OfMislabels, Old: old, New: new, Unordered: order == terms.Unordered})
	}
}

// hasOthers reports whether any of the names is not among the known ones.
func hasOthers(names, known Names) bool {
	return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) })
}

// findingChange returns the change between two findings of one rule, which have different levels.
func (c *comparison) findingChange(old, new Finding) Change {
	change := Change{Topic: OfCheck, Rule: new.ID, Old: old, New: new}
	if new.level() > old.level() {
		change.Kind = c.findingKind(c.rise(), old)
	} else {
		change.Kind = c.findingKind(c.fall(), new)
	}
	return change
}

// findingKind says whose doing it is that the lower side has this finding.
func (c *comparison) findingKind(m move, lower Finding) Kind {
	restsOnBudget := lower.Reason == rungs.ReasonCommitment || lower.Reason == rungs.ReasonCurrency
	switch {
	case lower.ID == aggregationGate && lower.Unseen && m.lower.governance != "":
		return m.byVisibility()
	case lower.ID == aggregationGate:
		return c.governanceKind(m)
	case c.rubricExplains(m, lower):
		return ChangedMeasure
	case lower.Unseen:
		return m.byVisibility()
	case lower.ID == tolerancesGate && lower.Outcome == rungs.Unknown && m.lower.limitsHidden:
		return m.byVisibility()
	case restsOnBudget && c.budgetsDiffer(), c.yardstickExplains(lower):
		return ChangedMeasure
	case lower.Missing(), lower.Reason == rungs.ReasonMismatch:
		return m.byAbsence()
	}
	return m.bySeller()
}

// yardstickExplains reports whether a finding moved only with the release that the seller is measured by.
func (c *comparison) yardstickExplains(lower Finding) bool {
	if c.old.yardstick == c.new.yardstick {
		return false
	}
	if lower.Reason == rungs.ReasonCreateOnly {
		// A seller that upgrades, and declares no more than before, has lost the rung by its own doing.
		return c.old.choices.Release != c.new.choices.Release || c.old.limitsHidden || c.new.limitsHidden
	}
	return lower.ID == surfaceSafeguard || lower.ID == requiredFields
}

// governanceKind is the kind of a move in what the buyer's governance agent declares.
func (c *comparison) governanceKind(m move) Kind {
	if c.governanceDiffers() {
		return ChangedMeasure
	}
	return m.bySeller()
}
