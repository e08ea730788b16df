package ui

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"rungcheck/cmd/internal/demo"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

const (
	sellersField   = "sellers"
	exampleAddress = "https://sales.example/mcp"
	// inventedBudget is given to an invented seller's line, so that a mistake has a price.
	inventedBudget = "50,000 USD"
)

// addition is what was last added to the plan.
type addition struct {
	lines []string // ids
	notes []wording.Message
	// The form that was sent, without the keys in its addresses.
	sellers string
	budget  string
}

// addSellers adds what was pasted, or invented sellers, and checks them.
func (s *Server) addSellers(w http.ResponseWriter, r *http.Request) error {
	added := &addition{}
	var lines []plandir.Line
	var err error
	if r.PostForm.Has("invented") {
		lines, err = s.inventedLines(strings.Fields(posted(r, "invented")))
	} else {
		pasted := strings.Join(r.PostForm[sellersField], "\n") // a publisher's agents come one by one
		added.sellers = redact.URLsIn(tidy(pasted))
		added.budget = posted(r, budgetColumn)
		lines, err = s.readPasted(added, pasted)
	}
	if err != nil {
		return err
	}
	if len(lines) == 0 {
		return wrong(sellersField, "paste the address of a seller's agent, such as %s, or try an invented seller",
			exampleAddress)
	}
	if err := s.addLines(added, lines, posted(r, "replacing")); err != nil {
		return mistakeIn(sellersField, err)
	}
	if err := s.start(s.orderFor(r, added.lines...)); err != nil {
		return err
	}
	return goTo(w, r, added.page())
}

// page is where to go next: to a single seller's scorecard, unless there is something to be told.
func (a *addition) page() string {
	if len(a.lines) == 1 && len(a.notes) == 0 {
		return linePath(a.lines[0])
	}
	return "/"
}

func (a *addition) note(format string, values ...any) {
	a.notes = append(a.notes, wording.Say(format, values...))
}

func (s *Server) inventedLines(names []string) ([]plandir.Line, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	isInPlan := map[string]bool{}
	for _, stored := range loaded.Manifest.Lines {
		isInPlan[stored.Cells[urlColumn]] = true
	}
	var lines []plandir.Line
	for _, seller := range demo.Sellers() {
		if slices.Contains(names, seller.Name) {
			cells := discovery.Cells{urlColumn: seller.Address()}
			setCell(cells, governanceColumn, seller.Governance())
			if !isInPlan[seller.Address()] {
				cells[budgetColumn] = inventedBudget
			}
			lines = append(lines, plandir.Line{Cells: cells})
		}
	}
	return lines, nil
}

// readPasted reads addresses, or rows from a spreadsheet. A mistake in any adds none, so that it can be corrected.
func (s *Server) readPasted(added *addition, text string) ([]plandir.Line, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	sheet, err := discovery.ReadPlan(strings.NewReader(text))
	if problem, isOfLine := errors.AsType[discovery.Problem](err); isOfLine && problem.Line > 0 {
		return nil, mistakeInLine(text, problem.Line, wording.Say("what stands beside the address is not plainly "+
			"a name. Give each seller a line with its address and, if you like, its name"))
	}
	if err != nil {
		return nil, wrong(sellersField, "put each seller's address on a line of its own, such as %s", exampleAddress)
	}
	for _, read := range sheet.Lines {
		if read.Problem != nil {
			return nil, mistakeInLine(text, read.Line, wording.Join("; ", read.Problem.Cause, read.Problem.Next))
		}
	}
	if err := checkCell(budgetColumn, added.budget); err != nil {
		return nil, err
	}
	lines := s.linesOf(added, sheet)
	for _, pasted := range lines {
		setCell(pasted.Cells, budgetColumn, cmp.Or(pasted.Cells[budgetColumn], added.budget))
	}
	return lines, nil
}

// mistakeInLine names a pasted line by its address or its first word. The rest may be a secret.
func mistakeInLine(text string, number int, cause wording.Message) error {
	lines := strings.Split(text, "\n")
	words := strings.FieldsFunc(lines[min(number, len(lines))-1], func(char rune) bool {
		return strings.ContainsRune(" \t\r,;|\"", char)
	})
	place := wording.Say("in the selected line")
	if i := slices.IndexFunc(words, isAddress); i >= 0 {
		place = wording.Say("in the line with %s", redact.URL(words[i]))
	} else if len(words) > 1 && !redact.LooksLikeKey(words[0]) && !strings.Contains(words[0], "@") {
		place = wording.Say("in the line that starts “%s”", wording.Clip(words[0], 40))
	}
	return &mistake{field: sellersField, line: number, clause: wording.Say("%s, %s", place, cause)}
}

func isAddress(word string) bool {
	_, err := probe.ParseURL(word)
	return err == nil && strings.ContainsAny(word, "./") && (strings.Contains(word, "/") || !redact.LooksLikeKey(word))
}

// addLines merges lines into the plan, in the place of one if its id is given.
func (s *Server) addLines(added *addition, lines []plandir.Line, replacing string) error {
	err := s.updatePlan(func(m *plandir.Manifest) {
		if replaced := m.Line(replacing); replaced != nil {
			inherit(lines, replaced.Cells)
			m.Lines = slices.DeleteFunc(m.Lines, func(stored plandir.Line) bool { return stored.ID == replacing })
		}
		merge(m, added, lines)
	})
	if err == nil {
		s.lastAdded.Store(added)
	}
	return err
}

// inherit gives a publisher's agents its buy.
func inherit(agents []plandir.Line, publisher discovery.Cells) {
	for _, agent := range agents {
		for _, column := range append(buyColumns(), brandColumn, operatorColumn, briefColumn, governanceColumn) {
			setCell(agent.Cells, column, publisher[column])
		}
	}
}

func (s *Server) dismissNotes(w http.ResponseWriter, r *http.Request) error {
	s.lastAdded.Store(nil)
	return goTo(w, r, "/")
}
