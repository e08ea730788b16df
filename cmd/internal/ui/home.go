package ui

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/cmd/internal/demo"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/typed"
	"rungcheck/wording"
)

// planPage is the whole plan. Templates pass its text through clean or say.
type planPage struct {
	*plan.Assessment
	Rows   []*line // the most at risk first
	Folder string
	Notes  []wording.Message

	manifest *plandir.Manifest
	typed    addition // what the form for adding sellers is filled in with
}

func (s *Server) loadPlan() (*planPage, error) {
	checks := s.checks.all() // first, so that no line looks finished with its old result
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	assessment, err := loaded.Assess()
	if err != nil {
		return nil, err
	}
	page := &planPage{Assessment: assessment, Folder: s.Folder.Dir, manifest: loaded.Manifest}
	for _, facts := range assessment.ByRisk() {
		page.Rows = append(page.Rows, newLine(loaded, facts, checks[facts.ID]))
	}
	if added := s.lastAdded.Load(); added != nil {
		page.Notes = added.notes
		isUnfinished := func(id string) bool { return checks[id].IsActive() || checks[id].stage == stopped }
		if slices.ContainsFunc(added.lines, isUnfinished) {
			page.typed = *added
		}
	}
	return page, nil
}

func (s *Server) showPlan(w http.ResponseWriter, r *http.Request) error {
	page, err := s.loadPlan()
	if err != nil {
		return err
	}
	return show(w, r, "plan", page.frame(page.Name()), page)
}

func (p *planPage) frame(title string) frame {
	return frame{Title: title, Busy: len(p.Checking()) > 0}
}

// Name is the plan's title, or what to call it without one.
func (p *planPage) Name() string { return cmp.Or(p.Title, "Your plan") }

func (p *planPage) rowsWhere(keep func(*line) bool) []*line {
	return slices.DeleteFunc(slices.Clone(p.Rows), func(row *line) bool { return !keep(row) })
}

// Checking lists the lines whose check is under way, the one that began first at the front.
func (p *planPage) Checking() []*line {
	rows := p.rowsWhere(func(row *line) bool { return row.Progress.IsActive() })
	slices.SortStableFunc(rows, func(a, b *line) int { return a.Progress.Started.Compare(b.Progress.Started) })
	return rows
}

// Worsened lists the lines with a broken promise, a live buy that is stricter than the seller said,
// or terms that got worse since the check before.
func (p *planPage) Worsened() []*line {
	return p.rowsWhere(func(row *line) bool {
		return len(row.Breaches())+len(row.Unsettled)+len(row.StricterBuys())+len(row.Worse()) > 0
	})
}

// Missed lists the lines that the last check did not reach: it failed or was stopped, or left them out.
func (p *planPage) Missed() []*line {
	lagging := p.Lagging()
	return p.rowsWhere(func(row *line) bool {
		isUnfinished := row.Progress.stage == failed || row.Progress.stage == stopped
		return !row.Progress.IsActive() && (isUnfinished || row.CheckFailed || slices.Contains(lagging, row.Line))
	})
}

// Request is the report's own advice on whom to ask for what, to lower a total.
func (*planPage) Request(total plan.Total) string { return report.PlanRequest(total) }

// Headline is the report's own.
func (p *planPage) Headline() string { return report.PlanHeadline(p.Assessment) }

// Pasted is the control for sellers. It holds what was typed for as long as their check is unfinished.
func (p *planPage) Pasted() control {
	return control{
		Name:    sellersField,
		Label:   "Address of the seller's agent",
		Hint:    "Put several on lines of their own, with their names if you like.",
		Example: exampleAddress,
		Value:   p.typed.sellers,
		Prose:   true,
	}
}

// Budget is the control for the budget of what is pasted.
func (p *planPage) Budget() control {
	return control{
		Name:    budgetColumn,
		Label:   "Budget (optional)",
		Hint:    "For each seller. It prices a mistake, and is never sent.",
		Example: "such as 50,000 USD",
		Value:   p.typed.budget,
	}
}

type inventedSeller struct {
	Name    string
	Company string
	About   string
}

