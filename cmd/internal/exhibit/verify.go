package exhibit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/rungs"
	"rungcheck/version"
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
	v := &Verification{}
	if v.Claim, err = a.claim(); err != nil {
		return nil, err
	}
	if v.Claim != nil && a.has(evidenceName) {
		v.reproduce(a)
	}
	if v.Faults = a.faults; len(v.Differences) == 1 && v.Differences[0].Member == pdfName && a.Go != runtime.Version() {
		v.OtherGo = a.Go
	}
	switch {
	case len(v.Faults) > 0:
		v.Result = rungs.Failed
	case len(v.Differences) == 0:
		v.Result = rungs.Passed
	case v.Claim.OtherVersion() || v.OtherGo != "":
		v.Result = rungs.Inconclusive
	default:
		v.Result = rungs.Failed
	}
	return v, nil
}

func (a *archive) claim() (*Claim, error) {
	if !a.has(cardName) {
		return nil, nil
	}
	claim := &Claim{}
	err := a.read(cardName, func(r io.Reader) error { return json.UnmarshalRead(r, claim) })
	switch {
	case claim.FormatVersion > rungs.FormatVersion:
		return nil, fmt.Errorf("its scorecard is in format %d, and this rungcheck reads up to %d; upgrade rungcheck", claim.FormatVersion, rungs.FormatVersion)
	case err != nil || claim.FormatVersion < 1 || claim.RubricVersion < 1 || !isVersion(claim.ToolVersion):
		a.fault(cardName, "is not a scorecard that rungcheck wrote")
		return nil, nil
	}
	return claim, nil
}

func (v *Verification) reproduce(a *archive) {
	differs := func(name, format string, args ...any) {
		v.Differences = append(v.Differences, Fault{name, fmt.Sprintf(format, args...)})
	}
	if v.Claim.EvidenceSHA256 != a.digests[evidenceName] {
		a.fault(evidenceName, "is not the evidence that %s names", cardName)
	}
	record, err := a.record()
	if err == nil {
		v.Card, err = rungs.Score(record, a.options(v.Claim.Options, record))
	}
	if err != nil {
		differs(evidenceName, "cannot be scored with the exhibit's options: %v", err)
		return
	}
	if c := v.Claim; c.Status != v.Card.Status || c.Ceiling != v.Card.Ceiling || c.Documented != v.Card.Documented || c.Verdict != v.Card.Verdict {
		differs("The verdict", "does not follow from the evidence")
	}

	asMade := *v.Card
	asMade.ToolVersion, asMade.RubricVersion = v.Claim.ToolVersion, v.Claim.RubricVersion
	for _, m := range documents(&asMade, a.bytes(fontName)) {
		if !a.has(m.name) {
			continue
		}
		hash := sha256.New()
		if err := m.write(hash); err != nil {
			differs(m.name, "cannot be drawn again: %v", err)
		} else if hex.EncodeToString(hash.Sum(nil)) != a.digests[m.name] {
			differs(m.name, "is not what the evidence gives")
		}
	}
}
