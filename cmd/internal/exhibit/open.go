package exhibit

import (
	"io"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Exhibit is what a bundle holds.
type Exhibit struct {
	Record  *evidence.Record
	Options evidence.Options // those of the scorecard, which may not be the record's own
	Card    *rungs.Scorecard // as stored: only Verify shows that it follows from the record
}

// Open reads an exhibit whose digests hold.
func Open(r io.Reader) (*Exhibit, error) {
	a, err := openArchive(r)
	if err != nil {
		return nil, err
	}
	if len(a.faults) > 0 {
		return nil, wording.Errorf("the exhibit has been changed: %s; %s, and ask for the original",
			a.faults[0], SeeChanges)
	}
	record, err := readMember(a, evidenceName, evidence.ReadHAR)
	if err != nil {
		return nil, wording.Errorf("%s: %s", evidenceName, err)
	}
	card, err := readMember(a, cardName, readScorecard)
	if err != nil {
		return nil, wording.Errorf("%s: %s", cardName, err)
	}
	if card.EvidenceSHA256 != a.digests[evidenceName] {
		return nil, wording.Errorf("the exhibit has been changed: %s is not the evidence that %s names; "+
			"ask for the original", evidenceName, cardName)
	}
	return &Exhibit{Record: record, Options: a.options(card.Options, record), Card: card}, nil
}

// readScorecard returns the first scorecard in a file.
func readScorecard(r io.Reader) (*rungs.Scorecard, error) {
	for card, err := range rungs.ReadScorecards(r) {
		return card, err
	}
	return nil, rungs.ErrNotScorecard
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
