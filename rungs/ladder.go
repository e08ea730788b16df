package rungs

import (
	"slices"
	"strings"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Step is one row of the ceiling table.
type Step struct {
	Rung     Rung              `json:"rung"`
	Name     string            `json:"name"`
	May      string            `json:"may"`
	Undo     string            `json:"undo"`
	Outcome  Outcome           `json:"outcome"`  // for the whole scope
	Products int               `json:"products"` // how many reach it
	Evidence wording.Message   `json:"evidence"`
	Note     wording.Message   `json:"note,omitzero"`
	Needs    []string          `json:"needs"` // every gate that stands before it
	Asks     []wording.Message `json:"asks"`  // what to ask for, beyond the rungs below
}

func ladderOf(card *Scorecard) []Step {
	requests := requestsFor(card.Checks, card.Ceiling, card.overA2A())
	steps := make([]Step, 0, Top)
	for rung := Rung(1); rung <= Top; rung++ {
		step := stepOf(card, rung)
		for _, request := range requests {
			if request.Rung == rung {
				step.Asks = append(step.Asks, request.Ask)
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func stepOf(card *Scorecard, rung Rung) Step {
	blocking := blockers(card.Checks, rung)
	step := Step{
		Rung:     rung,
		Name:     rung.Name(),
		May:      rung.May(),
		Undo:     rung.undo(),
		Outcome:  Met,
		Evidence: stepEvidence(card, rung, blocking),
	}
	for _, group := range card.Groups {
		if group.Ceiling >= rung {
			step.Products += group.Count
		}
	}
	for _, finding := range blocking {
		step.Needs = append(step.Needs, finding.ID)
	}
	if len(blocking) > 0 {
		step.Outcome = blocking[0].Outcome
	}
	switch {
	case rung == 2 && step.Outcome == Met:
		step.Note = wording.Sentence(holdIsBinding(card))
	case rung == 2:
		neverBlocks := sentence("never blocks rung 3: you can hold a write on your own side")
		step.Note = wording.Join(" ", wording.Sentence(holdIsBinding(card)), neverBlocks)
	case rung == 3 && raisesSpendWithoutLimit(card):
		step.May = "change a live buy"
		step.Note = sentence("on raising spend %s", noSellerLimit)
	}
	return step
}

// raisesSpendWithoutLimit reports whether some product lets an agent raise spend by any amount.
func raisesSpendWithoutLimit(card *Scorecard) bool {
	unlimited := func(a terms.Action) bool { return a.NeedsNoApproval() && a.Instant() && raisesWithoutLimit(a) }
	return slices.ContainsFunc(card.Groups, func(g *Group) bool { return slices.ContainsFunc(g.Actions, unlimited) })
}

// stepEvidence lists the rung's own gates that block it or, if none does, those that are met.
func stepEvidence(card *Scorecard, rung Rung, blocking []*Finding) wording.Message {
	if rung == 1 {
		return card.Check(catalogueGate.ID).Detail
	}
	own := func(outcome Outcome) wording.Message {
		var nouns []string
		for _, finding := range card.Checks {
			if rule := finding.Rule(); finding.Outcome == outcome && slices.Contains(rule.Rungs, rung) {
				nouns = append(nouns, rule.Noun())
			}
		}
		if len(nouns) == 0 {
			return wording.Message{}
		}
		return sentence("%s: %s", say(outcome.InWords()), strings.Join(nouns, ", "))
	}
	evidence := wording.Join(" ", own(Unmet), own(Unknown))
	if evidence.IsZero() {
		evidence = own(Met)
	}
	if slices.ContainsFunc(blocking, func(f *Finding) bool { return !slices.Contains(f.Rule().Rungs, rung) }) {
		return wording.Join(" ", evidence, sentence("needs rung %d first", rung-1))
	}
	return evidence
}

// nextRequests leaves out what the buyer already has in writing.
func nextRequests(card *Scorecard) []Request {
	return requestsFor(card.reliedChecks(), card.ReliedRung(), card.overA2A())
}
