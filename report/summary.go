package report

import (
	"fmt"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// This file holds what a row says of one seller among many: in a comparison, an index or CSV.

// Showing is how much of a field a seller shows.
type Showing string

// The showings. Only Absent says that a seller lacks the field.
const (
	Published Showing = "published"
	InPart    Showing = "in_part" // on some products only, or in a form that does not pass
	Absent    Showing = "absent"
	Unseen    Showing = "could_not_see"
)

// InWords returns the phrase by which readers know the showing.
func (s Showing) InWords() string {
	switch s {
	case Published:
		return "published"
	case InPart:
		return "in part"
	case Absent:
		return "not published"
	}
	return rungs.Unknown.InWords()
}

// showingOf goes by the field and not by its gate, which can be met while the field is hidden.
func showingOf(card *rungs.Scorecard, field rungs.Field) Showing {
	finding := card.Check(field.Check)
	switch {
	case field.Outcome == rungs.Met:
		return Published
	case finding.Counts != nil && finding.Counts.Met > 0:
		return InPart
	case field.Outcome != rungs.Unmet:
		return Unseen
	}
	switch finding.Reason {
	case rungs.ReasonAbsent, rungs.ReasonNotInRelease, rungs.ReasonNotInAAMP:
		return Absent
	default:
		return InPart
	}
}

// fieldNamed returns one of the six fields, or an empty one.
func fieldNamed(card *rungs.Scorecard, name string) rungs.Field {
	for _, field := range card.Fields {
		if field.Name == name {
			return field
		}
	}
	return rungs.Field{}
}

// heldBackBy names the first gates that stand before the next rung, or says why there is no rung.
func heldBackBy(card *rungs.Scorecard) string {
	const mostNamed = 2
	if card.Status != rungs.Scored {
		return statusInWords(card.Status)
	}
	if len(card.CappedBy) == 0 {
		return "nothing"
	}
	var titles []string
	for _, id := range card.CappedBy[:min(len(card.CappedBy), mostNamed)] {
		finding := card.Check(id)
		title := finding.Rule().Noun()
		if finding.Rule().Whom() != rungs.TheSeller {
			title += " (on your side)"
		} else if finding.Outcome == rungs.Unknown {
			title += " (" + finding.Outcome.InWords() + ")"
		}
		titles = append(titles, title)
	}
	if more := len(card.CappedBy) - mostNamed; more > 0 {
		titles = append(titles, fmt.Sprintf("%d more", more))
	}
	return strings.Join(titles, ", ")
}

// describeBuyer says on whose behalf a seller was asked, which tells apart two checks of one address.
func describeBuyer(identity evidence.Identity) string {
	var parts []string
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+" "+value)
		}
	}
	add("tenant", identity.Tenant)
	add("brand", identity.Brand)
	add("operator", identity.Operator)
	add("account", identity.Account)
	return strings.Join(parts, ", ")
}
