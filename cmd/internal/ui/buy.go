package ui

import (
	"net/http"
	"slices"
	"strconv"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/probe/discovery"
	"rungcheck/probe/observe"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/typed"
	"rungcheck/wording"
)

// buyControls describes the buy's form, without its values.
func buyControls() []control {
	return []control{
		{Name: nameColumn, Label: "Your name for the seller", Width: wholeRow},
		{Name: budgetColumn, Label: "Budget", Example: "such as 50,000", Width: twoColumns},
		{Name: currencyColumn, Label: "Currency", Example: "such as USD"},
		{Name: productsColumn, Label: "Products", Example: "all", Width: wholeRow, Products: true},
		{Name: startColumn, Label: "First day", Example: "YYYY-MM-DD"},
		{Name: endColumn, Label: "Last day", Example: "YYYY-MM-DD"},
		{Name: daysColumn, Label: "Or days in the flight", Example: strconv.Itoa(rungs.DefaultFlightDays)},
		{Name: flightColumn, Label: "The flight, as the sheet gave it", Width: wholeRow, Hidden: true},
	}
}

func buyRevision(stored *plandir.Line) string {
	var values []string
	for _, c := range buyControls() {
		values = append(values, stored.Cells[c.Name])
	}
	return revisionOf(values)
}

// buyPage is the form for a line's buy.
type buyPage struct {
	*line
	Controls []control
	Revision string
	// Unplaced is what is wrong with the line, if that is no one control's fault.
	Unplaced wording.Message
}

func showBuy(w http.ResponseWriter, r *http.Request, l *line) error {
	page := buyPage{line: l, Revision: buyRevision(&l.Stored)}
	if l.seller == nil {
		page.Unplaced = l.Problem
	}
	for _, c := range buyControls() {
		c.Value = l.Stored.Cells[c.Name]
		c.Hidden = c.Hidden && c.Value == ""
		c.Products = c.Products && l.Card != nil
		if err := checkCell(c.Name, c.Value); err != nil {
			c.Mistake = explain(err)
			page.Unplaced = wording.Message{}
		}
		if c.Name == nameColumn {
			c.Example = l.Name
		}
		page.Controls = append(page.Controls, c)
	}
	return show(w, r, "buy", l.frame("The buy", "/buy"), page)
}

// saveBuy keeps the form as it stands, mistakes and all.
func (s *Server) saveBuy(w http.ResponseWriter, r *http.Request, l *line) error {
	revision, err := s.editLine(r, buyRevision, func(_ *plandir.Manifest, stored *plandir.Line) {
		before := discovery.Cells{}
		for _, c := range buyControls() {
			before[c.Name] = stored.Cells[c.Name]
			setCell(stored.Cells, c.Name, posted(r, c.Name))
		}
		// A new name corrects nothing, and the cells alone may not show what was wrong.
		isEdited := func(column string) bool { return column != signedColumn && before[column] != stored.Cells[column] }
		if slices.ContainsFunc(buyColumns(), isEdited) {
			stored.Unread = wording.Message{}
		}
	})
	if err != nil {
		return err
	}
	return savedAs(w, r, revision, l.Path()+"/buy")
}

// productChoice is one product in the list to choose from.
type productChoice struct {
	Text   string `json:"text"` // as it is typed in a list of products
	Name   string `json:"name"`
	Chosen bool   `json:"chosen"`
}

func newProductChoice(id, name string, chosen bool) productChoice {
	return productChoice{Text: typed.JoinList([]string{id}), Name: report.Clean(name), Chosen: chosen}
}

// listProducts answers with the seller's products, after any others that a control names.
func listProducts(w http.ResponseWriter, r *http.Request, l *line) error {
	record, err := l.record()
	if err != nil {
		return err
	}
	named := typed.List(r.PostForm.Get("chosen"))
	if len(named) == 1 && slices.Contains([]string{"all", "all_products"}, typed.Word(named[0])) {
		named = nil
	}
	unmatched := map[string]bool{}
	for _, id := range named {
		unmatched[id] = true
	}
	var choices []productChoice
	for _, product := range observe.Observe(record).Catalogue.Products {
		choices = append(choices, newProductChoice(product.ID, product.Name, unmatched[product.ID]))
		delete(unmatched, product.ID)
	}
	var others []productChoice
	for _, id := range named {
		if unmatched[id] {
			others = append(others, newProductChoice(id, "As you typed it", true))
		}
	}
	reply(w, http.StatusOK, append(others, choices...))
	return nil
}
