package report

import (
	"fmt"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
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
		Head:     []string{"Id", "Name", "Terms", "Rung", "Possible", "In writing", "Evidence"},
		Flexible: []int{0, 1, 6},
	}
	for _, product := range v.card.Products {
		var possible, documented, evidence string
		if product.Possible > product.Ceiling {
			possible = rungLabel(product.Possible)
		}
		if product.Documented != 0 {
			documented = rungLabel(product.Documented)
		}
		if v.detailed {
			evidence = describeRef(product.Evidence)
		}
		label := termsLabel(product.Group)
		rung := rungLabel(product.Ceiling)
		grid.Add(page.Cells(product.ID, product.Name, label, rung, possible, documented, evidence)...)
	}
	grid.DropEmptyColumns()
	return page.Section{ID: "product-list", Title: everyProductTitle, Grid: grid}
}
