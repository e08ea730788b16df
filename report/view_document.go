package report

import (
	"fmt"
	"slices"
	"strconv"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// A document is the scorecard as HTML or PDF: a cover that stands alone, and then
// everything behind it.

// longGrid is the number of rows past which a web page folds a table away.
const longGrid = 40

// termsLabel names a group of products that have the same terms.
func termsLabel(group int) string { return "T" + strconv.Itoa(group+1) }

// documentSections returns what follows the cover.
func (v view) documentSections() []page.Section {
	all := []page.Section{v.problem(), v.warnings()}
	if v.sawAnything() {
		all = append(all, v.ladder(), v.fields(), v.asks(), v.labelledTerms(), v.undo(), v.documents(), v.writtenTerms())
	}
	long := len(v.Products) > longGrid
	if !long {
		all = append(all, v.everyProduct())
	}
	all = append(all, v.documentQuestions())
	if v.sawAnything() {
		all = append(all, v.findings(rungs.Gate), v.findings(rungs.Safeguard), v.negotiation())
	}
	all = append(all, v.findings(rungs.Hygiene), v.drift(), v.method(), v.calls())
	if long {
		all = append(all, v.everyProduct())
	}
	all = slices.DeleteFunc(all, page.Section.IsEmpty)
	for i := range all {
		s := &all[i]
		if s.Grid != nil && len(s.Grid.Rows) > longGrid {
			s.Fold = fmt.Sprintf("Show all %d rows", len(s.Grid.Rows))
		}
	}
	return all
}

func (v view) proof(ref *rungs.Ref) []page.Pair {
	if ref == nil {
		return nil
	}
	if !v.formal {
		return []page.Pair{{Label: "At", Text: describeRef(ref), Literal: true}}
	}
	return page.Stated(
		page.Pair{Label: "Exchange", Text: fmt.Sprintf("%d: %s", ref.Exchange, v.callOf(ref))},
		page.Pair{Label: "Pointer", Text: ref.Pointer, Literal: true},
		page.Pair{Label: "Excerpt", Text: ref.Excerpt, Literal: true},
	)
}

func (v view) callOf(ref *rungs.Ref) string {
	if ref == nil || ref.Exchange < 1 || ref.Exchange > len(v.Calls) {
		return ""
	}
	call := v.Calls[ref.Exchange-1]
	return call.Call + cond(call.Status == 0, ", no reply", ", HTTP "+strconv.Itoa(call.Status))
}

func (v view) problem() page.Section {
	if v.Problem == nil {
		return page.Section{}
	}
	return page.Section{ID: "problem", Title: "Why there is no rung", Items: []page.Item{{
		Label: statusLabel(v.Status), Tone: page.Unsure, Text: v.Problem.Detail, Proof: v.proof(v.Problem.Evidence),
	}}, Notes: []string{"What could not be seen is not counted as missing. This is no finding against the seller's terms."}}
}

func (v view) labelledTerms() page.Section {
	s := v.products()
	s.Title = "Products and their terms"
	if len(v.Groups) > 1 {
		s.Lead = "Products with the same terms share a label, such as T1. The lowest rung comes first, and sets the ceiling."
	}
	return s
}

// writtenTerms lists the products whose terms the answers add to.
func (v view) writtenTerms() page.Section {
	s := page.Section{ID: "written-terms", Title: "Terms with the written answers"}
	s.Grid, _ = v.alike([]string{"Documented rung", "Changes", "Cancelling"}, []int{0, 2, 3}, func(group *rungs.Group) []page.Cell {
		if group.Documented == nil || slices.Equal(termsCells(*group.Documented, true), termsCells(group.Standing, true)) {
			return nil
		}
		return termsCells(*group.Documented, true)
	})
	return s
}

func (v view) everyProduct() page.Section {
	documented := v.Documents != nil
	g := &page.Grid{Head: slices.Concat([]string{"Id", "Name", "Terms", "Rung"}, cond(documented, []string{"Documented"}, nil), []string{"Evidence"})}
	g.Flexible = []int{0, 1, len(g.Head) - 1}
	for _, p := range v.Products {
		row := page.Cells(p.ID, p.Name, termsLabel(p.Group), rungLabel(p.Ceiling))
		if documented {
			row = append(row, page.Cell{Text: rungLabel(p.Documented)})
		}
		g.Add(append(row, page.Cell{Text: describeRef(&p.Evidence)})...)
	}
	return page.Section{ID: "product-list", Title: "Every product", Grid: g}
}

func (v view) documentQuestions() page.Section {
	s := v.questions()
	s.Title = "Eight questions for the seller"
	labels := map[string]string{"Seen": "Seen", "Said": "The seller said", "Good": "A good answer"}
	for _, entry := range s.Items {
		for i := range entry.Details {
			entry.Details[i].Label = labels[entry.Details[i].Label]
		}
	}
	return s
}

func (v view) method() page.Section {
	return page.Section{ID: "method", Title: "The method and its limits", Pairs: []page.Pair{
		{Label: "What was done", Text: "The seller's agent was asked what it offers: its tools, its capabilities and its products. " +
			"rungcheck never buys, books, holds or edits anything. The exchanges were recorded without secrets, and scored from that record alone."},
		{Label: "The rung", Text: "A rung counts only when each of its gates passes. Each product gets its own rung, and the ceiling is the lowest in scope, " +
			"so one good product never lifts a catalogue. Rung 2 never blocks rung 3, since a buyer can hold a write on its own side."},
		{Label: "Unknown", Text: "What could not be seen never passes a gate, and is never counted as the seller's failing. " +
			"Another caller, with other credentials, may be shown more."},
		{Label: "Documented", Text: "Written answers are supplied by the buyer, each with a source and a date. They are shown apart, " +
			"never override what the seller publishes, and never change the ceiling."},
		{Label: "Limits", Text: "This reads declarations at one moment. It does not test them: a seller may behave otherwise, or change its terms. " +
			"It covers only the products in scope, and is not legal advice."},
		{Label: "To check it", Text: "With the exhibit, run: rungcheck verify FILE.zip. With the evidence alone, compare its SHA-256 with the one in this document, " +
			"and run rungcheck score FILE.har, naming the same products, budget and answers. Both work offline. A digest shows that the record is unchanged, not that the seller really said it."},
	}}
}
