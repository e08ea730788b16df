package rungs

import (
	"slices"

	"rungcheck/wording"
)

// verdict gives the rung and its cause, after anything that puts the whole result in doubt.
func (f *facts) verdict(card *Scorecard) wording.Message {
	if card.Status != Scored {
		return sentence("not scored: %s", wording.Clause(card.Problem.Detail))
	}
	var sentences []wording.Message
	if card.Sandbox {
		sentences = append(sentences, sentence("simulated data"))
	}
	if len(card.MissingProducts) > 0 {
		sentences = append(sentences,
			sentence("incomplete: %s did not come back", f.describeMissing(card.MissingProducts)))
	}
	rung := say("rung %d (%s) is the highest you can verify", card.Ceiling, card.Ceiling.Name())
	sentences = append(sentences, withCause(rung, card.Ceiling, card.Checks))
	if card.Ceiling == 2 {
		sentences = append(sentences, wording.Sentence(holdIsBinding(card)))
	}
	return wording.Join(" ", sentences...)
}

// withCause finishes a clause about a rung with what stands before the next.
func withCause(clause wording.Message, rung Rung, findings []Finding) wording.Message {
	blocking := blockers(findings, rung+1)
	upToSeller := slices.IndexFunc(blocking, func(f *Finding) bool { return f.Rule().Whom() == TheSeller })
	switch {
	case len(blocking) == 0:
		return sentence("%s, and it is the top of the ladder", clause)
	case upToSeller < 0:
		const format = "%s. Rung %d is up to your own side, not the seller's: %s"
		return sentence(format, clause, rung+1, blocking[0].Clause())
	}
	return sentence("%s, because %s", clause, blocking[upToSeller].Clause())
}

func documentedVerdict(card *Scorecard) wording.Message {
	if card.Documented == 0 {
		return sentence("answers cannot stand in for a catalogue, so no rung is documented")
	}
	clause := say("with what is in writing, the highest is rung %d (%s)", card.Documented, card.Documented.Name())
	plan := card.Documents.Plan
	verdict := withCause(clause, card.Documented, card.Documents.Checks)
	if card.Documented < Top && len(blockers(card.Documents.Checks, card.Documented+1)) == 0 {
		verdict = sentence("%s, because a governance agent in %s mode blocks nothing", clause, plan.Mode)
	}
	if len(card.Breaches) > 0 {
		return wording.Join(" ", sentence("the seller now publishes harsher terms than it promised"), verdict)
	}
	if card.Documented == 2 && card.Ceiling != 2 {
		return wording.Join(" ", verdict, wording.Sentence(holdIsBinding(card)))
	}
	return verdict
}

// holdIsBinding goes wherever rung 2 is stated, since a buy on hold sounds like a draft and is not one.
func holdIsBinding(card *Scorecard) wording.Message {
	binding := say("a buy on hold is already binding")
	if card.Cost == nil {
		return binding
	}
	return say("%s: a mistake costs %s", binding, *card.Cost)
}
