package ui

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// line is one line of the plan, as a request found it. Templates pass its text through clean or say.
type line struct {
	*plan.Line
	Stored   plandir.Line
	Progress progress

	plan   *planner.Plan
	seller *planner.Seller // nil if the line cannot be read
	// record returns the evidence that the line's scorecard follows from.
	record func() (*evidence.Record, error)
}

func newLine(loaded *planner.Plan, facts *plan.Line, checked progress) *line {
	l := &line{
		Line:     facts,
		Stored:   *loaded.Manifest.Line(facts.ID),
		Progress: checked,
		plan:     loaded,
		seller:   loaded.SellerOf(facts.ID),
	}
	l.Name = cmp.Or(l.Name, "Unnamed seller")
	l.record = sync.OnceValues(l.readEvidence)
	return l
}

// loadLine reads the plan, and scores one of its lines.
func (s *Server) loadLine(id string) (*line, error) {
	checked := s.checks.of(id) // first, so that the line cannot look finished with its old result
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(loaded.Manifest.Lines, func(stored plandir.Line) bool { return stored.ID == id })
	if index < 0 {
		return nil, errGone
	}
	assessment, err := loaded.Assess(loaded.SellerOf(id))
	if err != nil {
		return nil, err
	}
	return newLine(loaded, assessment.Lines[index], checked), nil
}

func (s *Server) withLine(handle func(http.ResponseWriter, *http.Request, *line) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		found, err := s.loadLine(r.PathValue("line"))
		if err != nil {
			return err
		}
		return handle(w, r, found)
	}
}

func linePath(id string) string { return "/lines/" + id }

// Path is the line's first page.
func (l *line) Path() string { return linePath(l.ID) }

func (l *line) frame(title, tab string) frame {
	return frame{Title: title + ": " + l.Name, Line: l, Tab: tab, Busy: l.Progress.IsActive()}
}

// placeFiles returns the seller's folder, and makes it if there is none.
func (l *line) placeFiles() (plandir.Files, error) {
	if l.seller == nil {
		return plandir.Files{}, l.errUnreadable()
	}
	return l.plan.Files(l.seller)
}

func (l *line) errUnreadable() error {
	return wording.Errorf("this line must be corrected first: %s", l.Problem)
}

// savedFiles returns the seller's folder, or nil if it has none. It writes nothing.
func (l *line) savedFiles() (*plandir.Files, error) {
	if l.seller == nil {
		return nil, l.errUnreadable()
	}
	return l.plan.SavedFiles(l.seller)
}

func (l *line) readEvidence() (*evidence.Record, error) {
	kept, err := l.savedFiles()
	if kept == nil || l.Card == nil {
		return nil, cmp.Or(err, planner.ErrNotChecked)
	}
	record, err := kept.Evidence()
	if record == nil {
		return nil, cmp.Or(err, planner.ErrNotChecked)
	}
	return record, nil
}

// listingOf reads a seller's cells as this line's plan does, with its defaults.
func (l *line) listingOf(cells discovery.Cells) discovery.Listing {
	return listingOf(l.plan.Manifest.WithDefaults(cells)).Listing
}

// options returns the line's buy, as it was scored.
func (l *line) options() evidence.Options {
	return evidence.Options{Products: l.Card.Options.Products, Budget: l.Card.Options.Budget}
}

// namedCard returns the scorecard under the plan's name for the seller.
func (l *line) namedCard() *rungs.Scorecard {
	named := *l.Card
	named.Name = l.Name
	return &named
}

// Address is the seller's, as the folder keeps it.
func (l *line) Address() string { return l.Stored.Cells[urlColumn] }

// Dealing tells the seller from others at its address, if anything does.
func (l *line) Dealing() string {
	var parts []wording.Message
	for _, column := range []string{tenantColumn, accountColumn, brandColumn} {
		if text := l.Stored.Cells[column]; text != "" {
			parts = append(parts, wording.Say("%s %s", column, text))
		}
	}
	return say(wording.Join(", ", parts...))
}

// Money is the budget, or "" if there is none.
func (l *line) Money() string {
	if !l.Budget.Valid {
		return ""
	}
	return terms.Money{Amount: l.Budget.Decimal, Currency: l.Currency}.String()
}

// BuyInWords gives the products and the dates that the line names, which tell it from its seller's others.
func (l *line) BuyInWords() string {
	const mostNamed = 3
	var parts []string
	if len(l.Products) > 0 {
		parts = append(parts, wording.List(l.Products, mostNamed))
	}
	if !l.Start.IsZero() {
		parts = append(parts, terms.DayOf(l.Start).InWords()+" to "+terms.DayOf(l.End).InWords())
	}
	return strings.Join(parts, ", ")
}

// IsScored reports whether the line has a rung.
func (l *line) IsScored() bool { return l.Status() == rungs.Scored }

// editLine changes a request's line, unless the part of it that the form holds has changed
// since the form was filled in. It returns that part's new revision.
func (s *Server) editLine(
	r *http.Request, state func(*plandir.Line) string, edit func(*plandir.Manifest, *plandir.Line),
) (revision string, err error) {
	err = s.Folder.Update(func(m *plandir.Manifest) error {
		stored := m.Line(r.PathValue("line"))
		if stored == nil {
			return errGone
		}
		if state(stored) != posted(r, "revision") {
			return errStale
		}
		edit(m, stored)
		err := m.Settle()
		revision = state(stored)
		return err
	})
	return revision, err
}

// removeLine takes a line out of the plan. Its seller's files stay, for if it returns.
func (s *Server) removeLine(w http.ResponseWriter, r *http.Request, l *line) error {
	s.checks.stop(l.ID)
	if err := s.dropSecrets(l, []string{l.ID}, nil); err != nil {
		return err
	}
	err := s.Folder.Update(func(m *plandir.Manifest) error {
		m.Lines = slices.DeleteFunc(m.Lines, func(stored plandir.Line) bool { return stored.ID == l.ID })
		return nil
	})
	if err != nil {
		return err
	}
	return goTo(w, r, "/")
}

// addAnother adds a line like this one: a further buy from its seller, or a further seller at its address.
func (s *Server) addAnother(w http.ResponseWriter, r *http.Request, l *line) error {
	added := plandir.Line{Cells: sellerCells(l.Stored.Cells), Keychain: l.Stored.Keychain}
	page := "/buy"
	if posted(r, "another") == "seller" {
		added = plandir.Line{Cells: discovery.Cells{urlColumn: l.Address(), nameColumn: "Another seller at " + l.Name}}
		page = "/access"
	}
	var id string
	err := s.updatePlan(func(m *plandir.Manifest) {
		id = m.AddLine(added.Cells)
		m.Line(id).Keychain = added.Keychain
	})
	if err != nil {
		return err
	}
	return goTo(w, r, linePath(id)+page)
}

// updatePlan changes the plan, unless it would then be past a limit.
func (s *Server) updatePlan(change func(*plandir.Manifest)) error {
	return s.Folder.Update(func(m *plandir.Manifest) error {
		change(m)
		_, err := planner.New(m, s.Folder.Dir, nil)
		return err
	})
}

// sellerCells returns a line's cells without those of its buy.
func sellerCells(cells discovery.Cells) discovery.Cells {
	kept := maps.Clone(cells)
	maps.DeleteFunc(kept, func(column, _ string) bool { return slices.Contains(buyColumns(), column) })
	return kept
}
