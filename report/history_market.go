package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// The market is how many sellers were on each rung, and published each field, sweep by sweep.

type marketJSON struct {
	diff.Sweep
	Sellers int            `json:"sellers"`
	AtRung  [rungs.Top]int `json:"at_rung"`
	// Each of these has a count for each field.
	Publishing  map[string]int `json:"publishing"`
	InPart      map[string]int `json:"in_part"`
	Absent      map[string]int `json:"absent"`
	CouldNotSee map[string]int `json:"could_not_see"`
}

// marketFields names the fields that any of the sweeps counts.
func (v historyView) marketFields() []string {
	var names []string
	for _, totals := range v.Totals {
		for _, field := range totals.Fields {
			if !slices.Contains(names, field.Name) {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// countShowing returns how many sellers show a field in this way.
func (s Sweep) countShowing(field string, showing Showing) int {
	for _, tally := range s.Fields {
		if tally.Name == field {
			return tally.Sellers[showing]
		}
	}
	return 0
}

func (s Sweep) unscored() int { return s.Probed - s.Statuses[rungs.Scored] }

func (v historyView) marketDocument() []marketJSON {
	market := make([]marketJSON, len(v.Totals))
	for i, totals := range v.Totals {
		counts := func(showing Showing) map[string]int {
			byField := map[string]int{}
			for _, field := range v.marketFields() {
				byField[field] = totals.countShowing(field, showing)
			}
			return byField
		}
		market[i] = marketJSON{
			Sweep:       v.Sweeps[i],
			Sellers:     totals.Probed,
			AtRung:      totals.Ceilings,
			Publishing:  counts(Published),
			InPart:      counts(InPart),
			Absent:      counts(Absent),
			CouldNotSee: counts(Unseen),
		}
	}
	return market
}

// writeMarketCSV writes a row for each sweep.
func (v historyView) writeMarketCSV(w io.Writer) error {
	out := newSheet(w)
	for i, totals := range v.Totals {
		counts := v.marketRecord(totals)
		if i == 0 {
			_ = out.row([]string{"sweep", "started", "sweep_unfinished"}, counts.names) // flush reports it
		}
		_ = out.row(sweepColumns(v.Sweeps[i]), counts.values)
	}
	return out.flush()
}

func (v historyView) marketRecord(totals Sweep) record {
	var r record
	add := func(name string, count int) { r.add(name, strconv.Itoa(count)) }
	add("sellers", totals.Probed)
	for i, count := range totals.Ceilings {
		add(fmt.Sprintf("rung_%d", i+1), count)
	}
	add("not_scored", totals.unscored())
	for _, field := range v.marketFields() {
		for _, showing := range []Showing{Published, InPart, Absent, Unseen} {
			add(field+"_"+string(showing), totals.countShowing(field, showing))
		}
	}
	return r
}

func (v historyView) rungsSection() page.Section {
	grid := &page.Grid{Head: []string{"Sweep", "Sellers"}}
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		grid.Head = append(grid.Head, fmt.Sprintf("Rung %d", rung))
	}
	grid.Head = append(grid.Head, "Not scored")
	for i, totals := range v.Totals {
		row := []string{v.dates[i], strconv.Itoa(totals.Probed)}
		for _, count := range totals.Ceilings {
			row = append(row, strconv.Itoa(count))
		}
		grid.Add(page.Cells(append(row, strconv.Itoa(totals.unscored()))...)...)
	}
	return page.Section{ID: "rungs", Title: "Sellers on each rung", Grid: grid}
}

// fieldsSection has a row for each field. If the sweeps do not all fit, it has the first and the latest.
func (v historyView) fieldsSection() page.Section {
	s := page.Section{ID: "fields", Title: "Sellers publishing each field"}
	if len(v.marketFields()) == 0 {
		return page.Section{}
	}
	s.Notes = []string{"In brackets: sellers where the field could not be seen, which may or may not have it."}
	if !v.dated() && v.whole {
		s.Grid = v.fieldsBySweep()
		return s
	}
	var columns []int
	for i := range v.Sweeps {
		if i == 0 || i > len(v.Sweeps)-max(v.dateColumns, 2) {
			columns = append(columns, i)
		}
	}
	if len(columns) < len(v.Sweeps) {
		s.Notes = append(s.Notes, v.options.sentence("every sweep with %s", wording.SeeMore))
	}
	s.Grid = &page.Grid{Head: []string{"Field"}}
	for _, i := range columns {
		s.Grid.Head = append(s.Grid.Head, v.dates[i])
	}
	for _, field := range v.marketFields() {
		row := []string{field}
		for _, i := range columns {
			row = append(row, publishingCell(v.Totals[i], field))
		}
		s.Grid.Add(page.Cells(row...)...)
	}
	return s
}

// fieldsBySweep has a row for each sweep, for when they are too many to be columns.
func (v historyView) fieldsBySweep() *page.Grid {
	grid := &page.Grid{Head: []string{"Sweep", "Publishing"}, Flexible: []int{1}}
	for i, totals := range v.Totals {
		var counts []string
		for _, field := range v.marketFields() {
			counts = append(counts, field+" "+publishingCell(totals, field))
		}
		grid.Add(page.Cells(v.dates[i], strings.Join(counts, ", "))...)
	}
	return grid
}

func publishingCell(totals Sweep, field string) string {
	text := strconv.Itoa(totals.countShowing(field, Published))
	if unseen := totals.countShowing(field, Unseen); unseen > 0 {
		text += fmt.Sprintf(" (%d)", unseen)
	}
	return text
}
