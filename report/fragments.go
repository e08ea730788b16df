package report

import (
	"html/template"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// Stylesheet returns the CSS that the fragments need.
func Stylesheet() string { return html.Stylesheet() }

// HTMLFragment returns the body of a seller's page, to embed in one that has the
// Stylesheet. It holds no script and no inline style.
func HTMLFragment(card *rungs.Scorecard, options Options) template.HTML {
	return fragment(newView(card, Format{Name: htmlFormat}, options).page())
}

// HTMLUndoFragment is the part of HTMLFragment that prices a mistake.
func HTMLUndoFragment(card *rungs.Scorecard, options Options) template.HTML {
	return sectionFragment(newView(card, Format{Name: htmlFormat}, options).costs())
}

// HTMLComparisonFragment is HTMLFragment for several sellers.
func HTMLComparisonFragment(cards []*rungs.Scorecard, options Options) template.HTML {
	return fragment(newComparison(rankCards(cards), Format{Name: htmlFormat}, options).page())
}

func fragment(p *page.Page) template.HTML {
	p.MakeSafe()
	return html.Fragment(p)
}

func sectionFragment(section page.Section) template.HTML {
	section.MakeSafe()
	return html.Section(section)
}
