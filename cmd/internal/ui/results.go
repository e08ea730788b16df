package ui

import (
	"html/template"
	"net/http"
	"slices"

	"rungcheck/report"
	"rungcheck/rungs"
)

// Scorecard is the report's own page for the seller.
func (p sellerPage) Scorecard() template.HTML { return report.HTMLFragment(p.card, forThePage) }

func showScorecard(w http.ResponseWriter, _ *http.Request, s *seller) {
	render(w, http.StatusOK, "scorecard", s.frame("Scorecard", stepRead), s.page())
}

// comparisonPage is a run of several sellers.
type comparisonPage struct {
	*run
	Ranked    []sellerPage // those with a scorecard, the best first
	Unchecked []*row
}

func compare(r *run) comparisonPage {
	page := comparisonPage{run: r}
	for _, row := range r.Rows() {
		found := row.Seller()
		if found == nil {
			page.Unchecked = append(page.Unchecked, row)
		} else {
			page.Ranked = append(page.Ranked, found.page())
		}
	}
	slices.SortStableFunc(page.Ranked, func(a, b sellerPage) int { return rungs.Compare(a.card, b.card) })
	return page
}

func (p comparisonPage) cards() (cards []*rungs.Scorecard) {
	for _, ranked := range p.Ranked {
		cards = append(cards, ranked.card)
	}
	return cards
}

// SharesName reports whether another seller gives the same name, as a publisher's agents often do.
func (p comparisonPage) SharesName(s *seller) bool {
	return slices.ContainsFunc(p.Ranked, func(other sellerPage) bool {
		return other.Seller != s && other.Seller.Name == s.Name
	})
}

// Comparison is the report's own page for several sellers.
func (p comparisonPage) Comparison() template.HTML {
	return report.HTMLComparisonFragment(p.cards(), forThePage)
}

func showComparison(w http.ResponseWriter, r *run) {
	render(w, http.StatusOK, "comparison", frame{Title: r.Title(), Step: stepRead}, compare(r))
}
