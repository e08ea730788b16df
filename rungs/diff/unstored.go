package diff

import (
	"slices"
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// A new side of rubric 1, without its evidence, may lack the very term that changed. That
// is lost visibility where the scorecard has a sign of such a term, and else only a notice.

// bothInPart reports whether the sides are of two probes, and have only what rubric 1 stored.
func (c *comparison) bothInPart() bool {
	return c.old.termsInPart && c.new.termsInPart && c.old.evidence != c.new.evidence
}

// mayHideLimits reports whether the new side has actions of which it cannot show that they have no limits.
func (c *comparison) mayHideLimits() bool {
	hasUnquoted := func(p product) bool { return len(p.group.unquoted) > 0 }
	return c.new.termsInPart && c.old.evidence != c.new.evidence && slices.ContainsFunc(c.new.products, hasUnquoted)
}

// unreadLimits returns a change for each action whose limits the new side shows signs of
// having dropped. It leaves the two entries comparable in all else.
func unreadLimits(was, now *terms.Terms, pair *pair) []Change {
	var unknown []Change
	for i := range now.Actions {
		entry := &now.Actions[i]
		if !slices.Contains(pair.new.unquoted, entry.Name) || len(entry.Limits) > 0 {
			continue
		}
		earlier := &terms.Action{}
		at := slices.IndexFunc(was.Actions, func(old terms.Action) bool { return old.Name == entry.Name })
		if at >= 0 {
			earlier = &was.Actions[at]
		}
		change := Change{Kind: LostVisibility, Topic: OfTerm, Aspect: terms.OfLimits, Old: NotStored, New: NotStored}
		change.Action = entry.Name
		switch {
		case ignoredForExtraKey(*entry) && ignoredForExtraKey(*earlier):
			entry.Ignored = ""
			earlier.Ignored = ""
		case !entry.Counts() || entry.NeedsLimits():
			continue // whatever it has, the buyer cannot use it
		case len(earlier.Limits) > 0: // they were lifted, or can no longer be read
			change.Old = Term{terms.Value{State: terms.Stated, Limits: earlier.Limits}}
			entry.Limits = earlier.Limits
		case entry.Name == pair.new.cutInLimits && entry.Name != pair.old.cutInLimits && !earlier.LimitsInvalid():
			// It has come to have constraints, which rubric 1 could not read.
		default:
			continue
		}
		unknown = append(unknown, change)
	}
	return unknown
}

// actionCutInLimits names the action in whose constraints a group's quotation ends, if any.
func actionCutInLimits(scored *rungs.Group) string {
	ref := rungs.FindingIn(scored.Checks, actionsGate).Evidence
	whole, rest := splitQuotation(ref)
	if len(whole) >= len(scored.Actions) || !strings.Contains(rest, `"constraints"`) {
		return ""
	}
	return scored.Actions[len(whole)].Name
}

// compareConflicts reports a written term that two scorecards of rubric 1 show to exist, and do not store.
func (c *comparison) compareConflicts() {
	if !c.bothInPart() || !c.old.hasAnswers || !c.old.conflict && !c.new.conflict {
		return
	}
	change := Change{Kind: LostVisibility, Topic: OfAnswers, Old: NotStored, New: NotStored}
	if c.new.conflict {
		change.New = InConflict
	}
	c.add(change)
}
