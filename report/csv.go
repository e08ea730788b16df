package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"rungcheck/rungs"
	"rungcheck/table"
)

// sheet is CSV whose cells are all plain text on one line, and never a formula.
type sheet struct{ *csv.Writer }

func newSheet(w io.Writer) sheet { return sheet{csv.NewWriter(w)} }

func (s sheet) row(parts ...[]string) error {
	row := slices.Concat(parts...)
	for i, text := range row {
		row[i] = table.Defuse(Clean(text))
	}
	return s.Write(row)
}

// flush writes what is buffered, and reports any failure so far.
func (s sheet) flush() error {
	s.Flush()
	return s.Error()
}

// record is a row under construction. Each value is added with the name of its column,
// so that the header is the names of any row.
type record struct{ names, values []string }

func (r *record) add(name, value string) {
	r.names = append(r.names, name)
	r.values = append(r.values, value)
}

func (r *record) addRung(name string, rung rungs.Rung) { r.add(name, csvRung(rung)) }

func (r *record) addAll(other record) {
	r.names = append(r.names, other.names...)
	r.values = append(r.values, other.values...)
}

func csvRung(rung rungs.Rung) string {
	if rung == 0 {
		return ""
	}
	return strconv.Itoa(int(rung))
}
