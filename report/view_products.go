package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

const (
	briefRows    = 4 // of products, in a table that is not verbose
	namedInARow  = 3 // products
	productsHead = "Products"
)

// termsLabel names a group of products that have the same terms.
func termsLabel(group int) string { return "T" + strconv.Itoa(group+1) }

// productRow is the products that read alike in a table.
type productRow struct {
	label    string
	count    int
	examples []string
	texts    []string
	cost     rungs.Cost // of the first group
}

func (r *productRow) names() string {
	if r.count <= len(r.examples) {
		return r.label + strings.Join(r.examples, ", ")
	}
	named := r.examples[:min(len(r.examples), namedInARow-1)]
	return fmt.Sprintf("%s%s and %d more", r.label, strings.Join(named, ", "), r.count-len(named))
}

// productRows describes each group, and leaves out those for which there is nothing to say.
// In a whole report each group has a label, by which the list of products refers to it.
// Otherwise the groups that read alike share a row.
func (v view) productRows(describe func(*rungs.Group) []string) (rows []*productRow) {
	alike := map[string]*productRow{}
	for i, group := range v.card.Groups {
		texts := describe(group)
		if texts == nil {
			continue
		}
		row := &productRow{texts: texts, cost: group.Cost}
		if v.whole {
			row.label = termsLabel(i) + ": "
			rows = append(rows, row)
		} else if key := strings.Join(texts, "\n"); alike[key] != nil {
			row = alike[key]
		} else {
			alike[key] = row
			rows = append(rows, row)
		}
		row.count += group.Count
		room := namedInARow - len(row.examples)
		row.examples = append(row.examples, group.Examples[:min(len(group.Examples), room)]...)
	}
	return rows
}

// addProductRows fills a section's grid, whose first column names the products.
func (v view) addProductRows(section *page.Section, rows []*productRow) {
	shown := v.shownOf(len(rows), briefRows)
	for _, row := range rows[:shown] {
		section.Grid.Add(page.Cells(append([]string{row.names()}, row.texts...)...)...)
	}
	hidden := 0
	for _, row := range rows[shown:] {
		hidden += row.count
	}
	section.Notes = append(section.Notes, v.seeMore(hidden, "product")...)
}

func (v view) products() page.Section {
	section := page.Section{
		ID:    "products",
		Title: "Products and their terms",
		Grid:  &page.Grid{Head: []string{productsHead, "Rung", "Changes", "Cancelling"}, Flexible: []int{0, 2, 3}},
	}
	if v.whole && len(v.card.Groups) > 1 {
		section.Lead = "Products with the same terms share a label, such as T1. " +
			"The lowest rung comes first, and sets the ceiling."
	}
	v.addProductRows(&section, v.productRows(func(group *rungs.Group) []string {
		return v.termsTexts(&group.Standing)
	}))
	return section
}

// writtenTerms lists the products whose terms the answers add to.
func (v view) writtenTerms() page.Section {
	if !v.whole {
		return page.Section{}
	}
	section := page.Section{
		ID:    "written-terms",
		Title: "Terms with the written answers",
		Grid:  &page.Grid{Head: []string{productsHead, "Rung", "Changes", "Cancelling"}, Flexible: []int{0, 2, 3}},
	}
	v.addProductRows(&section, v.productRows(func(group *rungs.Group) []string {
		sameRung := group.Relied().Ceiling == group.Ceiling
		if group.Documented == nil || sameRung && len(terms.Compare(group.Terms(), group.ReliedTerms())) == 0 {
			return nil
		}
		return v.termsTexts(group.Documented)
	}))
	return section
}

func (v view) termsTexts(standing *rungs.Standing) []string {
	changes := summariseChanges(standing)
	if v.whole {
		changes = describeChanges(standing)
	}
	return []string{rungLabel(standing.Ceiling), changes, describeCancelling(standing)}
}

const everyProductTitle = "Every product"

func (v view) everyProduct() page.Section {
	grid := &page.Grid{
		Head:     []string{"Id", "Name", "Terms", "Rung", "In writing", "Evidence"},
		Flexible: []int{0, 1, 5},
	}
	for _, product := range v.card.Products {
		row := page.Cells(product.ID, product.Name, termsLabel(product.Group), rungLabel(product.Ceiling), "", "")
		if product.Documented != 0 {
			row[4].Text = rungLabel(product.Documented)
		}
		if v.detailed {
			row[5].Text = describeRef(product.Evidence)
		}
		grid.Add(row...)
	}
	grid.DropEmptyColumns()
	return page.Section{ID: "product-list", Title: everyProductTitle, Grid: grid}
}

// costs shows how the cost of a mistake comes about on each product, the dearest first.
func (v view) costs() page.Section {
	if v.card.Undo == nil || len(v.card.Groups) == 0 {
		return page.Section{}
	}
	section := page.Section{
		ID:    "undo",
		Title: "What a mistake costs",
		Lead: v.say("%s The cost is what is spent until then, plus the cheaper way to leave.",
			v.card.Assumptions()),
		Grid: &page.Grid{
			Head:     []string{productsHead, "Cost", "Spent unnoticed", "Leave with notice", "Leave without"},
			Flexible: []int{0, 1},
		},
	}
	var footnotes []string
	rows := v.productRows(func(group *rungs.Group) []string {
		undo := group.Undo
		cost := group.Cost.String()
		if note := costNote(undo); note != "" {
			if !slices.Contains(footnotes, note) {
				footnotes = append(footnotes, note)
			}
			cost += fmt.Sprintf(" [%d]", slices.Index(footnotes, note)+1)
		}
		return []string{cost, undo.Show(&undo.SpentUnnoticed), undo.Show(undo.WithNotice), undo.Show(undo.WithoutNotice)}
	})
	slices.SortStableFunc(rows, func(a, b *productRow) int { return b.cost.Share.Compare(a.cost.Share) })
	v.addProductRows(&section, rows)
	for i, note := range footnotes {
		section.Notes = append(section.Notes, fmt.Sprintf("[%d] %s", i+1, note))
	}
	return section
}

func costNote(undo *rungs.Undo) string {
	var source wording.Message
	if undo.Basis == "documented" {
		source = wording.Verbatim("This rests on your written answers.")
	}
	return wording.Join(" ", source, wording.Verbatim(undo.Note)).String()
}
