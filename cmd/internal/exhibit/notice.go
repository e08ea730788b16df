package exhibit

import (
	"fmt"
	"slices"

	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Notice words the result for a reader. Its text is not yet clean.
func (v *Verification) Notice(reader wording.Reader) report.Notice {
	word := func(clause wording.Message) string { return reader.Word(wording.Sentence(clause)) }
	notice := report.Notice{Headline: v.headline(), Facts: v.facts()}
	for _, problem := range v.problems() {
		notice.Problems = append(notice.Problems, word(problem))
	}
	for _, note := range v.notes() {
		notice.Notes = append(notice.Notes, word(note))
	}
	if v.Result == rungs.Passed {
		notice.Notes = append(notice.Notes, "For the insertion order: "+v.ID.Clause())
	}
	return notice
}

func (v *Verification) headline() string {
	switch {
	case v.Result == rungs.Passed && v.byID:
		return "Verified: this is the exhibit with that id, and it is intact."
	case v.Result == rungs.Passed:
		return "Verified: the exhibit is intact, and its facts and every document follow from its evidence."
	case v.repacked:
		return "NOT VERIFIED: the files match their digests, but the ZIP file holds something more."
	case len(v.Faults) > 0 && v.byID:
		return "NOT VERIFIED: this is not the exhibit with that id, intact."
	case len(v.Faults) > 0:
		return "NOT VERIFIED: this exhibit has been changed."
	case v.Result == rungs.Failed:
		return "NOT VERIFIED: what this exhibit says does not follow from its evidence."
	case v.otherRubric:
		return "NOT VERIFIED, inconclusive: the digests hold, but the exhibit names another rubric."
	}
	return "NOT VERIFIED, inconclusive: the digests hold and the facts follow from the evidence, " +
		"but this build cannot draw every document again."
}

func (v *Verification) problems() []wording.Message {
	problems := slices.Clone(v.Faults)
	if len(v.unfounded) > 0 {
		kinds := wording.List(v.unfounded, len(v.unfounded))
		problems = append(problems, wording.Say("it differs from what its evidence gives in %s", kinds))
	}
	if len(v.unfounded) > 0 && !v.Claim.couldBeOf(v.format) {
		const format = "it names rubric %d, which no release wrote into such an exhibit"
		problems = append(problems, wording.Say(format, v.Claim.RubricVersion))
	}
	return problems
}

func (v *Verification) notes() []wording.Message {
	var notes []wording.Message
	add := func(format string, values ...any) { notes = append(notes, wording.Say(format, values...)) }
	undrawn := wording.List(v.undrawn, len(v.undrawn))
	switch {
	case v.repacked:
		add("a mail system or a zip program may have added it. Unpack the files, zip those again, " +
			"and verify and keep that copy")
		return notes
	case v.Result == rungs.Failed:
		add("do not rely on it. Ask for the original, or probe the seller again")
		return notes
	case len(v.unfounded) > 0:
		add("its rubric is later than this build's. Upgrade rungcheck to verify it; " +
			"until then, rely only on what its evidence gives today")
	case v.Result == rungs.Inconclusive && v.otherRubric:
		add("only the id can vouch for documents that this build cannot draw again; %s", GiveID)
	case v.Result == rungs.Inconclusive:
		add("another release may have worded %s differently, or someone may have edited it. "+
			"Only the id can tell; %s", undrawn, GiveID)
	case v.otherRubric:
		add("it was made under another rubric, so the id alone vouches for what was agreed. " +
			"Today's rubric reads the same evidence, and changes nothing that was signed")
	case len(v.undrawn) > 0:
		add("its facts follow from its evidence. This build does not draw %s in the same way, "+
			"so the id alone vouches for the wording", undrawn)
	case v.byID:
		add("its facts and every document follow from its evidence")
	default:
		add("this does not show who made it, or that it is the one that was signed; for that, %s", GiveID)
	}
	if v.Card.Schemas != nil {
		add("drift from the official schemas is taken as recorded, since the schemas do not travel with an exhibit")
	}
	return notes
}

// facts gives what the exhibit says beside what its evidence gives, wherever they may differ.
func (v *Verification) facts() []report.Fact {
	var facts []report.Fact
	add := func(label, text string) {
		if text != "" {
			facts = append(facts, report.Fact{Label: label, Text: text})
		}
	}
	add("Id", string(v.ID))
	add("Buyer", v.Parties.Buyer)
	add("Seller", v.Parties.Seller)
	add("Reference", v.Parties.Reference)
	if v.Card == nil {
		return facts
	}
	add("Agent", v.Card.Target)
	add("Seen", report.Minute(v.Card.ObservedAt)+", as "+v.Card.SeenAs.Summary)
	add("Scope", v.Card.ScopeNote.String())
	today := claimOf(v.Card)
	switch {
	case v.Result == rungs.Passed && v.otherRubric:
		add("Agreed", v.Claim.describe()+v.Claim.madeBy())
		add("Today", today.describe()+today.madeBy())
	case v.otherRubric || len(v.unfounded) > 0:
		add("It says", v.Claim.describe()+v.Claim.madeBy())
		add("Today", today.describe()+today.madeBy())
	default:
		add("Result", today.describe())
	}
	for _, breach := range v.Card.Breaches[:min(len(v.Card.Breaches), maxBreachesShown)] {
		add("Breach", breach.Text.String())
	}
	if more := len(v.Card.Breaches) - maxBreachesShown; more > 0 {
		add("Breach", fmt.Sprintf("And %d more.", more))
	}
	add("Evidence", v.Claim.EvidenceSHA256)
	return facts
}

const maxBreachesShown = 3

func (c *Claim) describe() string {
	if c.Ceiling == 0 {
		return "Not scored."
	}
	text := fmt.Sprintf("Rung %d (%s)", c.Ceiling, c.Ceiling.Name())
	if c.Documented != 0 {
		text += fmt.Sprintf(", and rung %d (%s) with the written terms", c.Documented, c.Documented.Name())
	}
	if c.Cost != nil {
		text += ". A mistake costs " + c.Cost.String()
	}
	return text + "."
}

func (c *Claim) madeBy() string {
	return fmt.Sprintf(" [rungcheck %s, rubric %d]", c.ToolVersion, c.RubricVersion)
}
