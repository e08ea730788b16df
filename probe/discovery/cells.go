package discovery

import "rungcheck/probe/discovery/internal/list"

// ReadCells reads lines whose columns are known, such as those of a form. Unlike a sheet's
// rows, each stands alone: none is taken for a title, a total or more of the line above.
// The plan has a line for each, numbered from 1.
func ReadCells(lines []Cells) Plan {
	plan := list.FromCells(lines)
	plan.ShareAmongLines()
	return plan
}

// CellsOf returns a line as [ReadCells] reads it. The cells of one with a problem may be
// read without it, since they have lost the sheet's formats, so keep the problem too.
func CellsOf(line PlanLine) Cells { return list.CellsOf(line) }

// CheckCell reports what is wrong with one value by itself.
func CheckCell(column, text string) error { return list.CheckCell(column, text) }

// WithoutSecrets returns a copy of a line that is safe to store. A key in an address
// leaves its fingerprint, and a secret in place of a value leaves a mark that fails to read.
func WithoutSecrets(line Cells) Cells { return list.WithoutSecrets(line) }
