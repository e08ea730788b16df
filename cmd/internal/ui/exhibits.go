package ui

import (
	"bytes"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// savedExhibit is an exhibit in a seller's folder, made here or opened here.
type savedExhibit struct {
	Name   string
	Link   string
	Signed bool // the line is held to it

	path string
	cell string // how a line names it
}

// Exhibits lists those in the seller's folder.
func (l *line) Exhibits() (exhibits []savedExhibit) {
	kept, _ := l.savedFiles()
	if kept == nil {
		return nil
	}
	entries, _ := os.ReadDir(kept.Path(".")) // it may have been removed
	signed := l.seller.Path(l.Stored.Cells[signedColumn])
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".zip") {
			exhibits = append(exhibits, savedExhibit{
				Name:   name,
				Link:   l.exhibitPath(name),
				Signed: signed != "" && files.Same(signed, kept.Path(name)),
				path:   kept.Path(name),
				cell:   path.Join(kept.Within(), name),
			})
		}
	}
	return exhibits
}

func (l *line) exhibitPath(name string) string { return l.Path() + "/exhibits/" + url.PathEscape(name) }

// requestedExhibit returns the exhibit that a request's path names.
func (l *line) requestedExhibit(r *http.Request) (savedExhibit, error) {
	for _, saved := range l.Exhibits() {
		if saved.Name == r.PathValue("name") {
			return saved, nil
		}
	}
	return savedExhibit{}, errGone
}

// saveExhibit puts an exhibit in the seller's folder, and returns the path of its page.
func (l *line) saveExhibit(archive []byte, seen time.Time) (string, error) {
	kept, err := l.placeFiles()
	if err != nil {
		return "", err
	}
	saved, err := kept.SaveNew("exhibit-"+seen.UTC().Format(time.DateOnly)+".zip", string(archive))
	return l.exhibitPath(filepath.Base(saved)), err
}

// verification is the result of verifying an exhibit. Templates pass its text through clean.
type verification struct {
	report.Notice
	savedExhibit
	ID     exhibit.ID
	result rungs.Result

	card *rungs.Scorecard // what its evidence gives; nil if it is not intact
}

func (saved savedExhibit) verify(wanted exhibit.ID) (*verification, error) {
	v, err := files.Read(saved.path, func(r io.Reader) (*exhibit.Verification, error) {
		return exhibit.Verify(r, wanted)
	})
	if err != nil {
		return nil, err
	}
	result := &verification{Notice: v.Notice(reader), savedExhibit: saved, ID: v.ID, result: v.Result}
	if len(v.Faults) == 0 {
		result.card = v.Card
	}
	return result, nil
}

// Passed reports whether the exhibit is intact, and its documents follow from its evidence.
func (v *verification) Passed() bool { return v.result == rungs.Passed }

// Inconclusive reports whether it is intact, but was made by a release that scored otherwise.
func (v *verification) Inconclusive() bool { return v.result == rungs.Inconclusive }

// HasBudget reports whether the exhibit shows a budget to the seller.
func (v *verification) HasBudget() bool { return v.card != nil && v.card.Options.Budget != nil }

// Scorecard is the report's own page for what the exhibit's evidence gives.
func (v *verification) Scorecard() template.HTML {
	if v.card == nil {
		return ""
	}
	return report.HTMLFragment(v.card, report.Options{Reader: documentReader}) // no control changes an exhibit
}

// matchingExhibit verifies an exhibit with the evidence, the buy and the written terms that the
// line has now. It returns nil if there is none, as after any of them has been changed.
func (l *line) matchingExhibit() *verification {
	for _, saved := range slices.Backward(l.Exhibits()) {
		opened, err := files.Read(saved.path, exhibit.Open)
		if err != nil || opened.Record.Digest() != l.Card.EvidenceSHA256 {
			continue
		}
		v, err := saved.verify("")
		if err == nil && v.card != nil && l.Problem.IsZero() && restOnTheSame(v.card, l.Card) {
			return v
		}
	}
	return nil
}

// restOnTheSame lets an exhibit with no budget stand for any budget that moves no rung.
func restOnTheSame(made, now *rungs.Scorecard) bool {
	sameRungs := made.Ceiling == now.Ceiling && made.Documented == now.Documented
	fitsBudget := reflect.DeepEqual(made.Options.Budget, now.Options.Budget) || made.Options.Budget == nil && sameRungs
	sameBuy := fitsBudget && slices.Equal(made.Options.Products, now.Options.Products)
	return sameBuy && made.Options.Release == now.Options.Release && made.WrittenTerms() == now.WrittenTerms()
}

