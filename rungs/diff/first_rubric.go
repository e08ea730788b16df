package diff

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
)

// Rubric 1 stored neither the limits that it could not read, nor a written term that a
// published one overrode. They are taken from the evidence, else from what the scorecard
// quotes. A term that neither shows is reported as not stored.

// TakeTerms gives a snapshot of rubric 1 the terms of its own evidence, scored afresh, and
// whether that catalogue was partial or simulated. Its rungs and findings stay as they were.
func (s *Snapshot) TakeTerms(afresh *rungs.Scorecard) {
	whole := Take(afresh)
	sameID := func(a, b product) bool { return a.id == b.id }
	if !slices.EqualFunc(s.products, whole.products, sameID) {
		return
	}
	merged := map[[2]*group]*group{}
	for i, p := range s.products {
		both := [2]*group{p.group, whole.products[i].group}
		if merged[both] == nil {
			g := *whole.products[i].group
			g.ceiling = p.group.ceiling
			g.findings = p.group.findings
			merged[both] = &g
		}
		s.products[i].group = merged[both]
	}
	s.written = whole.written
	s.today = whole.today
	s.Partial = whole.Partial
	s.sandbox = whole.sandbox
	s.termsInPart = false
}

// withQuotedActions returns a group's terms with each entry that its scorecard quotes read
// again, and names the other actions for which no limits were stored.
func withQuotedActions(scored *rungs.Group) (published terms.Terms, unquoted []string) {
	published = scored.Terms()
	entries, _ := splitQuotation(rungs.FindingIn(scored.Checks, actionsGate).Evidence)
	quoted, seen := read.Actions("[" + strings.Join(entries, ",") + "]")
	if seen.State == terms.Invalid && len(published.Actions) > 0 {
		published.Actions = nil
		published.ActionsSeen = seen
	}
	published.Actions = slices.Clone(published.Actions)
	for i, action := range published.Actions {
		if i < len(quoted) && quoted[i].Name == action.Name {
			published.Actions[i] = quoted[i]
		} else if len(action.Limits) == 0 {
			unquoted = append(unquoted, action.Name)
		}
	}
	return published, unquoted
}

// splitQuotation returns the whole entries of the list that an excerpt starts with, and what follows them.
func splitQuotation(ref *evidence.Ref) (entries []string, rest string) {
	if ref == nil {
		return nil, ""
	}
	quoted := ref.Excerpt.String()
	decoder := jsontext.NewDecoder(strings.NewReader(quoted))
	if start, _ := decoder.ReadToken(); start.Kind() != '[' {
		return nil, ""
	}
	for {
		end := decoder.InputOffset()
		entry, err := decoder.ReadValue()
		if err != nil {
			return entries, quoted[end:]
		}
		entries = append(entries, string(entry))
	}
}

// hadConflict reports whether a scorecard of rubric 1 warns that a written term differs from the published one.
func hadConflict(card *rungs.Scorecard) bool {
	isConflict := func(warning rungs.Warning) bool { return warning.ID == "conflict" }
	return card.Documents != nil && slices.ContainsFunc(card.Documents.Warnings, isConflict)
}

// alignRubrics makes two offers comparable if either is not whole. It returns the terms of
// which they cannot show whether they changed.
func (c *comparison) alignRubrics(was, now *offer, pair *pair) []Change {
	switch {
	case c.old.termsInPart && !c.new.termsInPart:
		return slices.Concat(fillUnread(&was.published, now.published, pair.old), c.unstoredPromises(*was, *now))
	case c.new.termsInPart && !c.old.termsInPart:
		unknown := fillUnread(&now.published, was.published, pair.new)
		return append(unknown, unreadLimits(&was.published, &now.published, pair)...)
	case c.bothInPart():
		return unreadLimits(&was.published, &now.published, pair)
	}
	return nil
}

// fillUnread takes from whole terms the limits that rubric 1 may have dropped, and returns
// a change for each that it had to take on trust.
func fillUnread(first *terms.Terms, whole terms.Terms, stored *group) []Change {
	tolerances, _ := stored.findings.find(tolerancesGate)
	var unknown []Change
	for i := range first.Actions {
		entry := &first.Actions[i]
		counterpart, listed := whole.Action(entry.Name)
		if !listed || !slices.Contains(stored.unquoted, entry.Name) {
			continue
		}
		hadExtraKey := ignoredForExtraKey(*entry)
		wasInvalid := tolerances.Reason == rungs.ReasonInvalid && entry.NeedsLimits()
		if !hadExtraKey && !wasInvalid && !counterpart.LimitsInvalid() {
			continue
		}
		entry.Limits = counterpart.Limits
		entry.LimitsProblem = counterpart.LimitsProblem
		change := Change{Kind: LostVisibility, Topic: OfTerm, Aspect: terms.OfLimits, Old: NotStored}
		change.Action = entry.Name
		if hadExtraKey {
			entry.Ignored = ""
			change.Kind = ChangedMeasure // the buyer was told not to use it at all
		}
		switch {
		case counterpart.LimitsInvalid() && wasInvalid:
			continue
		case counterpart.LimitsInvalid():
			change.New = Term{terms.Value{State: terms.Invalid}}
		case len(counterpart.Limits) > 0:
			change.New = Term{terms.Value{State: terms.Stated, Limits: counterpart.Limits}}
		case counterpart.NeedsLimits():
			change.New = Term{terms.Value{State: terms.Absent}}
		default:
			continue // nothing limits it now, so it cannot have got worse
		}
		unknown = append(unknown, change)
	}
	return unknown
}

// ignoredForExtraKey reports whether rubric 1 ignored an entry for a key that it did not know.
func ignoredForExtraKey(entry terms.Action) bool {
	knownModes := !slices.ContainsFunc(entry.Modes, func(mode terms.Mode) bool { return !mode.Known() })
	return entry.Ignored != "" && entry.Kind() != "" && knownModes
}

// lacksPromises reports whether the old side may have had written terms that it does not show.
func (c *comparison) lacksPromises() bool {
	return c.old.termsInPart && c.old.hasAnswers && !c.new.termsInPart
}

// unstoredPromises returns the written terms that now count in place of published ones.
// Any other is no harsher than what the buyer had to go by before.
func (c *comparison) unstoredPromises(was, now offer) []Change {
	if !c.lacksPromises() {
		return nil
	}
	var unknown []Change
	for _, difference := range terms.Compare(now.published, now.published.With(now.promises, now.buy)) {
		if difference.Order != terms.Milder && difference.Was.State == terms.Stated && !was.promised(difference) {
			change := Change{Kind: LostVisibility, Topic: OfWrittenTerm, Old: NotStored, New: Term{difference.Now}}
			change.Aspect = difference.Aspect
			change.Action = difference.Action
			unknown = append(unknown, change)
		}
	}
	return unknown
}

// unstoredBreaches returns the breaches of today's promises that the old side may have had
// without storing them. For most terms, it would then have warned of a conflict.
func (c *comparison) unstoredBreaches(was, now offer) []Change {
	if !c.lacksPromises() {
		return nil
	}
	was.promises = now.promises
	return slices.DeleteFunc(was.breaches(), func(breach Change) bool {
		action, _ := was.published.Action(breach.Action)
		compared := breach.concernsPolicy() || breach.Aspect == terms.OfModes ||
			breach.Aspect == terms.OfLimits && action.Name != "" && !action.Instant()
		return compared && !c.old.conflict
	})
}
