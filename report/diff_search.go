package report

import (
	_ "embed" // the script and the stylesheet
	"io"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/page"
)

var (
	//go:embed diff_search.js
	searchScript string
	//go:embed diff_search.css
	searchStyles string
)

// longPage is how many entries a saved page may have before it gets a search box.
const longPage = 12

// searchableDocument returns a web page that, if it is long, can be searched.
func searchableDocument(p *page.Page) html.Document {
	entries := 0
	for _, section := range p.Sections {
		entries += len(section.Items)
		if section.Grid != nil {
			entries += len(section.Grid.Rows)
		}
	}
	if entries <= longPage {
		return html.Document{Title: p.Title}
	}
	return html.Document{Title: p.Title, CSS: searchStyles, Script: searchScript}
}

func writeSearchablePage(w io.Writer, p *page.Page) error {
	p.MakeSafe()
	return buffered(w, func(out io.Writer) error {
		return searchableDocument(p).Write(out, func() error {
			_, _ = io.WriteString(out, "<main>\n") // the flush reports it
			html.WriteFragment(out, p)
			_, err := io.WriteString(out, "</main>\n")
			return err
		})
	})
}
