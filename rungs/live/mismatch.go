package live

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Mismatch is an action that is stricter on a buy than its products advertise, or than
// the term that was accepted for it.
type Mismatch struct {
	Action  string       `json:"action"`
	Term    terms.Aspect `json:"term"`
	Against terms.Origin `json:"against"` // published, or accepted
	// Advertised and Resolved give modes by their names in AdCP, and other terms in words.
	Advertised string          `json:"advertised"`
	Resolved   string          `json:"resolved"`
	Text       wording.Message `json:"text"`
}

// NotOffered is how an action is resolved that the buy does not list.
const NotOffered = "not_offered"

// findMismatches holds the buy to each accepted term, and to what all its products
// advertise: where they differ, the seller may rightly go by the strictest.
func (b *Buy) findMismatches() []Mismatch {
	found := []Mismatch{}
	if b.ActionsSeen.Missing() {
		return found
	}
	var common []Mismatch
	compared := false
	for _, part := range b.Parts {
		if part.Advertised.ActionsSeen.State != terms.Stated {
			continue
		}
		own := b.mismatchesWith(part.Advertised.Actions, part.resolved, terms.Published)
		if compared {
			own = slices.DeleteFunc(common, func(m Mismatch) bool { return !slices.ContainsFunc(own, m.sameAction) })
		}
		common = own
		compared = true
	}
	found = append(found, common...)
	for _, narrowing := range b.narrowings() {
		if !slices.ContainsFunc(found, narrowing.sameAction) {
			found = append(found, narrowing)
		}
	}
	return append(found, b.mismatchesWith(b.accepted.Actions, b.Parts[0].resolved, terms.Accepted)...)
}

func (m Mismatch) sameAction(other Mismatch) bool { return m.Action == other.Action }

func (b *Buy) mismatchesWith(announced []terms.Action, resolved terms.Terms, against terms.Origin) []Mismatch {
	var found []Mismatch
	for _, action := range announced {
		if !action.Counts() {
			continue
		}
		entries := resolved.EntriesFor(action.Name)
		if len(entries) == 0 && expectedWhile(action, b.Status) {
			entries = []terms.Action{{}}
		}
		for _, entry := range entries {
			if difference, stricter := firstHarsher(action, entry); stricter {
				found = append(found, b.describe(difference, action, entry, against))
			}
		}
	}
	return found
}

// firstHarsher returns the chief way in which a buy's entry is stricter than the one announced.
func firstHarsher(announced, entry terms.Action) (terms.Difference, bool) {
	if entry.Counts() {
		entry.Statuses = announced.Statuses // the entry speaks only of the status that the buy is in
		if allowsFor(announced.Modes, entry.Modes[0]) && len(announced.Modes) > 1 {
			announced.Modes = entry.Modes
		}
	}
	differences := terms.CompareActions(announced, entry)
	i := slices.IndexFunc(differences, func(d terms.Difference) bool { return d.Order == terms.Harsher })
	if i < 0 {
		return terms.Difference{}, false
	}
	return differences[i], true
}

func (b *Buy) describe(d terms.Difference, announced, entry terms.Action, against terms.Origin) Mismatch {
	m := Mismatch{Action: announced.Name, Term: d.Aspect, Against: against}
	if entry.Name != "" && slices.Contains(coveredBy(announced.Name), entry.Name) {
		m.Action = entry.Name
	}
	was := d.Was.String()
	now := d.Now.String()
	subject := "the right to"
	switch {
	case entry.Name == "" && b.ActionsSeen.State == terms.Invalid:
		m.Advertised = modeNames(announced.Modes)
		m.Resolved = string(terms.Invalid)
		now = "in a list that cannot be read"
	case entry.Name == "":
		m.Advertised = modeNames(announced.Modes)
		m.Resolved = NotOffered
		now = "not offered"
	case d.Aspect == terms.OfAction || d.Aspect == terms.OfModes:
		m.Advertised = modeNames(announced.Modes)
		m.Resolved = modeNames(entry.Modes)
		was = announced.Conditions()
	default:
		m.Advertised = was
		m.Resolved = now
	}
	switch d.Aspect {
	case terms.OfCompletion:
		subject = "the time to"
	case terms.OfResponse:
		subject = "the time to answer a request to"
	}
	verb := "advertised"
	if against == terms.Accepted {
		verb = "accepted"
	}
	meaning := terms.Action{Name: m.Action}.Meaning()
	m.Text = wording.Sentence(wording.Say(subject+" %s: %s as %q, but on this buy %q", meaning, verb, was, now))
	return m
}

func coveredBy(coarse string) []string {
	action, _ := adcp.FindAction(coarse)
	return action.Covers
}

func modeNames(modes terms.Modes) string {
	names := make([]string, len(modes))
	for i, mode := range modes {
		names[i] = string(mode)
	}
	return strings.Join(names, ", ")
}
