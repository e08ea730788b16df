package report

import (
	"io"

	"rungcheck/report/internal/page"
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
	var problems, facts, notes page.Section
	for _, problem := range notice.Problems {
		problems.Items = append(problems.Items, page.Item{Text: problem})
	}
	for _, fact := range notice.Facts {
		facts.Pairs = append(facts.Pairs, page.Pair{Label: fact.Label, Text: fact.Text})
	}
	notes.Notes = append(notes.Notes, notice.Notes...)
	p := &page.Page{Title: notice.Headline, Sections: page.Filled(problems, facts, notes)}
	return Format{Name: tableFormat}.writePage(w, p, options)
}
