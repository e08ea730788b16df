package exhibit

import (
	"fmt"
	"io"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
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
		return nil, fmt.Errorf("the exhibit has been changed: %s; see `rungcheck verify`, and ask for the original", a.faults[0])
	}
	e := &Exhibit{}
	if e.Record, err = a.record(); err != nil {
		return nil, fmt.Errorf("%s: %w", evidenceName, err)
	}
	err = a.read(cardName, func(r io.Reader) (err error) {
		for e.Card, err = range rungs.ReadScorecards(r) {
			return err
		}
		return rungs.ErrNotScorecard
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cardName, err)
	}
	if e.Card.EvidenceSHA256 != a.digests[evidenceName] {
		return nil, fmt.Errorf("the exhibit has been changed: %s is not the evidence that %s names; ask for the original", evidenceName, cardName)
	}
	e.Options = a.options(e.Card.Options, e.Record)
	return e, nil
}

func (a *archive) record() (record *evidence.Record, err error) {
	err = a.read(evidenceName, func(r io.Reader) (err error) { record, err = evidence.ReadHAR(r); return err })
	return record, err
}

// options returns what the scorecard says that it was made with. Flags may have been
// laid over the record's own options, so those are not used. Drift is free text that
// cannot be worked out again, so it counts only under the evidence's digest.
func (a *archive) options(chosen rungs.Choices, record *evidence.Record) evidence.Options {
	return evidence.Options{Products: chosen.Products, Release: chosen.Release, Budget: chosen.Budget, Schemas: record.Options.Schemas, Answers: string(a.bytes(answersName))}
}
