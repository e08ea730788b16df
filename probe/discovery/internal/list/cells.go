package list

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/redact"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

// FromCells reads each line by itself.
func FromCells(lines []listing.Cells) listing.Plan {
	plan := listing.Plan{Lines: make([]listing.PlanLine, len(lines))}
	for i, cells := range lines {
		r := recordOfCells(cells)
		r.row.Line = i + 1
		plan.Lines[i] = r.line(dateOrder{})
	}
	return plan
}

func recordOfCells(cells listing.Cells) record {
	r := record{header: &header{places: map[column][]int{}}}
	for place, heading := range slices.Sorted(maps.Keys(cells)) {
		kind := column(heading)
		text := table.Trim(cells[heading])
		r.header.headings = append(r.header.headings, heading)
		r.header.places[kind] = []int{place}
		r.row.Cells = append(r.row.Cells, table.Text(text))
		switch {
		case !kind.isKnown():
			r.flaw = wording.Errorf("there is no column %s; correct its name", typed.Quote(heading))
		case text == redact.Redacted:
			r.flaw = wording.Errorf("the %s seemed to be a secret, and was not kept; give it again without one", kind)
		}
	}
	return r
}

// isKnown is true of a heading as the manual gives it.
func (c column) isKnown() bool { return c != ignored && !c.standsIn() && columnOf(string(c)) == c }

// CheckCell reports what is wrong with one value by itself.
func CheckCell(heading, text string) error {
	if kind := column(heading); kind == startColumn || kind == endColumn {
		_, err := dateOrder{}.read(recordOfCells(listing.Cells{heading: text}).text(kind), kind)
		return err
	}
	cells := listing.Cells{string(urlColumn): "https://sales.example"}
	cells[heading] = text
	if problem := recordOfCells(cells).line(dateOrder{}).Problem; problem != nil {
		return *problem
	}
	return nil
}

// cells returns the texts that a record has.
func (r record) cells() listing.Cells {
	cells := listing.Cells{}
	for kind, places := range r.header.places {
		var texts []string
		for _, place := range places {
			texts = append(texts, r.row.At(place).Text)
		}
		if text := table.Trim(strings.Join(texts, "\n")); text != "" && kind.isKnown() {
			cells[string(kind)] = text
		}
	}
	return cells
}

// CellsOf lays what was read of a line over what was typed.
func CellsOf(line listing.PlanLine) listing.Cells {
	cells := listing.Cells{}
	maps.Copy(cells, line.Typed)
	// A budget that the sheet's format spoilt, or that is another line's, must not count now.
	if _, _, err := typed.Amount(cells[string(budgetColumn)]); err == nil {
		delete(cells, string(budgetColumn))
	}
	for kind, cell := range cellsOf(line.Listing) {
		if cell.Text != "" {
			cells[string(kind)] = cell.Text
		}
	}
	return cells
}

// WithoutSecrets returns a copy of a line that is safe to store.
func WithoutSecrets(line listing.Cells) listing.Cells {
	safe := make(listing.Cells, len(line))
	for heading, text := range line {
		safe[heading] = withoutSecret(column(heading), text)
	}
	return safe
}

func withoutSecret(kind column, text string) string {
	if isPlaceholder(table.Trim(text)) {
		return text
	}
	isValid := CheckCell(string(kind), text) == nil
	switch {
	case kind == urlColumn || kind == governanceColumn || kind == column(auth.OAuthTokenURL):
		return withoutKeys(text, isValid)
	case isValid && holdsPaths(kind) && !strings.Contains(text, "://") && !strings.Contains(text, "?"):
		return text // ../secrets/acme.txt would look like an address with a key in it
	case isValid:
		return redact.URLsIn(text)
	case slices.Contains(auth.Settings(), auth.Setting(kind)):
		return redact.Redacted
	case !isSafeToQuote(text) && !isScientific(text) && !table.IsDigits(text):
		return redact.Redacted
	}
	return redact.URLsIn(text)
}

func holdsPaths(kind column) bool {
	return kind == answersColumn || kind == signedColumn || kind == headerColumn || namesFile(auth.Setting(kind))
}

// withoutKeys hides the secrets in what was typed for an address, which may have words around it.
func withoutKeys(text string, isValid bool) string {
	if isValid {
		address, _ := readAddress(table.Text(table.Trim(text)), "")
		if safe := redact.URL(address); safe != address || strings.Contains(text, "#") {
			return safe
		}
		return text
	}
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = redact.URL(word)
		if !strings.ContainsAny(word, "/?") && redact.LooksLikeKey(word) {
			words[i] = redact.Redacted
		}
	}
	return cmp.Or(strings.Join(words, " "), text)
}
