package exhibit

import (
	"fmt"

	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Notice words the result. Its text is not yet clean.
func (v *Verification) Notice() report.Notice {
	n := report.Notice{}
	fact := func(label, text string) { n.Facts = append(n.Facts, report.Fact{Label: label, Text: text}) }
	for _, fault := range append(v.Faults, v.Differences...) {
		n.Problems = append(n.Problems, fault.String()+".")
	}
	switch {
	case v.Result == rungs.Passed:
		n.Headline = "Verified: the digests hold, and the verdict and every document follow from the evidence."
		n.Notes = []string{"This shows that the exhibit is consistent. It does not show who made it, or that the seller really said what is recorded."}
	case v.Result == rungs.Failed:
		n.Headline = "NOT VERIFIED: this exhibit is not as rungcheck would have made it."
		n.Notes = []string{"Do not rely on it. Ask for the original, or probe the seller again."}
	case v.Claim.OtherVersion():
		n.Headline = "NOT VERIFIED, inconclusive: the digests hold, but the exhibit names another version, and this one cannot reproduce it."
		n.Notes = []string{"A version can be edited as easily as a verdict. Verify it with the version that it names; until then, rely only on what the evidence gives."}
	default:
		n.Headline = "NOT VERIFIED, inconclusive: all but the PDF follows from the evidence."
		n.Notes = []string{fmt.Sprintf("It says that its rungcheck was compiled with %s, which may compress a PDF differently. Verify it with that build; until then, rely on scorecard.html.", wording.Clip(v.OtherGo, 40))}
	}

	if card := v.Card; card != nil {
		fact("Seller", card.Target)
		fact("Seen", report.Minute(card.ObservedAt)+", as "+card.SeenAs.Summary)
		fact("Scope", card.ScopeNote)
	}
	both := v.Claim != nil && (v.Result != rungs.Passed || v.Claim.OtherVersion())
	if both {
		fact("It says", describeVerdict(v.Claim.Verdict, v.Claim.Ceiling, v.Claim.Documented, v.Claim.ToolVersion, v.Claim.RubricVersion))
	}
	if card := v.Card; card != nil {
		fact(map[bool]string{false: "Verdict", true: "The evidence gives"}[both], describeVerdict(card.Verdict, card.Ceiling, card.Documented, card.ToolVersion, card.RubricVersion))
		fact("Evidence", card.EvidenceSHA256)
		if card.Schemas != nil {
			n.Notes = append(n.Notes, "Drift from the official schemas is taken as recorded, since the schemas do not travel with an exhibit.")
		}
	}
	return n
}

func describeVerdict(verdict string, ceiling, documented rungs.Rung, tool string, rubric int) string {
	figures := ""
	if ceiling != 0 {
		figures = fmt.Sprintf("ceiling %d; ", ceiling)
	}
	if documented != 0 {
		figures += fmt.Sprintf("documented %d; ", documented)
	}
	return fmt.Sprintf("%s [%srungcheck %s, rubric %d]", wording.Clip(verdict, 1000), figures, tool, rubric)
}
