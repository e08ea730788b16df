package report

import (
	"fmt"
	"slices"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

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
		spent := undo.Show(&undo.SpentUnnoticed)
		return []string{cost, spent, undo.Show(undo.WithNotice), undo.Show(undo.WithoutNotice)}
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
	if undo.Documented() {
		source = wording.Verbatim("This rests on your written answers.")
	}
	return wording.Join(" ", source, wording.Verbatim(undo.Note)).String()
}
