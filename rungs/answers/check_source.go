package answers

import (
	"strings"

	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// maxCitedBytes is how much of a document's name, or of a limit in words, is carried into results.
const maxCitedBytes = 200

// provenance is where an entry says that it is written down.
type provenance struct {
	source *terms.Source
	// lack says why that is no proof, and is zero if it is one. It continues a clause
	// that starts with the term's name.
	lack wording.Message
}

// readProvenance reads the source and the dates, which may have mistakes even where the term is blank.
func readProvenance(r *entryReader) provenance {
	name := strings.Join(strings.Fields(r.text(KeySource)), " ")
	r.read[KeySource] = r.entry[KeySource]
	source := &terms.Source{Origin: terms.Written, Document: wording.Clip(name, maxCitedBytes), Line: r.at("").Line}
	source.Date, _ = readWord(r, KeyDate, parseDay)
	source.Expires, _ = readRestriction(r, KeyExpires, parseDay)
	if source.Expires != "" && source.Expires < source.Date {
		r.mistake(Conflicting, KeyExpires, "it expires on %s, before its own date of %s; correct one of them",
			source.Expires, source.Date)
	}
	inWriting, stated := readWord(r, KeyInWriting, parseInWriting)

	found := provenance{source: source}
	switch {
	case !inWriting && r.text(KeyInWriting) != "":
		found.lack = wording.Say("was only said; ask for it in writing")
	case isPlaceholder(name) || source.Date == "":
		found.lack = wording.Say("needs a source and a date")
	case deniesWriting(name):
		found.lack = wording.Say("is not in writing (%s); ask for it in writing", typed.Quote(name))
	case !stated && soundsUnsettled(name):
		found.lack = wording.Say("seems not to be agreed in writing yet (%s); "+
			"ask for the final document or, if that is it, %s", typed.Quote(name), MarkAsWritten)
	case !stated && soundsSpoken(name):
		found.lack = wording.Say("seems only to have been said (%s); "+
			"ask for it in writing or, if that is a document, %s", typed.Quote(name), MarkAsWritten)
	}
	return found
}

func parseInWriting(text string) (bool, error) {
	switch typed.Word(text) {
	case "in_writing", "written":
		return true, nil
	case "only_said", "said", "verbal":
		return false, nil
	}
	return typed.YesNo(text)
}

// counts reports whether a whole term earns anything. If its source is why not, it says so.
func (c *checker) counts(r *entryReader, from provenance, what string) bool {
	if r.void {
		return false
	}
	if !from.lack.IsZero() {
		r.note("", "%s %s", what, from.lack)
		return false
	}
	c.places[from.source] = r.at("")
	return true
}