// Invented lists the bundled sellers.
func (*planPage) Invented() (sellers []inventedSeller) {
	for _, bundled := range demo.Sellers() {
		about := wording.Capitalise(bundled.About) + "."
		sellers = append(sellers, inventedSeller{Name: bundled.Name, Company: bundled.Company(), About: about})
	}
	return sellers
}

// Ladder lists the rungs, from the bottom.
func (*planPage) Ladder() (ladder []rungs.Rung) {
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		ladder = append(ladder, rung)
	}
	return ladder
}

// Percent says what share of a budget is at risk, for a bar.
func (*planPage) Percent(part, whole decimal.Decimal) int64 {
	if !whole.IsPositive() {
		return 0
	}
	return part.Shift(2).Div(whole).Ceil().IntPart()
}

// planSettings are what the plan's own form edits.
type planSettings struct {
	Title     string
	Unnoticed string
}

func settingsOf(m *plandir.Manifest) planSettings {
	settings := planSettings{Title: m.Title}
	if m.UnnoticedDays != nil {
		settings.Unnoticed = strconv.Itoa(*m.UnnoticedDays)
	}
	return settings
}

// SettingsRevision is that of the plan's own form.
func (p *planPage) SettingsRevision() string { return revisionOf(settingsOf(p.manifest)) }

// Settings returns the controls of the plan's own form.
func (p *planPage) Settings() []control {
	settings := settingsOf(p.manifest)
	return []control{
		{Name: "title", Label: "Name of the plan", Value: settings.Title, Example: "such as Spring launch"},
		{
			Name:    "unnoticed",
			Label:   "Days until a mistake is noticed",
			Value:   settings.Unnoticed,
			Example: strconv.Itoa(rungs.DefaultUnnoticedDays),
		},
	}
}

const maxUnnoticedDays = 365

func (s *Server) saveSettings(w http.ResponseWriter, r *http.Request) error {
	unnoticed, err := readDays(posted(r, "unnoticed"))
	if err != nil {
		return mistakeIn("unnoticed", err)
	}
	var revision string
	err = s.Folder.Update(func(m *plandir.Manifest) error {
		if revisionOf(settingsOf(m)) != posted(r, "revision") {
			return errStale
		}
		m.Title = posted(r, "title")
		m.UnnoticedDays = unnoticed
		err := m.Settle()
		revision = revisionOf(settingsOf(m))
		return err
	})
	if err != nil {
		return err
	}
	return savedAs(w, r, revision, "/")
}

// readDays reads a number of days, with or without the word. It returns nil for no text.
func readDays(text string) (*int, error) {
	number, _, _ := strings.Cut(text, "d")
	days, err := typed.Count(strings.TrimSpace(number))
	switch {
	case text == "":
		return nil, nil
	case err != nil || days > maxUnnoticedDays:
		return nil, wording.Errorf("give a whole number of days up to %d, such as 3", maxUnnoticedDays)
	}
	return &days, nil
}

// comparisonPage is the plan's lines, ranked by how far an agent can go with each.
type comparisonPage struct {
	Content   template.HTML
	Downloads []document
}

func (s *Server) showComparison(w http.ResponseWriter, r *http.Request) error {
	page, err := s.loadPlan()
	if err != nil {
		return err
	}
	if len(page.Rows) == 0 {
		return goTo(w, r, "/")
	}
	content := report.HTMLComparisonFragment(page.cards(), forThePage)
	return show(w, r, "comparison", page.frame("Comparison"), comparisonPage{content, comparisonDocuments()})
}

// cards returns a scorecard for each line. One that was not checked says so, and is not left out.
func (p *planPage) cards() (cards []*rungs.Scorecard) {
	for _, row := range p.Rows {
		if row.Card != nil {
			card := row.namedCard()
			if len(row.seller.LineIDs) > 1 {
				card.Name += ": " + cmp.Or(row.BuyInWords(), "any product")
			}
			if row.CheckFailed {
				card.Name += " (as it was before its last check failed)"
			}
			cards = append(cards, card)
			continue
		}
		cards = append(cards, &rungs.Scorecard{
			Name:    row.Name,
			Target:  row.Address(),
			Status:  plan.NotChecked,
			Verdict: "Not checked, so it could rank anywhere.",
		})
	}
	return cards
}

// Downloads lists the plan's files.
func (*planPage) Downloads() []document { return planDocuments() }
