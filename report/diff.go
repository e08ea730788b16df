package report

import (
	"io"
	"time"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// Diff is what changed between two files or sweeps, with anything that reading them brought up.
type Diff struct {
	*diff.Diff
	Notices []wording.Message // clauses
}

// diffFormatVersion is the version of a diff's JSON.
const diffFormatVersion = 1

// DiffFormats names the formats that a diff can be written in.
func DiffFormats() []string {
	return []string{tableFormat, jsonFormat, markdownFormat, htmlFormat, pdfFormat}
}

// WriteDiff renders what changed between two files or sweeps.
func (f Format) WriteDiff(w io.Writer, changes Diff, options Options) error {
	options = f.adapt(options)
	v := diffView{Diff: changes, options: options, whole: f.whole(options), folds: f.Name == htmlFormat}
	switch f.Name {
	case jsonFormat:
		return writeJSON(w, v.document(), options)
	case htmlFormat:
		return writeSearchablePage(w, v.page())
	}
	return f.writePage(w, v.page(), options)
}

type diffJSON struct {
	FormatVersion int               `json:"format_version"`
	Result        string            `json:"result"`
	Summary       string            `json:"summary"`
	Notices       []string          `json:"notices"`
	Old           diffSideJSON      `json:"old"`
	New           diffSideJSON      `json:"new"`
	Compared      int               `json:"compared"`
	Unscored      int               `json:"unscored"`
	Counts        map[diff.Kind]int `json:"counts"`
	Sellers       []sellerDiffJSON  `json:"sellers"`
}

type diffSideJSON struct {
	Name       string    `json:"name"`
	Unfinished bool      `json:"unfinished"`
	Sellers    int       `json:"sellers"`
	From       time.Time `json:"from,omitzero"`
	To         time.Time `json:"to,omitzero"`
}

type sellerDiffJSON struct {
	diff.Seller
	Old     *diff.Reading `json:"old"`
	New     *diff.Reading `json:"new"`
	Changes []ChangeText  `json:"changes"`
}

func (v diffView) document() diffJSON {
	document := diffJSON{
		FormatVersion: diffFormatVersion,
		Result:        diffResultName(v.Result()),
		Summary:       v.headline(),
		Notices:       v.notices(),
		Old:           diffSideDocument(v.Old),
		New:           diffSideDocument(v.New),
		Compared:      v.Compared,
		Unscored:      v.Unscored,
		Counts:        map[diff.Kind]int{},
	}
	for _, kind := range diff.Kinds() {
		document.Counts[kind] = v.Count(kind)
	}
	for _, seller := range v.Sellers {
		entry := sellerDiffJSON{Seller: seller.Seller, Old: seller.Old, New: seller.New}
		for _, change := range seller.Changes {
			entry.Changes = append(entry.Changes, wordChange(change))
		}
		document.Sellers = append(document.Sellers, entry)
	}
	return document
}

func diffSideDocument(side diff.Side) diffSideJSON {
	from, to := side.Span()
	return diffSideJSON{Name: side.Name, Unfinished: side.Unfinished, Sellers: len(side.Snapshots), From: from, To: to}
}

func diffResultName(result rungs.Result) string {
	switch result {
	case rungs.Failed:
		return string(diff.Worse)
	case rungs.Inconclusive:
		return string(diff.LostVisibility)
	}
	return "no_worse"
}
