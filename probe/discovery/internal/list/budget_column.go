package list

import (
	"slices"
	"strings"

	"rungcheck/table"
	"rungcheck/typed"
)

// rowsSampled is how many rows under a heading are looked at to tell what its column holds.
const rowsSampled = 20

// dropHiddenRivals leaves out a hidden column about the buy where one that is shown says the
// same thing. The hidden one is a draft or a working, and whoever reads the sheet goes by the other.
func (h *header) dropHiddenRivals(row table.Row) {
	isHidden := func(place int) bool { return row.At(place).Hidden }
	shown := map[column]bool{}
	for kind, places := range h.places {
		for _, place := range places {
			shown[kind.meaning()] = shown[kind.meaning()] || !isHidden(place)
		}
	}
	for kind, places := range h.places {
		if !kind.meaning().describesBuy() || !shown[kind.meaning()] {
			continue
		}
		h.places[kind] = slices.DeleteFunc(places, isHidden)
		if !h.has(kind) {
			delete(h.places, kind)
		}
	}
}

// judgeTotal decides what a column headed "Total" is, in the header at rows[at]. Beside a cost
// it is a rival, since that cost may be the price of one unit. Alone, it is the budget if it
// can only be money.
func (h *header) judgeTotal(rows []table.Row, at int) {
	h.places[totalColumn] = slices.DeleteFunc(h.places[totalColumn], func(place int) bool {
		return namesCount(h.headings[place])
	})
	if h.has(costColumn) && !h.hidesEvery(rows[at], costColumn) {
		h.places[costColumn] = append(h.places[costColumn], h.places[totalColumn]...)
		delete(h.places, totalColumn)
	}
	if len(h.places[totalColumn]) != 1 || !h.totalIsMoney(rows, at) {
		delete(h.places, totalColumn)
	}
}

func (h *header) hidesEvery(row table.Row, kind column) bool {
	return !slices.ContainsFunc(h.places[kind], func(place int) bool { return !row.At(place).Hidden })
}

// totalIsMoney is true if the column shows a currency, or nothing speaks of things that could be counted.
func (h *header) totalIsMoney(rows []table.Row, at int) bool {
	place := h.places[totalColumn][0]
	if readMoneyHeading(h.headings[place]).currency != "" {
		return true
	}
	labels := slices.Clone(h.headings)
	if at > 0 && len(rows[at-1].Cells) > 1 { // a band over some of the columns, unlike a title in the first
		labels = append(labels, rows[at-1].Texts()[1:]...)
	}
	below := rows[at+1:]
	for _, row := range below[:min(len(below), rowsSampled)] {
		cell := row.At(place)
		_, inText, _ := typed.Amount(cell.Text)
		if inText != "" || unitsOf(cell.Format.Unit).currency != "" {
			return true
		}
		labels = append(labels, cell.Format.Unit)
	}
	return !slices.ContainsFunc(labels, namesCount)
}

// namesCount is true of a label that speaks of something other than money that a plan adds up.
func namesCount(label string) bool {
	label = strings.ToLower(label)
	if label == "unit" || label == "metric" { // each line then says what it counts
		return true
	}
	counted := []string{"impression", "imps", "click", "views", "spots", "grp", "units", "quantity", "qty", "score"}
	return slices.ContainsFunc(counted, func(word string) bool { return strings.Contains(label, word) })
}

// unitsOf returns the currency and the scale in a text such as "£k".
func unitsOf(text string) moneyHeading {
	var units moneyHeading
	if text != "" {
		units.takeUnits(text)
	}
	return units
}
