package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

func (c comparison) ranking() page.Section {
	grid := &page.Grid{
		Head:     []string{"#", "Seller", "Rung", "A mistake costs", "Held back by"},
		Flexible: []int{1, 2, 3, 4, 5},
	}
	if !c.narrow {
		grid.Head = append(grid.Head, "Worst cancellation")
	}
	for _, seller := range c.sellers {
		row := []page.Cell{seller.rankCell(), seller.nameCell(), seller.rungCell()}
		row = append(row, page.Cells(seller.cost(), heldBackBy(seller.card))...)
		if !c.narrow {
			row = append(row, page.Cell{Text: seller.worstCancellation()})
		}
		grid.Add(row...)
	}
	return page.Section{ID: "ranking", Grid: grid, Notes: c.rankingNotes()}
}

func (c comparison) rankingNotes() (notes []string) {
	if assumptions := c.sharedAssumptions(); assumptions != "" {
		notes = append(notes, assumptions)
	} else if slices.ContainsFunc(c.sellers, func(s contender) bool { return s.card.Cost != nil }) {
		notes = append(notes, fmt.Sprintf("The costs are for different buys, given under %q.", eachSellerTitle))
	}
	if slices.ContainsFunc(c.sellers, func(s contender) bool { return s.card.Ceiling == proposeRung }) {
		notes = append(notes, "At rung 2, a buy on hold is already binding: a mistake in it costs what is shown.")
	}
	if slices.ContainsFunc(c.sellers, contender.differsInWriting) {
		notes = append(notes, "A rung in brackets rests on written answers, and does not count in the ranking.")
	}
	return append(notes, "Ranked by rung, then by the rung that is possible, then by the cost of a mistake, "+
		"then by conditions met. Sellers that tie share a rank.")
}

// sharedAssumptions describes the buy on which every mistake is priced. If the sellers
// were priced on different buys it is empty, and each seller's entry says which.
func (c comparison) sharedAssumptions() string {
	var first *contender
	for i, seller := range c.sellers {
		switch {
		case seller.card.Cost == nil:
		case first == nil:
			first = &c.sellers[i]
		case !sameBudget(first.card, seller.card):
			return ""
		}
	}
	if first == nil {
		return ""
	}
	return first.say("About the costs: %s.", wording.Clause(first.card.Assumptions()))
}

func sameBudget(a, b *rungs.Scorecard) bool {
	if a.Options.Budget == nil || b.Options.Budget == nil {
		return a.Options.Budget == b.Options.Budget
	}
	return *a.Options.Budget == *b.Options.Budget
}

func (s contender) rankCell() page.Cell { return page.Cell{Text: strconv.Itoa(s.rank)} }

func (s contender) nameCell() page.Cell {
	labels := alertLabels(s.card)
	if len(labels) == 0 {
		return page.Cell{Text: s.label}
	}
	return page.Cell{Text: s.label + " - " + strings.ToUpper(strings.Join(labels, ", ")), Tone: page.Bad}
}

func (s contender) differsInWriting() bool {
	return s.card.Documented != 0 && s.card.Documented != s.card.Ceiling
}

func (s contender) rungCell() page.Cell {
	if s.card.Status != rungs.Scored {
		return page.Cell{Text: "not scored", Tone: page.Unsure}
	}
	if s.differsInWriting() {
		return page.Cell{Text: fmt.Sprintf("%d (%d)", s.card.Ceiling, s.card.Documented)}
	}
	return page.Cell{Text: rungLabel(s.card.Ceiling)}
}

func (s contender) cost() string {
	if s.card.Cost == nil {
		return "-"
	}
	return s.card.Cost.String()
}

func (s contender) worstCancellation() string {
	if s.card.Status != rungs.Scored {
		return "-"
	}
	return s.card.WorstTerm()
}

// cancellations holds the column that a narrow ranking lacks.
func (c comparison) cancellations() page.Section {
	grid := &page.Grid{Head: []string{"#", "Seller", "Worst cancellation"}, Flexible: []int{1, 2}}
	for _, seller := range c.sellers {
		if c.narrow && seller.card.Status == rungs.Scored {
			grid.Add(seller.rankCell(), page.Cell{Text: seller.label}, page.Cell{Text: seller.worstCancellation()})
		}
	}
	return page.Section{ID: "cancellations", Grid: grid}
}

// fields says, for each of the six fields, which sellers show how much of it.
func (c comparison) fields() page.Section {
	section := page.Section{ID: "fields", Title: "The six fields"}
	if len(c.sellers) == 0 {
		return section
	}
	fields := c.sellers[0].card.Fields
	section.Grid = &page.Grid{Head: []string{"Seller"}, Flexible: []int{0}}
	for i, field := range fields {
		section.Grid.Head = append(section.Grid.Head, c.fieldHeading(field))
		section.Grid.Flexible = append(section.Grid.Flexible, i+1)
	}
	for _, seller := range c.sellers {
		row := page.Cells(seller.label)
		for _, field := range fields {
			own := fieldNamed(seller.card, field.Name)
			row = append(row, page.Cell{Text: cmp.Or(own.Seen, "-"), Tone: toneOf(own.Outcome)})
		}
		section.Grid.Add(row...)
	}
	section.Notes = []string{"What could not be seen is no failing of the seller's."}
	return section
}

// fieldHeading breaks a field's name into words where it must wrap.
func (c comparison) fieldHeading(field rungs.Field) string {
	if !c.narrow {
		return field.Name
	}
	if field.Name == "readOnlyHint" {
		return "readOnly Hint"
	}
	if field.Name == "plan_id" { // it fits on one line, where a space would show
		return field.Name
	}
	return strings.ReplaceAll(field.Name, "_", "_ ")
}
