package report

import (
	"io"
	"slices"
)

// Notice is a short report for the terminal that is not a scorecard.
type Notice struct {
	Headline string
	Problems []string
	Facts    []Fact
	Notes    []string
}

// Fact is a labelled value in a notice.
type Fact struct{ Label, Text string }

// WriteNotice writes a notice as plain text. All of its text is taken as untrusted.
func WriteNotice(w io.Writer, notice Notice, options Options) error {
	notice = cleaned(notice)
	var problems, facts section
	for _, problem := range notice.Problems {
		problems.Items = append(problems.Items, item{Marker: "-", Text: problem})
	}
	for _, fact := range notice.Facts {
		facts.Pairs = append(facts.Pairs, pair{Label: fact.Label, Text: fact.Text})
	}
	p := page{Title: notice.Headline, Sections: slices.DeleteFunc([]section{problems, facts, {Notes: notice.Notes}}, section.empty)}
	return buffered(w, func(out io.Writer) error { return tablePage(out, p, options) })
}
