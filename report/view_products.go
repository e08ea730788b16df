package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// briefRows is how many rows of products a short report has.
const briefRows = 4

// productRow is products that read alike.
type productRow struct {
	label    string
	count    int
	examples []string
	cells    []page.Cell
}

// alike merges the groups for which describe gives the same cells, lowest rung first,
// and leaves out those for which it gives none.
func (v view) alike(head []string, flexible []int, describe func(*rungs.Group) []page.Cell) (*page.Grid, []string) {
	var rows []*productRow
	known := map[string]*productRow{}
	for i, group := range v.Groups {
		described := describe(group)
		if described == nil {
			continue
		}
		label := cond(v.formal, termsLabel(i)+": ", "")
		key := fmt.Sprint(label, described)
		row := known[key]
		if row == nil {
			row = &productRow{label: label, cells: described}
			known[key], rows = row, append(rows, row)
		}
		row.count += group.Count
		row.examples = append(row.examples, group.Examples[:min(len(group.Examples), 2-len(row.examples))]...)
	}
	var notes []string
	if len(rows) > briefRows && !v.verbose {
		rest := 0
		for _, row := range rows[briefRows:] {
			rest += row.count
		}
		notes = []string{fmt.Sprintf("%s with other terms, none lower, are shown with --verbose.", rungs.Count(rest, "more product"))}
		rows = rows[:briefRows]
	}
	g := &page.Grid{Head: append([]string{"Products"}, head...), Flexible: flexible}
	for _, row := range rows {
		names := row.label + strings.Join(row.examples, ", ")
		if more := row.count - len(row.examples); more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		g.Add(append(page.Cells(names), row.cells...)...)
	}
	return g, notes
}

func (v view) products() page.Section {
	s := page.Section{ID: "products", Title: "Products"}
	s.Grid, s.Notes = v.alike([]string{"Rung", "Changes", "Cancelling"}, []int{0, 2, 3}, func(group *rungs.Group) []page.Cell {
		return termsCells(group.Standing, v.verbose)
	})
	return s
}

func termsCells(standing rungs.Standing, full bool) []page.Cell {
	return page.Cells(rungLabel(standing.Ceiling), describeChanges(standing, full), describeCancelling(standing))
}

func rungLabel(rung rungs.Rung) string {
	if rung == 0 {
		return "-"
	}
	return strconv.Itoa(int(rung))
}

// describeChanges lists a product's actions: in full, or by who must agree.
func describeChanges(standing rungs.Standing, full bool) string {
	if len(standing.Actions) == 0 {
		return describeGap(rungs.FindingIn(standing.Checks, "allowed_actions"))
	}
	var described []string
	var instant, conditional, waiting []string
	for _, action := range standing.Actions {
		switch described = append(described, action.String()); {
		case !action.Live():
		case action.Instant():
			instant = append(instant, action.Name)
		case action.Free():
			conditional = append(conditional, action.Name)
		default:
			waiting = append(waiting, action.Name)
		}
	}
	if full {
		return strings.Join(described, "; ")
	}
	described = nil
	for i, names := range [][]string{instant, conditional, waiting} {
		if len(names) > 4 {
			names = append(slices.Clone(names[:3]), fmt.Sprintf("%d more", len(names)-3))
		}
		if len(names) > 0 {
			described = append(described, []string{"self-serve: ", "within limits: ", "on approval: "}[i]+strings.Join(names, ", "))
		}
	}
	return cmp.Or(strings.Join(described, "; "), "none on a live buy")
}

func describeCancelling(standing rungs.Standing) string {
	if standing.Policy != nil {
		return standing.Policy.String()
	}
	return describeGap(rungs.FindingIn(standing.Checks, "cancellation_policy"))
}

func describeGap(finding rungs.Finding) string {
	switch _, because, _ := strings.Cut(finding.Detail, " is invalid, "); {
	case because != "":
		return "invalid, " + strings.TrimSuffix(because, ".")
	case finding.Outcome == rungs.Unknown:
		return "not seen"
	case finding.Reason == rungs.ReasonNotInAAMP:
		return "not in AAMP"
	}
	return "not shown"
}

func (v view) productList() page.Section {
	g := &page.Grid{Head: []string{"Id", "Name", "Rung", "Possible", "Evidence"}, Flexible: []int{0, 1, 4}}
	for _, p := range v.Products {
		g.Add(page.Cells(p.ID, p.Name, rungLabel(p.Ceiling), rungLabel(p.Possible), describeRef(&p.Evidence))...)
	}
	return page.Section{ID: "product-list", Title: "Every product", Grid: g}
}

func (v view) undo() page.Section {
	if v.Undo == nil || len(v.Groups) == 0 {
		return page.Section{}
	}
	s := page.Section{ID: "undo", Title: "The price of the undo", Lead: v.Undo.Assumptions}
	var notes []string
	numbers := map[string]int{}
	s.Grid, s.Notes = v.alike([]string{"Spent unnoticed", "With notice", "Without notice"}, []int{0}, func(group *rungs.Group) []page.Cell {
		u := group.Undo
		row := page.Cells(u.Show(&u.SpentUnnoticed), u.Show(u.WithNotice), u.Show(u.WithoutNotice))
		note := u.Note
		if u.Basis == "documented" {
			note = strings.TrimSpace("From your answers; the seller does not publish it. " + note)
		}
		if note != "" && numbers[note] == 0 && (v.verbose || len(notes) < briefRows) {
			notes = append(notes, note)
			numbers[note] = len(notes)
		}
		if number := numbers[note]; number > 0 {
			row[2].Text += fmt.Sprintf(" [%d]", number)
		}
		return row
	})
	for i, note := range notes {
		s.Notes = append(s.Notes, fmt.Sprintf("[%d] %s", i+1, note))
	}
	return s
}
