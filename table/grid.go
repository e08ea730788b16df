package table

import (
	"maps"
	"slices"

	"github.com/xuri/excelize/v2"
)

// position is a place in a sheet: its line from 1, and its column from 0.
type position struct{ line, column int }

func positionOf(name string) (position, error) {
	column, line, err := excelize.CellNameToCoordinates(name)
	return position{line, column - 1}, err
}

// name is the position as a spreadsheet writes it, such as B7. Outside a sheet it is
// empty, which every function of excelize refuses.
func (p position) name() string {
	name, _ := excelize.CoordinatesToCellName(p.column+1, p.line)
	return name
}

// merge is a merged area.
type merge struct {
	first    position
	lastLine int
}

// grid holds the cells of a sheet's lines that have any.
type grid map[int][]Cell

// fillDown repeats a merged value on the lines that it spans and that hold something
// else. It is not repeated sideways, where it is a title.
func (g grid) fillDown(area merge) {
	column := area.first.column
	top := g[area.first.line]
	if column >= len(top) {
		return
	}
	repeated := top[column]
	repeated.Merged = true
	for line := area.first.line + 1; line <= area.lastLine; line++ {
		cells, used := g[line]
		if !used {
			continue
		}
		for len(cells) <= column {
			cells = append(cells, Cell{})
		}
		cells[column] = repeated
		g[line] = cells
	}
}

func (g grid) rows() []Row {
	var rows []Row
	for _, line := range slices.Sorted(maps.Keys(g)) {
		row := Row{Line: line, Cells: withoutEmptyEnd(g[line])}
		if !row.isBlank() {
			rows = append(rows, row)
		}
	}
	return rows
}
