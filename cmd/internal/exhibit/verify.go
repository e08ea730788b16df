package exhibit

import (
	"errors"
	"io"

	"rungcheck/cmd/internal/scored"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Verification is the result of checking an exhibit.
type Verification struct {
	Result  rungs.Result
	ID      ID // the exhibit's own; empty if it has no list of digests
	Parties report.Parties
	Claim   *Claim           // nil if the scorecard cannot be read
	Card    *rungs.Scorecard // what the evidence gives today; nil if it cannot be scored

	// Faults are clauses that say why it is not intact, or not the exhibit that was asked for.
	Faults []wording.Message

	format      int      // of its layout
	byID        bool     // an id was given
	repacked    bool     // its only fault is in how it was zipped
	otherRubric bool     // it was made under another rubric, so its facts may rightly differ
	unfounded   []string // the kinds of fact that the evidence does not give
	undrawn     []string // the documents that this build does not draw as they are
}

// Verify checks that an exhibit is intact, that it has the wanted id if one is given,
// and that its facts follow from its evidence. An error means that the file is no
// exhibit that can be checked.
func Verify(r io.Reader, wanted ID) (*Verification, error) {
	data, err := readArchive(r)
	if err != nil {
		return nil, err
	}
	v := &Verification{byID: wanted != ""}
	a, err := openArchive(data)
	switch {
	case err == nil:
		err = v.check(a, wanted)
	case errors.Is(err, errPacking): // nothing is known of its members
	case v.byID && IsArchive(data): // whatever it is, it is not that exhibit, intact
		v.Faults = []wording.Message{wording.Of(err)}
		err = nil
	}
	if err != nil {
		return nil, err
	}
	v.Result = v.judge()
	return v, nil
}

func (v *Verification) check(a *archive, wanted ID) error {
	v.ID = a.id()
	v.Parties = a.Parties
	v.format = a.FormatVersion
	if v.byID && v.ID != wanted {
		a.faultOtherID(wanted)
	} else if err := a.checkFormat(); err != nil {
		return err
	}
	claim, err := a.claim()
	if err != nil {
		return err
	}
	v.Claim = claim
	if claim != nil && a.has(evidenceName) {
		v.reproduce(a)
	}
	v.Faults = a.faults
	v.repacked = a.onlyLayoutIsBad() && len(v.unfounded) == 0
	return nil
}

func (a *archive) faultOtherID(wanted ID) {
	if string(wanted) == a.digests[evidenceName] {
		a.fault("that is the SHA-256 of its evidence, and not its id, which covers the written terms as well")
		return
	}
	a.fault("it does not have the id that was given, so it is another exhibit or has been changed")
}

func (v *Verification) judge() rungs.Result {
	unfounded := len(v.unfounded) > 0
	switch {
	case len(v.Faults) > 0, unfounded && !v.otherRubric:
		return rungs.Failed
	case unfounded && v.hasLaterRubric():
		return rungs.Inconclusive // anyone can name a rubric that does not exist yet
	case v.byID, len(v.undrawn) == 0:
		return rungs.Passed
	}
	return rungs.Inconclusive
}

func (v *Verification) hasLaterRubric() bool { return v.Claim.RubricVersion > rungs.RubricVersion }

// reproduce scores the evidence again, and compares the documents and the facts.
func (v *Verification) reproduce(a *archive) {
	result, err := a.score(v.Claim)
	if err != nil {
		a.fault("its evidence cannot be scored with its options: %s", err)
		return
	}
	v.Card = result.Card
	v.otherRubric = v.Claim.RubricVersion != rungs.RubricVersion && v.Claim.couldBeOf(a.FormatVersion)

	// The documents are drawn under the name of the release that made them.
	result.Record = nil // it is no longer needed, and may be large
	result.Card = new(*result.Card)
	result.Card.ToolVersion = v.Claim.ToolVersion
	result.Card.EvidenceSHA256 = v.Claim.EvidenceSHA256
	for _, document := range documents(result, report.Options{Font: a.bytes(fontName), Verbose: a.Verbose}) {
		if a.holds(document) {
			continue
		}
		v.undrawn = append(v.undrawn, document.name)
		if document.name == cardName {
			v.compareFacts(a, document)
		}
	}
}

func (a *archive) score(claim *Claim) (scored.Result, error) {
	opened, err := a.exhibit(claim)
	if err != nil {
		return scored.Result{}, err
	}
	return opened.Score()
}

// holds reports whether the archive has a document exactly as this build draws it.
func (a *archive) holds(document member) bool {
	if a.FormatVersion != formatVersion {
		return false
	}
	digest, err := document.copyTo(io.Discard)
	return err == nil && digest == a.digests[document.name]
}

func (v *Verification) compareFacts(a *archive, scorecard member) {
	if v.otherRubric && !v.hasLaterRubric() {
		return
	}
	stated, statedErr := readMember(a, cardName, readFacts)
	found, foundErr := factsOf(scorecard)
	if statedErr != nil || foundErr != nil {
		v.unfounded = []string{"the contents of " + cardName}
		return
	}
	v.unfounded = stated.differences(found)
}
