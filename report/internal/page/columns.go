package page

import "strings"

// ColumnWidths shares a total width among the columns, in the units that measure returns.
// Each column first gets room for its longest word, or for its longest cell unless it is
// flexible. What is left goes to the columns in proportion to what they still need.
func (g *Grid) ColumnWidths(total int, measure func(Cell) int) []int {
	least, most := g.columnNeeds(total, measure)
	if sum(most) <= total {
		return most
	}
	if sum(least) >= total {
		return narrowWidest(least, total)
	}
	spare := total - sum(least)
	needed := sum(most) - sum(least)
	widths := make([]int, len(least))
	for i := range widths {
		widths[i] = least[i] + (most[i]-least[i])*spare/needed
	}
	return widths
}

// columnNeeds returns the width below which each column reads badly, and the width at which it never wraps.
func (g *Grid) columnNeeds(total int, measure func(Cell) int) (least, most []int) {
	least = make([]int, len(g.Head))
	most = make([]int, len(g.Head))
	limit := total / 3 // so that one long word or cell cannot take the whole table
	short := total / 8 // a cell no wider than this is not worth wrapping
	makeRoom := func(column int, cell Cell, wraps bool) {
		if least[column] == limit && most[column] == total {
			return // it can grow no further, and measuring is slow
		}
		whole := measure(cell)
		most[column] = max(most[column], min(whole, total))
		if !wraps || whole <= max(short, least[column]) {
			least[column] = max(least[column], min(whole, limit))
			return
		}
		for word := range strings.FieldsSeq(cell.Text) {
			least[column] = max(least[column], min(measure(Cell{word, cell.Tone}), limit))
		}
	}
	for column, heading := range g.Head {
		makeRoom(column, Cell{Text: heading}, true)
	}
	for _, row := range g.Rows {
		for column, cell := range row {
			makeRoom(column, cell, g.IsFlexible(column))
		}
	}
	return least, most
}

// narrowWidest takes from whichever column is widest, until they fit in the total.
func narrowWidest(widths []int, total int) []int {
	for range sum(widths) - total {
		widest := 0
		for i, width := range widths {
			if width > widths[widest] {
				widest = i
			}
		}
		widths[widest]--
	}
	return widths
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
