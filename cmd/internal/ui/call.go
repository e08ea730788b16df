package ui

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"time"

	"rungcheck/plaintext"
	"rungcheck/probe/adcp"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// maxCallBytes leaves room for the largest answers file, encoded as a form.
const maxCallBytes = 4 * answers.MaxBytes

// sellerPage is what each of a seller's pages is made from.
type sellerPage struct {
	Seller *seller
	*assessment
	LoadErrors []string
}

func (s *seller) page() sellerPage { return sellerPage{Seller: s, assessment: s.assess()} }

// Card is the scorecard. Templates pass its text through clean or say.
func (p sellerPage) Card() *rungs.Scorecard { return p.card }

// StorageKey is where the browser keeps its own copy of the answers.
func (p sellerPage) StorageKey() string { return "answers " + p.Seller.sheet.key }

// Apart reports whether the answers came with a file, so that checking the seller afresh would not find them.
func (p sellerPage) Apart() bool { return p.Seller.sheet.isFromFile() }

// Undo is the scorecard's own section on the cost of a mistake, if it has one.
func (p sellerPage) Undo() template.HTML { return report.HTMLUndoFragment(p.card, forThePage) }

// Today is offered as the date of an answer.
func (sellerPage) Today() string { return time.Now().Format(time.DateOnly) }

// ActionNames lists the changes that an entry can be added for.
func (sellerPage) ActionNames() []string { return adcp.ActionNames() }

// LimitedNames lists the changes that can have a limit.
func (sellerPage) LimitedNames() []string {
	return slices.DeleteFunc(adcp.ActionNames(), func(name string) bool { return !takesLimit(name) })
}

func takesLimit(action string) bool { return len(answers.UsefulBounds(action)) > 0 }

// HasAnswers reports whether anything has been typed.
func (p sellerPage) HasAnswers() bool { return p.Form.filledIn() }

func showCall(w http.ResponseWriter, _ *http.Request, s *seller) {
	render(w, http.StatusOK, "call", s.frame("The call", stepCall), s.page())
}

// saveCall keeps the form as it stands, mistakes and all.
func saveCall(w http.ResponseWriter, r *http.Request, s *seller) {
	r.Body = http.MaxBytesReader(w, r.Body, maxCallBytes)
	err := r.ParseForm()
	if err != nil || !r.PostForm.Has("question.1.number") {
		http.Error(w, "The answers could not be read, or come to more than 4 MiB. "+
			"Shorten the longest; those saved earlier are kept.", http.StatusBadRequest)
		return
	}
	values := r.PostForm
	file := readForm(values)
	if fromScript(r) {
		at, _ := strconv.ParseInt(values.Get("at"), 10, 64)
		s.save(file, readBuy(values), at)
		replyWithUpdate(w, s.page())
		return
	}
	if values.Has("clear") {
		file = &answers.File{}
	}
	list := values.Get("add")
	anchor := addEntry(file, list, values.Get("new_"+list))
	s.save(file, readBuy(values), 0)
	goTo(w, r, s.Path+"/call"+anchor)
}

// addEntry adds a blank entry to one of the form's lists, and returns the anchor that leads to it.
func addEntry(file *answers.File, list, action string) (anchor string) {
	known := slices.Contains(adcp.ActionNames(), action)
	var section answers.Section
	switch {
	case list == sectionNames[answers.Actions] && known:
		section = answers.Actions
	case list == sectionNames[answers.Tolerances] && known:
		section = answers.Tolerances
	case list == sectionNames[answers.Cancellation]:
		section = answers.Cancellation
	default:
		return ""
	}
	added := answers.Location{Section: section, Entry: len(file.Entries(section))}
	file.Add(section, answers.Blank(section, action))

	hasLimit := hasEntryOn(answers.Tolerances, file.Entries(answers.Tolerances), action)
	if section == answers.Actions && takesLimit(action) && !hasLimit {
		file.Add(answers.Tolerances, answers.Blank(answers.Tolerances, action))
	}
	return "#" + entryID(added)
}

// update is what changes on the call's page as answers are typed.
type update struct {
	Parts   map[string]string `json:"parts"`   // HTML, by the id of the element that holds it
	Invalid []string          `json:"invalid"` // the controls with mistakes
}

func replyWithUpdate(w http.ResponseWriter, page sellerPage) {
	u := update{Parts: map[string]string{}}
	for _, name := range []string{"standing", "brief-standing", "undo"} {
		u.Parts[name] = part(name, page)
	}
	for _, question := range page.card.Questions {
		u.Parts["status."+strconv.Itoa(question.Number)] = part("status", question)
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
	file, err := readAnswersUpload(w, r)
	if err == nil {
		err = s.checkFits(file)
	}
	if err != nil {
		page.LoadErrors = explainEach(err)
		render(w, http.StatusUnprocessableEntity, "call", s.frame("The call", stepCall), page)
		return
	}
	s.save(file, page.buy, 0)
	goTo(w, r, s.Path+"/call")
}

func readAnswersUpload(w http.ResponseWriter, r *http.Request) (*answers.File, error) {
	uploads, err := readUploads(w, r, 2*answers.MaxBytes)
	if err != nil {
		return nil, err
	}
	return parseAnswers(uploads[0].data)
}

func parseAnswers(data []byte) (*answers.File, error) {
	text, err := plaintext.Read(bytes.NewReader(data), answers.MaxBytes)
	if err != nil {
		return nil, err
	}
	return answers.Parse(text)
}

// explainEach words the mistakes in a loaded file, each with its line.
func explainEach(err error) (sentences []string) {
	problems, ok := errors.AsType[answers.Problems](err)
	if !ok {
		return []string{explain(err)}
	}
	for _, problem := range problems {
		message := problem.Detail
		if problem.At.Line > 0 {
			message = wording.Say("%s: %s", problem.At.Message(), message)
		}
		sentences = append(sentences, sentence(message))
	}
	return sentences
}
