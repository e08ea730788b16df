package exhibit

import (
	"io"

	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/wording"
)

// Exhibit is what a bundle holds.
type Exhibit struct {
	ID      ID
	Parties report.Parties
	Record  *evidence.Record
	Options evidence.Options // those of the scorecard, which may not be the record's own
	Claim   *Claim           // as stored: only Verify shows that it follows from the record
}

// Open reads an exhibit whose digests hold.
func Open(r io.Reader) (*Exhibit, error) {
	data, err := readArchive(r)
	if err != nil {
		return nil, err
	}
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	if err := a.checkFormat(); err != nil {
		return nil, err
	}
	claim, err := a.claim()
	if err != nil {
		return nil, err
	}
	if a.onlyLayoutIsBad() {
		return nil, wording.Errorf("%s; unpack it, and zip its files again", a.faults[0])
	}
	if len(a.faults) > 0 {
		return nil, wording.Errorf("the exhibit has been changed: %s; %s, and ask for the original",
			a.faults[0], SeeChanges)
	}
	return a.exhibit(claim)
}

func (a *archive) exhibit(claim *Claim) (*Exhibit, error) {
	record, err := readMember(a, evidenceName, evidence.ReadHAR)
	if err != nil {
		return nil, wording.Errorf("%s: %s", evidenceName, err)
	}
	options := a.options(claim.Options, record)
	return &Exhibit{ID: a.id(), Parties: a.Parties, Record: record, Options: options, Claim: claim}, nil
}

// Score scores the exhibit's evidence and written terms under today's rubric.
func (e *Exhibit) Score() (scored.Result, error) {
	result, err := scored.From(e.Record, e.Options)
	result.Parties = e.Parties
	return result, err
}
