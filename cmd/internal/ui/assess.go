package ui

import (
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
)

// assessment is a seller scored with what has been typed. It is never changed once it is made.
type assessment struct {
	Form     form
	Buy      *entry
	Mistakes []mistake // values that are left out of the result until they are corrected
	Warnings []string  // about the answers as a whole
	At       int64     // when the answers were typed, as on their sheet

	buy     buy
	file    *answers.File
	options evidence.Options // the buy's, without the answers
	card    *rungs.Scorecard
}

// assess scores the seller with its answers, if they have changed.
func (s *seller) assess() *assessment {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, at := s.sheet.read()
	if s.latest != nil && s.latest.At == at {
		return s.latest
	}
	file := withOpenItems(saved, s.published)
	a := &assessment{Form: newForm(file), Buy: s.buy.entry(), At: at, buy: s.buy, file: file}

	options, refused := s.buy.over(s.original.Options)
	if refused != nil {
		a.flag(a.Buy, refused.Field, refused.Message)
	}
	options.Answers = ""
	a.options = options

	var draft *answers.File
	if a.Form.filledIn() {
		draft = file
	}
	card, err := rungs.ScoreDraft(s.original.Record, options, draft)
	if err != nil {
		card = s.original.Card
		a.flag(a.Buy, "budget", explain(err))
	} else if card.Documents != nil {
		a.placeProblems(card.Documents)
	}
	a.card = card
	s.latest = a
	return a
}

// placeProblems puts each mistake and each note beside the entry that it is about.
func (a *assessment) placeProblems(documents *rungs.Documents) {
	for _, problem := range documents.Answers.Problems {
		e := a.Form.entryAt(problem.At)
		if problem.IsMistake() && e != nil {
			a.flag(e, controlName(problem.At), sentence(problem.Detail))
		}
	}
	for _, warning := range documents.Warnings {
		if warning.At == nil {
			a.Warnings = append(a.Warnings, say(warning.Text))
			continue
		}
		e := a.Form.entryAt(*warning.At)
		if e != nil && len(e.Mistakes) == 0 {
			e.Notes = append(e.Notes, say(warning.Text))
		}
	}
}

// flag marks a control as mistaken or, if it is not shown, its whole entry.
func (a *assessment) flag(e *entry, name, message string) {
	c := e.control(name)
	if c == nil {
		e.Mistakes = append(e.Mistakes, message)
		a.Mistakes = append(a.Mistakes, mistake{Field: e.ID, Message: e.Title})
		return
	}
	c.Invalid = true
	e.Mistakes = append(e.Mistakes, c.Label+" – "+message)
	a.Mistakes = append(a.Mistakes, mistake{Field: c.Name, Message: e.Title + ", " + c.Label})
}

// answersText returns the answers as a file to download.
func (s *seller) answersText(a *assessment) string {
	return report.AnswersFile(a.file, s.published, report.Options{})
}

// forExhibit scores the seller from the answers file as text, because that is what an
// exhibit holds and is verified with. The caller holds the seller's lock.
func (s *seller) forExhibit(a *assessment) (scored.Result, error) {
	if a.At == 0 && a.buy == buyOf(s.original.Options) {
		return s.original, nil // a file's own answers, to the letter
	}
	options := a.options
	if a.Form.filledIn() {
		options.Answers = s.answersText(a)
	}
	return scored.From(s.original.Record, options)
}
