package ui

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/adcp"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/typed"
	"rungcheck/wording"
)

// callPage is the form for a seller's answers, with where they put it.
type callPage struct {
	*line
	Form        form
	Revision    string
	Corrections []correction
	Warnings    []string // about the answers as a whole
	Reach       *reach

	// Obstacle is why the saved answers are not shown, if they are not. Owner is then whose they are, if known.
	Obstacle wording.Message
	Owner    wording.Message

	given *answers.File
}

// correction is a value that is left out of the result until it is corrected.
type correction struct {
	Field string
	Place string
}

// reach is how far writing can lift a seller, and what it would take to go further.
type reach struct {
	Rung  rungs.Rung
	Lifts bool
	Next  []rungs.Request
}

// callAnswers returns the answers of a seller that has been checked, since the questions follow from that.
func (l *line) callAnswers() (answersFile, error) {
	if l.Card == nil {
		return answersFile{}, planner.ErrNotChecked
	}
	return l.answersFile()
}

// callPage reads the answers into a form, and puts each mistake and note beside what it is about.
func (l *line) callPage() (*callPage, error) {
	written, err := l.callAnswers()
	if err != nil {
		return nil, err
	}
	page := &callPage{line: l, Revision: written.revision()}
	page.given, err = written.parse()
	if err != nil {
		page.Obstacle = wording.Of(err)
		if errors.Is(err, errOthersAnswers) {
			page.Owner = describeSeller(ownerOf(page.given))
		}
		return page, nil
	}
	page.Form = newForm(withOpenItems(page.given, l.Card))
	if l.Card.Documents != nil {
		page.placeProblems(l.Card.Documents)
	}
	return page, nil
}

func showCall(w http.ResponseWriter, r *http.Request, l *line) error {
	f := l.frame("The call", "/call")
	if l.Card == nil {
		return show(w, r, "unchecked", f, l)
	}
	page, err := l.callPage()
	if err != nil {
		return err
	}
	page.Reach = l.reach()
	return show(w, r, "call", f, page)
}

func (l *line) reach() *reach {
	record, err := l.record()
	if err != nil || !l.IsScored() {
		return nil
	}
	best, err := rungs.ScoreDraft(record, l.options(), rungs.BestAnswers(l.Card))
	if err != nil {
		return nil
	}
	found := &reach{Rung: max(best.Documented, l.Card.Documented), Lifts: best.Documented > l.Card.Ceiling}
	for _, request := range best.Requests {
		if request.Rung == best.Requests[0].Rung {
			found.Next = append(found.Next, request)
		}
	}
	return found
}

func (p *callPage) placeProblems(documents *rungs.Documents) {
	for _, problem := range documents.Answers.Problems {
		at := p.inForm(problem.At)
		if e := p.Form.entryAt(at); problem.IsMistake() && e != nil {
			p.flag(e, controlName(at), sentence(problem.Detail))
		}
	}
	for _, warning := range documents.Warnings {
		if warning.At == nil {
			p.Warnings = append(p.Warnings, say(warning.Text))
			continue
		}
		if e := p.Form.entryAt(p.inForm(*warning.At)); e != nil && !e.hasMistake() {
			e.Notes = append(e.Notes, say(warning.Text))
		}
	}
}

// inForm finds a place in the file on the form, which has the questions in order and all the rest as the file does.
func (p *callPage) inForm(at answers.Location) answers.Location {
	replies := p.given.Entries(answers.Questions)
	if at.Section == answers.Questions && at.Entry < len(replies) {
		number, _ := typed.Count(replies[at.Entry][answers.KeyNumber].Text)
		at.Entry = max(number-1, 0)
	}
	return at
}

// flag marks a control as mistaken or, if it is not shown, its whole entry.
func (p *callPage) flag(e *entry, name, message string) {
	c := e.control(name)
	switch {
	case c == nil:
		e.Mistakes = append(e.Mistakes, message)
		p.Corrections = append(p.Corrections, correction{Field: e.ID, Place: e.Title})
	case c.Mistake == "":
		c.Mistake = message
		p.Corrections = append(p.Corrections, correction{Field: c.Name, Place: e.Title + ", " + c.Label})
	}
}

// Waits reports whether documents that follow from the answers must wait until they are put right.
func (p *callPage) Waits() bool { return len(p.Corrections) > 0 || !p.Obstacle.IsZero() }

// Today is offered as the date of an answer.
func (*callPage) Today() string { return time.Now().Format(time.DateOnly) }

// ActionNames lists the changes that an entry can be added for.
func (*callPage) ActionNames() []string { return adcp.ActionNames() }

// LimitedNames lists the changes that can have a limit.
func (*callPage) LimitedNames() []string {
	return slices.DeleteFunc(adcp.ActionNames(), func(name string) bool { return !takesLimit(name) })
}

func takesLimit(action string) bool { return len(answers.UsefulBounds(action)) > 0 }

// saveCall keeps the form as it stands, mistakes and all, and then does what its button asks.
func saveCall(w http.ResponseWriter, r *http.Request, l *line) error {
	written, err := l.callAnswers()
	if err != nil {
		return err
	}
	_, err = written.parse()
	if err != nil || written.revision() != posted(r, "revision") {
		return errStale
	}
	// A file that was edited by hand may have comments, which the form cannot hold.
	if r.PostForm.Has("clear") || !written.isAsThePageLeftIt() {
		if err := written.keepCopy(); err != nil {
			return err
		}
	}
	file := readAnswers(r.PostForm, l.Card.Seller())
	if r.PostForm.Has("clear") {
		file = &answers.File{}
	}
	anchor := addEntry(file, posted(r, "add"), posted(r, "new_"+posted(r, "add")))
	removeEntry(file, posted(r, "remove"))
	revision, err := written.replace(l.answersText(file))
	if err != nil {
		return err
	}
	if r.PostForm.Has("clear") || r.PostForm.Has("add") || r.PostForm.Has("remove") {
		return goTo(w, r, l.Path()+"/call"+anchor)
	}
	return savedAs(w, r, revision, l.Path()+"/call")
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

// removeEntry takes out the entry with an id, if there is one. One on an open item comes back blank.
func removeEntry(file *answers.File, id string) {
	for _, section := range answers.Sections() {
		for index := range file.Entries(section) {
			if entryID(answers.Location{Section: section, Entry: index}) == id {
				file.Set(section, slices.Delete(file.Entries(section), index, index+1))
				return
			}
		}
	}
}
