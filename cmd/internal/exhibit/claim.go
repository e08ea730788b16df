package exhibit

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/version"
	"rungcheck/wording"
)

// Claim is what an exhibit's scorecard says of itself: what was agreed.
type Claim struct {
	FormatVersion  int           `json:"format_version"`
	ToolVersion    string        `json:"tool_version"`
	RubricVersion  int           `json:"rubric_version"`
	EvidenceSHA256 string        `json:"evidence_sha256"`
	Ceiling        rungs.Rung    `json:"ceiling"`
	Documented     rungs.Rung    `json:"documented"`
	Cost           *rungs.Cost   `json:"mistake"` // rubric 1 had none
	Options        rungs.Choices `json:"options"`
}

// claimOf returns what a scorecard would say of itself.
func claimOf(card *rungs.Scorecard) *Claim {
	return &Claim{
		FormatVersion:  card.FormatVersion,
		ToolVersion:    card.ToolVersion,
		RubricVersion:  card.RubricVersion,
		EvidenceSHA256: card.EvidenceSHA256,
		Ceiling:        card.Ceiling,
		Documented:     card.Documented,
		Cost:           card.Cost,
		Options:        card.Options,
	}
}

// isVersion keeps a sentence from being passed off as a version, which documents show as given.
func isVersion(text string) bool {
	const allowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.+-_"
	return text != "" && len(text) <= 64 && strings.Trim(text, allowed) == ""
}

// claim returns nil, and no error, for a scorecard that is among the archive's faults.
func (a *archive) claim() (*Claim, error) {
	if !a.has(cardName) {
		return nil, nil
	}
	claim := &Claim{}
	_, err := readMember(a, cardName, func(r io.Reader) (*Claim, error) { return claim, json.UnmarshalRead(r, claim) })
	newer := version.CheckFormat("scorecard", claim.FormatVersion, rungs.FormatVersion)
	if newer != nil && len(a.faults) == 0 {
		return nil, wording.Errorf("%s: %s", cardName, newer)
	}
	if err != nil || claim.FormatVersion < 1 || claim.RubricVersion < 1 || !isVersion(claim.ToolVersion) {
		a.fault("%s is not a scorecard that rungcheck wrote", cardName)
		return nil, nil
	}
	if a.has(evidenceName) && claim.EvidenceSHA256 != a.digests[evidenceName] {
		a.fault("%s is not the evidence that %s names", evidenceName, cardName)
	}
	return claim, nil
}

// couldBeOf reports whether any release wrote this rubric into an exhibit of a format.
// The first format came and went with the first rubric, which gave no cost.
func (c *Claim) couldBeOf(format int) bool {
	if format == 1 {
		return c.RubricVersion == 1 && c.Cost == nil
	}
	return c.RubricVersion > 1
}

// options returns what the scorecard says that it was made with. Other choices may have
// been laid over the record's own options, so those are not used. Drift is free text that
// cannot be worked out again, so it counts only under the evidence's digest.
func (a *archive) options(chosen rungs.Choices, record *evidence.Record) evidence.Options {
	answers := string(a.bytes(answersName))
	return evidence.Options{
		Products:      chosen.Products,
		Release:       chosen.Release,
		Budget:        chosen.Budget,
		Schemas:       record.Options.Schemas,
		Answers:       answers,
		StoredAnswers: answers,
	}
}
