package exhibit

import (
	"fmt"
	"slices"

	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Limits on the text that an exhibit supplies for a notice.
const (
	maxCompilerBytes = 40
	maxVerdictBytes  = 1000
)

// Notice words the result. Its text is not yet clean.
func (v *Verification) Notice() report.Notice {
	headline, note := v.summary()
	notice := report.Notice{Headline: headline, Facts: v.facts(), Notes: []string{note}}
	for _, fault := range slices.Concat(v.Faults, v.Differences) {
		notice.Problems = append(notice.Problems, fault.String()+".")
	}
	if v.Card != nil && v.Card.Schemas != nil {
		notice.Notes = append(notice.Notes,
			"Drift from the official schemas is taken as recorded, since the schemas do not travel with an exhibit.")
	}
	return notice
}

func (v *Verification) summary() (headline, note string) {
	switch {
	case v.Result == rungs.Passed:
		headline = "Verified: the digests hold, and the verdict and every document follow from the evidence."
		note = "This shows that the exhibit is consistent. " +
			"It does not show who made it, or that the seller really said what is recorded."
	case v.Result == rungs.Failed:
		headline = "NOT VERIFIED: this exhibit is not as rungcheck would have made it."
		note = "Do not rely on it. Ask for the original, or probe the seller again."
	case v.Claim.OtherVersion():
		headline = "NOT VERIFIED, inconclusive: the digests hold, " +
			"but the exhibit names another version, and this one cannot reproduce it."
		note = "A version can be edited as easily as a verdict. " +
			"Verify it with the version that it names; until then, rely only on what the evidence gives."
	default:
		headline = "NOT VERIFIED, inconclusive: all but the PDF follows from the evidence."
		note = fmt.Sprintf("It says that its rungcheck was compiled with %s, which may compress a PDF differently. "+
			"Verify it with that build; until then, rely on scorecard.html.", wording.Clip(v.OtherGo, maxCompilerBytes))
	}
	return headline, note
}

// facts gives the exhibit's own verdict beside the evidence's wherever they may differ.
func (v *Verification) facts() []report.Fact {
	var facts []report.Fact
	add := func(label, text string) { facts = append(facts, report.Fact{Label: label, Text: text}) }
	card := v.Card
	if card != nil {
		add("Seller", card.Target)
		add("Seen", report.Minute(card.ObservedAt)+", as "+card.SeenAs.Summary)
		add("Scope", card.ScopeNote.String())
	}
	verdictLabel := "Verdict"
	if v.Claim != nil && (v.Result != rungs.Passed || v.Claim.OtherVersion()) {
		add("It says", v.Claim.describe())
		verdictLabel = "The evidence gives"
	}
	if card != nil {
		add(verdictLabel, claimOf(card).describe())
		add("Evidence", card.EvidenceSHA256)
	}
	return facts
}

// claimOf returns as much of a scorecard as describe needs.
func claimOf(card *rungs.Scorecard) *Claim {
	return &Claim{
		ToolVersion:   card.ToolVersion,
		RubricVersion: card.RubricVersion,
		Ceiling:       card.Ceiling,
		Documented:    card.Documented,
		Verdict:       card.Verdict,
	}
}

func (c *Claim) describe() string {
	figures := ""
	if c.Ceiling != 0 {
		figures += fmt.Sprintf("ceiling %d; ", c.Ceiling)
	}
	if c.Documented != 0 {
		figures += fmt.Sprintf("documented %d; ", c.Documented)
	}
	verdict := wording.Clip(c.Verdict, maxVerdictBytes)
	return fmt.Sprintf("%s [%srungcheck %s, rubric %d]", verdict, figures, c.ToolVersion, c.RubricVersion)
}
