package ui

import (
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rungcheck/report"
	"rungcheck/rungs"
)

// maxCallBytes leaves room for the largest answers file, encoded as a form.
const maxCallBytes = 4 * rungs.MaxAnswersBytes

// sellerPage is what each of a seller's pages is made from.
type sellerPage struct {
	Seller *seller
	*assessment
	LoadError string
}

func (s *seller) page() sellerPage { return sellerPage{Seller: s, assessment: s.assess()} }

// Card is the scorecard. Templates pass its text through clean.
func (p sellerPage) Card() *rungs.Scorecard { return p.card }

// StorageKey is where the browser keeps its own copy of the answers.
func (p sellerPage) StorageKey() string { return "answers " + p.Seller.sheet.key }

// Apart reports whether the answers came with a file, so that checking the seller afresh would not find them.
func (p sellerPage) Apart() bool { return strings.Contains(p.Seller.sheet.key, apartMark) }

// Undo is the scorecard's own section on the price of the undo, if it has one.
func (p sellerPage) Undo() template.HTML { return report.HTMLUndoFragment(p.card, report.Options{}) }

// Today is offered as the date of an answer.
func (sellerPage) Today() string { return time.Now().Format(time.DateOnly) }

// ActionNames lists the changes that an entry can be added for.
func (sellerPage) ActionNames() []string { return rungs.ActionNames() }

// LimitedNames lists the changes that can have a limit.
func (sellerPage) LimitedNames() []string {
	return slices.DeleteFunc(rungs.ActionNames(), func(name string) bool { return len(rungs.LimitKeys(name)) == 0 })
}

// HasAnswers reports whether anything has been typed.
func (p sellerPage) HasAnswers() bool { return p.Form.filledIn() }

func showCall(w http.ResponseWriter, _ *http.Request, s *seller) {
	render(w, http.StatusOK, "call", s.frame("The call", 3), s.page())
}

// saveCall keeps the form as it stands, mistakes and all.
func saveCall(w http.ResponseWriter, r *http.Request, s *seller) {
	r.Body = http.MaxBytesReader(w, r.Body, maxCallBytes)
	if err := r.ParseForm(); err != nil || !r.PostForm.Has("question.1.number") {
		http.Error(w, "The answers could not be read, or come to more than 4 MiB. Shorten the longest; those saved earlier are kept.", http.StatusBadRequest)
		return
	}
	form := r.PostForm
	var b buy
	for _, c := range b.entry().Controls {
		c.set(form.Get(c.Name))
	}
	answers := s.answers(form)
	if fromScript(r) {
		at, _ := strconv.ParseInt(form.Get("at"), 10, 64)
		s.save(answers, b, at)
		replyWithUpdate(w, s.page())
		return
	}
	if form.Has("clear") {
		answers = s.answers(nil)
	}
	anchor := addEntry(answers, form.Get("add"), form.Get("new_"+form.Get("add")))
	s.save(answers, b, 0)
	goTo(w, r, s.Path+"/call"+anchor)
}

// addEntry adds a blank entry to one of the lists, and returns the anchor that leads to it.
func addEntry(a *rungs.Answers, list, action string) string {
	name, length := rungs.Entry{Text: action}, 0
	switch known := slices.Contains(rungs.ActionNames(), action); {
	case list == "action" && known:
		a.Actions, length = append(a.Actions, rungs.WrittenAction{Action: name}), len(a.Actions)+1
		if len(rungs.LimitKeys(action)) > 0 {
			a.Tolerances = union(a.Tolerances, []rungs.WrittenTolerance{{Action: name}}, func(t rungs.WrittenTolerance) string { return t.Action.Text })
		}
	case list == "tolerance" && known:
		a.Tolerances, length = append(a.Tolerances, rungs.WrittenTolerance{Action: name}), len(a.Tolerances)+1
	case list == "cancellation":
		a.Cancellation, length = append(a.Cancellation, rungs.WrittenPolicy{}), len(a.Cancellation)+1
	default:
		return ""
	}
	return "#" + list + "." + strconv.Itoa(length)
}

// update is what changes on the call's page as answers are typed.
type update struct {
	Parts   map[string]string `json:"parts"`   // HTML, by the id of the element that holds it
	Invalid []string          `json:"invalid"` // the controls with mistakes
}

func replyWithUpdate(w http.ResponseWriter, page sellerPage) {
	u := update{Parts: map[string]string{"standing": part("standing", page), "brief-standing": part("brief-standing", page), "undo": part("undo", page)}}
	for _, q := range page.card.Questions {
		u.Parts["status."+strconv.Itoa(q.Number)] = part("status", q)
	}
	for _, e := range append(page.Form.entries(), page.Buy) {
		u.Parts[e.ID+".messages"] = part("messages", e)
		for _, c := range e.Controls {
			if c.Invalid {
				u.Invalid = append(u.Invalid, c.Name)
			}
		}
	}
	reply(w, http.StatusOK, u)
}

// loadAnswers replaces the form with a saved answers file.
func loadAnswers(w http.ResponseWriter, r *http.Request, s *seller) {
	page := s.page()
	answers, err := readAnswersUpload(w, r)
	if err == nil {
		err = checkFits(answers, s.wire)
	}
	if err != nil {
		page.LoadError = sentence(inPageTerms(strings.TrimLeft(strings.TrimPrefix(err.Error(), "answers"), ",: ")))
		render(w, http.StatusUnprocessableEntity, "call", s.frame("The call", 3), page)
		return
	}
	s.save(withOpenItems(answers, s.wire), page.buy, 0)
	goTo(w, r, s.Path+"/call")
}

func readAnswersUpload(w http.ResponseWriter, r *http.Request) (*rungs.Answers, error) {
	uploads, err := readUploads(w, r, 2*rungs.MaxAnswersBytes)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), uploads[0].data)
	if err != nil {
		return nil, err
	}
	return rungs.ParseAnswers(string(text))
}
