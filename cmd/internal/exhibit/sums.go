package exhibit

import (
	"strings"

	"rungcheck/wording"
)

// checkSums compares the members with SHA256SUMS, in both directions.
func (a *archive) checkSums() {
	listed := a.checkListedDigests()
	names := []string{
		readmeName, pdfName, htmlName, cardName, evidenceName, answersName, fontName, manifestName, sumsName,
	}
	for _, name := range names {
		present := a.files[name] != nil
		optional := name == answersName || name == fontName
		switch {
		case !present && (listed[name] || !optional):
			a.fault("%s is missing", name)
		case present && !listed[name] && name != sumsName && a.has(sumsName):
			a.fault("%s has no digest in %s", name, sumsName)
		}
	}
}

// checkListedDigests checks each line of SHA256SUMS, and returns the names in it.
func (a *archive) checkListedDigests() map[string]bool {
	listed := map[string]bool{}
	strays := 0
	for line := range strings.Lines(string(a.bytes(sumsName))) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		name = strings.TrimLeft(name, " *") // sha256sum marks a binary file with a star
		switch {
		case digest == "":
		case sizeLimit(name) == 0 || name == sumsName || listed[name]:
			strays++
		case a.has(name) && !strings.EqualFold(digest, a.digests[name]):
			a.fault("%s does not match its digest in %s", name, sumsName)
		}
		listed[name] = true
	}
	if strays > 0 {
		a.fault("%s has %s too many", sumsName, wording.Count(strays, "line"))
	}
	return listed
}
