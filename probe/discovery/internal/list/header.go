package list

import (
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/wording"
)

// maxColumns leaves room for a plan with a column for each day of a year.
const maxColumns = 512

// A header says where each column is.
type header struct {
	line     int
	headings []string
	places   map[column][]int // once settled, only headerColumn has more than one
	money    moneyHeading     // of the budget
	rivals   []rival
}

// A rival is a column that is not read for the URL, but may hold the agent's.
type rival struct {
	place     int
	needsPath bool // a bare domain in it is only a name or a web site
}

// asHeader reads rows[at]. It returns nil if that holds a URL or names no column that could.
func asHeader(rows []table.Row, at int) *header {
	row := rows[at]
	headings := row.Texts()
	if slices.ContainsFunc(headings, holdsAddress) {
		return nil
	}
	h := &header{line: row.Line, headings: headings, places: map[column][]int{}}
	for place, heading := range headings {
		if kind := columnOf(heading); kind != ignored {
			h.places[kind] = append(h.places[kind], place)
		}
	}
	if !h.has(urlColumn, siteColumn, agentColumn, sellerColumn) {
		return nil
	}
	h.judgeTotal(rows, at)
	h.dropHiddenRivals(row)
	return h
}

// has reports whether there is any of the columns.
func (h *header) has(kinds ...column) bool {
	return slices.ContainsFunc(kinds, func(kind column) bool { return len(h.places[kind]) > 0 })
}

// isUnmistakable is true of a header that cannot be a title or a seller's row.
func (h *header) isUnmistakable() bool { return h.has(urlColumn) && len(h.places) > 1 }

// isForPlan reports whether the lines have budgets, and so may have totals too.
func (h *header) isForPlan() bool { return h.has(budgetColumn, costColumn, totalColumn) }

// resolveColumns lets stand-ins fill the URL, name and budget columns, and refuses a header in
// which two columns claim one meaning.
func (h *header) resolveColumns() error {
	if len(h.headings) > maxColumns {
		return listing.Problem{
			Line:  h.line,
			Cause: wording.Say("the header has more than %d columns, which is the limit", maxColumns),
			Next:  wording.Say("remove those that are not about a seller or a buy"),
		}
	}
	h.standIn(urlColumn, siteColumn, agentColumn)
	h.standIn(urlColumn, sellerColumn)
	h.standIn(nameColumn, sellerColumn, agentColumn)
	h.standIn(budgetColumn, costColumn)
	h.standIn(budgetColumn, totalColumn)
	if h.has(budgetColumn) {
		h.standIn(datesColumn, periodColumn)
	}
	if h.has(nameColumn) {
		h.places[nameColumn] = h.places[nameColumn][:1]
	}
	if h.has(startColumn, endColumn) { // "Flight" is then a label, or a heading over both
		delete(h.places, datesColumn)
	}
	maps.DeleteFunc(h.places, func(kind column, _ []int) bool { return kind.standsIn() })
	for _, kind := range slices.Sorted(maps.Keys(h.places)) {
		places := h.places[kind]
		if len(places) > 1 && kind != headerColumn {
			return ambiguous(h.line, kind, places[0], places[1])
		}
	}
	if h.has(budgetColumn) {
		h.money = readMoneyHeading(h.headings[h.places[budgetColumn][0]])
	}
	h.findRivals()
	return nil
}

// standIn gives a column that is missing the places of its stand-ins.
func (h *header) standIn(kind column, standIns ...column) {
	if h.has(kind) {
		return
	}
	for _, standIn := range standIns {
		if h.has(standIn) {
			h.places[kind] = append(h.places[kind], h.places[standIn]...)
		}
		delete(h.places, standIn)
	}
}

func ambiguous(line int, kind column, one, other int) error {
	next := wording.Say("call the one to use %q, and rename or remove the other", kind)
	if kind == urlColumn {
		next = wording.Say(`call the column of agent URLs "agent url", and call the other "website" or remove it`)
	}
	cause := wording.Say("columns %d and %d could mean the same thing", min(one, other)+1, max(one, other)+1)
	return listing.Problem{Line: line, Cause: cause, Next: next}
}

// findRivals notes the columns that put the choice of the URL column in doubt, if they
// turn out to hold addresses: one about an agent, or any beside a mere "website".
func (h *header) findRivals() {
	urlPlace := h.places[urlColumn][0]
	chosen := h.headings[urlPlace]
	if namesAgentAddress(plainHeading(chosen)) {
		return
	}
	agentWords := []string{"agent", "mcp", "a2a", "adcp", "aamp", "endpoint", "server"}
	for place, heading := range h.headings {
		kind := columnOf(heading)
		if place == urlPlace || kind != ignored && !kind.standsIn() {
			continue
		}
		word := plainHeading(heading)
		ofAgent := slices.ContainsFunc(agentWords, func(part string) bool { return strings.Contains(word, part) })
		if ofAgent || columnOf(chosen) != urlColumn {
			h.rivals = append(h.rivals, rival{place: place, needsPath: !ofAgent})
		}
	}
}

// checkRivals refuses a row that has another address in a rival column.
func (h *header) checkRivals(row table.Row) error {
	urlPlace := h.places[urlColumn][0]
	for _, rival := range h.rivals {
		text := row.At(rival.place).Text
		u, err := parseAddress(text)
		if err != nil || text == row.At(urlPlace).Text {
			continue
		}
		if !rival.needsPath || strings.Trim(u.Path, "/") != "" {
			return ambiguous(row.Line, urlColumn, urlPlace, rival.place)
		}
	}
	return nil
}

// columnAt returns what is read at a place.
func (h *header) columnAt(place int) column {
	for kind, places := range h.places {
		if slices.Contains(places, place) {
			return kind
		}
	}
	return ignored
}

// unused lists the headings whose columns are not read.
func (h *header) unused() []string {
	var headings []string
	for place, heading := range h.headings {
		if h.columnAt(place) == ignored && table.Text(heading).HasWords() {
			headings = append(headings, heading)
		}
	}
	return headings
}

func holdsAddress(text string) bool {
	return strings.Contains(text, "://") || address.Is(undecorate(text))
}