// exhibitPage is one exhibit, as it was made, whatever has become of its line since.
type exhibitPage struct {
	*line
	Exhibit  *verification
	Contract control // the id to compare with
}

// ExhibitsFlight warns if the exhibit prices another flight than the line's.
func (p exhibitPage) ExhibitsFlight() wording.Message { return p.OtherFlight(p.Exhibit.card) }

func showExhibit(w http.ResponseWriter, r *http.Request, l *line) error {
	saved, err := l.requestedExhibit(r)
	if err != nil {
		return err
	}
	page := exhibitPage{line: l}
	page.Contract = control{Name: "id", Label: "The id in the contract", Value: tidy(r.URL.Query().Get("id"))}
	var wanted exhibit.ID
	if page.Contract.Value != "" {
		wanted, err = exhibit.ParseID(page.Contract.Value)
	}
	if err != nil {
		page.Contract.Mistake = explain(err)
	}
	page.Exhibit, err = saved.verify(wanted)
	if err != nil {
		return err
	}
	return show(w, r, "exhibit", l.frame("Exhibit", "/files"), page)
}

func downloadExhibit(w http.ResponseWriter, r *http.Request, l *line) error {
	saved, err := l.requestedExhibit(r)
	if err != nil {
		return err
	}
	archive, err := files.Read(saved.path, io.ReadAll)
	if err != nil {
		return err
	}
	return send(w, fileName(l.publicName(), saved.Name), func(out io.Writer) error {
		_, err := out.Write(archive)
		return err
	})
}

// markSigned holds the seller to an exhibit from now on, or lets it go.
func (s *Server) markSigned(w http.ResponseWriter, r *http.Request, l *line) error {
	saved, err := l.requestedExhibit(r)
	if err != nil {
		return err
	}
	if !r.PostForm.Has("signed") {
		saved.cell = ""
	}
	err = s.updatePlan(func(m *plandir.Manifest) {
		if stored := m.Line(l.ID); stored != nil {
			setCell(stored.Cells, signedColumn, saved.cell)
		}
	})
	if err != nil {
		return err
	}
	return goTo(w, r, saved.Link)
}

// showBudgetField is the choice to price a mistake on the line's budget, which the seller then sees.
const showBudgetField = "show_budget"

// result scores the line for its exhibit or its schedule, as a request asks.
func (l *line) result(r *http.Request) (scored.Result, error) {
	if err := l.checkAnswers(); err != nil {
		return scored.Result{}, err
	}
	options := evidence.Options{Products: l.Products, Answers: l.signedAnswers()}
	if r.Form.Has(showBudgetField) {
		options.Budget = l.Card.Options.Budget
	}
	result, err := l.plan.Result(l.seller, options)
	result.Parties = l.Stored.Parties.Or(result.Parties)
	return result, err
}

// makeExhibit makes the exhibit or, for the form's other button, leads to the schedule alone.
func (s *Server) makeExhibit(w http.ResponseWriter, r *http.Request, l *line) error {
	if r.PostForm.Has("schedule") {
		schedule := l.Path() + "/files/" + scheduleFile
		if r.PostForm.Has(showBudgetField) {
			schedule += "?" + showBudgetField + "=yes"
		}
		return goTo(w, r, schedule)
	}
	result, err := l.result(r)
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if _, err := exhibit.Write(&archive, result, report.Options{Font: s.Font}); err != nil {
		return err
	}
	page, err := l.saveExhibit(archive.Bytes(), result.Card.ObservedAt)
	if err != nil {
		return err
	}
	return goTo(w, r, page)
}

func partiesRevision(stored *plandir.Line) string { return revisionOf(stored.Parties) }

func (s *Server) saveParties(w http.ResponseWriter, r *http.Request, l *line) error {
	revision, err := s.editLine(r, partiesRevision, func(_ *plandir.Manifest, stored *plandir.Line) {
		stored.Parties = report.Parties{
			Buyer:     posted(r, "buyer"),
			Seller:    posted(r, "seller_name"),
			Reference: posted(r, "reference"),
		}
	})
	if err != nil {
		return err
	}
	return savedAs(w, r, revision, l.Path()+"/files")
}
