package exhibit

import (
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/version"
	"rungcheck/wording"
)

// Claim is what an exhibit's scorecard says of itself.
type Claim struct {
	FormatVersion  int           `json:"format_version"`
	ToolVersion    string        `json:"tool_version"`
	RubricVersion  int           `json:"rubric_version"`
	EvidenceSHA256 string        `json:"evidence_sha256"`
	Status         rungs.Status  `json:"status"`
	Ceiling        rungs.Rung    `json:"ceiling"`
	Documented     rungs.Rung    `json:"documented"`
	Verdict        string        `json:"verdict"`
	Options        rungs.Choices `json:"options"`
}

// OtherVersion reports whether it names another version of the tool or the rubric.
func (c *Claim) OtherVersion() bool {
	return c.ToolVersion != version.Tool() || c.RubricVersion != rungs.RubricVersion
}

// isVersion keeps a sentence from being passed off as a version, which documents show as given.
func isVersion(text string) bool {
	const allowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.+-_"
	return text != "" && len(text) <= 64 && strings.Trim(text, allowed) == ""
}

// Verification is the result of checking an exhibit.
type Verification struct {
	Result rungs.Result
	Claim  *Claim           // nil if the scorecard cannot be read
	Card   *rungs.Scorecard // what the evidence gives now; nil if it cannot be scored

	Faults      []Fault // what no difference of version explains
	Differences []Fault // what does not follow from the evidence
	OtherGo     string  // the compiler that the exhibit names, if that may explain the differences
}

// Verify checks an exhibit's digests, scores its evidence again, draws its documents
// again, and compares. An error means that the file is no exhibit that can be checked.
func Verify(r io.Reader) (*Verification, error) {
	a, err := openArchive(r)
	if err != nil {
		return nil, err
	}
	claim, err := a.claim()
	if err != nil {
		return nil, err
	}
	v := &Verification{Claim: claim}
	if claim != nil && a.has(evidenceName) {
		v.reproduce(a)
	}
	v.Faults = a.faults
	onlyPDFDiffers := len(v.Differences) == 1 && v.Differences[0].Member == pdfName
	if onlyPDFDiffers && a.Go != runtime.Version() {
		v.OtherGo = a.Go
	}
	v.Result = v.judge()
	return v, nil
}

func (v *Verification) judge() rungs.Result {
	switch {
	case len(v.Faults) > 0:
		return rungs.Failed
	case len(v.Differences) == 0:
		return rungs.Passed
	case v.Claim.OtherVersion() || v.OtherGo != "":
		return rungs.Inconclusive
	default:
		return rungs.Failed
	}
}

// claim returns nil, and no error, for a scorecard that is among the archive's faults.
func (a *archive) claim() (*Claim, error) {
	if !a.has(cardName) {
		return nil, nil
	}
	claim, err := readMember(a, cardName, func(r io.Reader) (*Claim, error) {
		claim := &Claim{}
		return claim, json.UnmarshalRead(r, claim)
	})
	if claim != nil {
		if err := version.CheckFormat("scorecard", claim.FormatVersion, rungs.FormatVersion); err != nil {
			return nil, wording.Errorf("%s: %s", cardName, err)
		}
	}
	if err != nil || claim.FormatVersion < 1 || claim.RubricVersion < 1 || !isVersion(claim.ToolVersion) {
		a.fault(cardName, "is not a scorecard that rungcheck wrote")
		return nil, nil
	}
	return claim, nil
}

func (v *Verification) differs(name, format string, args ...any) {
	v.Differences = append(v.Differences, Fault{Member: name, Problem: fmt.Sprintf(format, args...)})
}

// reproduce scores the evidence again, and compares the verdict and the documents.
func (v *Verification) reproduce(a *archive) {
	if v.Claim.EvidenceSHA256 != a.digests[evidenceName] {
		a.fault(evidenceName, "is not the evidence that %s names", cardName)
	}
	record, err := readMember(a, evidenceName, evidence.ReadHAR)
	if err == nil {
		v.Card, err = rungs.Score(record, a.options(v.Claim.Options, record))
	}
	if err != nil {
		v.differs(evidenceName, "cannot be scored with the exhibit's options: %v", err)
		return
	}
	if !v.Claim.agreesWith(v.Card) {
		v.differs("The verdict", "does not follow from the evidence")
	}
	v.compareDocuments(a)
}

func (c *Claim) agreesWith(card *rungs.Scorecard) bool {
	return c.Status == card.Status &&
		c.Ceiling == card.Ceiling &&
		c.Documented == card.Documented &&
		c.Verdict == card.Verdict
}

// compareDocuments draws each document again, under the versions that the exhibit names.
func (v *Verification) compareDocuments(a *archive) {
	asMade := *v.Card
	asMade.ToolVersion = v.Claim.ToolVersion
	asMade.RubricVersion = v.Claim.RubricVersion
	for _, document := range documents(&asMade, a.bytes(fontName)) {
		if !a.has(document.name) {
			continue
		}
		digest, err := document.copyTo(io.Discard)
		if err != nil {
			v.differs(document.name, "cannot be drawn again: %v", err)
		} else if digest != a.digests[document.name] {
			v.differs(document.name, "is not what the evidence gives")
		}
	}
}
