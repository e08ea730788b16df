package ui

import (
	"maps"
	"slices"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/wording"
)

// merge adds lines to a plan. One that is there already is brought up to date instead, so
// that pasting a seller or dropping a sheet again counts no money twice.
func merge(m *plandir.Manifest, added *addition, lines []plandir.Line) {
	// Each line of the plan can stand for one new line, and is looked for among those at its address.
	atAddress := map[string][]int{}
	for i, stored := range m.Lines {
		address := addressName(stored.Cells[urlColumn])
		atAddress[address] = append(atAddress[address], i)
	}
	var changed int
	for _, incoming := range lines {
		address := addressName(incoming.Cells[urlColumn])
		candidates := atAddress[address]
		found := slices.IndexFunc(candidates, func(i int) bool { return isSameLine(m.Lines[i].Cells, incoming.Cells) })
		if found < 0 {
			id := m.AddLine(incoming.Cells)
			m.Line(id).Unread = incoming.Unread
			added.lines = append(added.lines, id)
			continue
		}
		stored := &m.Lines[candidates[found]]
		atAddress[address] = slices.Delete(candidates, found, found+1)
		added.lines = append(added.lines, stored.ID)
		if update(stored, incoming) {
			changed++
		}
	}
	if changed > 0 && len(lines) > 1 {
		added.note("%s of the plan took the values that you gave now", wording.Count(changed, "line"))
	}
}

// isSameLine reports whether a new line says nothing that sets it apart from one at its
// address. A budget does not: it is what gets revised.
func isSameLine(stored, incoming discovery.Cells) bool {
	if stored[nameColumn] != "" && differ(stored, incoming, nameColumn) {
		return false
	}
	return !differ(stored, incoming, tenantColumn, accountColumn, brandColumn, productsColumn, startColumn, endColumn)
}

// differ reports whether a new line has any of some cells, and not as the stored one has it.
func differ(stored, incoming discovery.Cells, columns ...string) bool {
	return slices.ContainsFunc(columns, func(column string) bool {
		return incoming[column] != "" && incoming[column] != stored[column]
	})
}

// update lays a new line's cells over a stored one's, and reports whether that changed its budget.
// The stored line keeps its credentials, if it has any.
func update(stored *plandir.Line, incoming plandir.Line) (changed bool) {
	cells := maps.Clone(incoming.Cells)
	if hasCredentials(listingOf(stored.Cells).Auth) {
		setCredentials(cells, auth.Spec{})
	}
	changed = differ(stored.Cells, cells, budgetColumn, currencyColumn)
	maps.Copy(stored.Cells, cells)
	stored.Unread = incoming.Unread
	return changed
}
