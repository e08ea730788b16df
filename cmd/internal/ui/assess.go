package ui

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

// assessment is a seller scored with what has been typed. It is never changed once it is made.
type assessment struct {
	Form     *form
	Buy      *entry
	Mistakes []mistake // values that are left out of the result until they are corrected
	Warnings []string  // about the answers as a whole
	At       int64

	buy    buy
	file   string           // the answers as typed, mistakes and all
	result scored.Result    // for documents
	card   *rungs.Scorecard // for the page: it names controls, not lines of the file
}

// maxMistakes bounds the search for them, which reads the file once for each.
const maxMistakes = 20

// assess scores the seller with its answers, if they have changed.
func (s *seller) assess() *assessment {
	s.mu.Lock()
	defer s.mu.Unlock()
	values, at := s.sheet.read()
	if s.latest != nil && s.latest.At == at {
		return s.latest
	}
	typed := s.answers(values)
	a := &assessment{Form: newForm(typed), At: at, buy: s.buy, file: s.write(typed)}
	a.Buy = a.buy.entry()
	options, m := a.buy.over(s.original.Options)
	if m != nil {
		for _, c := range a.Buy.Controls {
			if c.Name == m.Field {
				a.flag(a.Buy, c, m.Message)
			}
		}
	}

	valid := s.answers(values)
	lines := s.dropMistakes(a, valid)
	if options.Answers = ""; lines != nil && newForm(valid).filledIn() {
		options.Answers = s.write(valid)
	}
	result, err := scored.From(s.original.Record, options)
	if err != nil {
		result = s.original
		a.Mistakes = append(a.Mistakes, *wrong("budget", err.Error()))
	}
	a.result, a.card = result, a.placeNotes(result.Card, lines)
	if at == 0 && a.buy == buyOf(s.original.Options) {
		a.result = s.original // a file's own answers, to the letter
	}
	s.latest = a
	return a
}

func (s *seller) write(answers *rungs.Answers) string {
	var file strings.Builder
	_ = report.WriteAnswers(&file, answers, s.wire) // only the writer can fail
	return file.String()
}

// lineIndex names the control on each line of an answers file.
type lineIndex map[int]string

func (s *seller) index(answers *rungs.Answers) lineIndex {
	// Each value has one line whatever its length, and a short one always parses.
	short := decodeAnswers(encodeAnswers(answers))
	short.Seller = answers.Seller
	for _, c := range newForm(short).controls {
		if c.Value() != "" && !c.Hidden {
			c.set("x")
		}
	}
	lines := lineIndex{}
	if parsed, err := rungs.ParseAnswers(s.write(short)); err == nil {
		for _, c := range newForm(parsed).controls {
			lines[c.line] = c.Name
		}
	}
	delete(lines, 0)
	return lines
}

// dropMistakes flags each value that the rules refuse, and blanks it so that the rest
// can be scored. It returns the index of what is left, or nil if that is still not valid.
func (s *seller) dropMistakes(a *assessment, answers *rungs.Answers) lineIndex {
	for range maxMistakes {
		lines := s.index(answers)
		refusal, refused := errors.AsType[*rungs.AnswerError](rungs.CheckOptions(evidence.Options{Answers: s.write(answers)}))
		if !refused {
			return lines
		}
		named := func(c *control) bool { return c.Name == lines[refusal.Line] }
		_, value := newForm(answers).find(named)
		if value == nil || value.Value() == "" {
			a.Mistakes = append(a.Mistakes, *wrong("question.1.answer", refusal.Problem))
			break
		}
		e, c := a.Form.find(named)
		a.flag(e, c, sentence(inPageTerms(a.withoutLines(refusal.Problem, lines))))
		value.set("")
	}
	return nil
}

func (a *assessment) flag(e *entry, c *control, message string) {
	c.Invalid, e.Mistakes = true, append(e.Mistakes, strings.TrimPrefix(c.Label+" – ", " – ")+message)
	field := c.Name
	if c.Hidden {
		field = e.ID
	}
	a.Mistakes = append(a.Mistakes, mistake{field, place(e, c)})
}

var linePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Line ([0-9]+) |\bon line ([0-9]+)`) })

// at finds the control that a match of linePattern refers to.
func (a *assessment) at(match string, lines lineIndex) (*entry, *control) {
	line, _ := strconv.Atoi(strings.Trim(match, "Lineol "))
	return a.Form.find(func(c *control) bool { return c.Name == lines[line] })
}

// withoutLines names controls where a message names lines, since the form has none.
func (a *assessment) withoutLines(message string, lines lineIndex) string {
	return linePattern().ReplaceAllStringFunc(message, func(match string) string {
		switch e, c := a.at(match, lines); {
		case e == nil:
			return match
		case strings.HasPrefix(match, "Line"):
			return "“" + place(e, c) + "” "
		}
		return "in another entry"
	})
}

// placeNotes puts each warning about an answer beside it, and returns the scorecard in the form's terms.
func (a *assessment) placeNotes(card *rungs.Scorecard, lines lineIndex) *rungs.Scorecard {
	if card.Documents == nil {
		return card
	}
	documents := *card.Documents
	documents.Warnings = nil
	for _, warning := range card.Documents.Warnings {
		match := linePattern().FindString(warning.Text)
		if e, _ := a.at(match, lines); e == nil {
			a.Warnings = append(a.Warnings, report.Clean(warning.Text))
		} else if len(e.Mistakes) == 0 {
			e.Notes = append(e.Notes, report.Clean("This "+strings.TrimPrefix(warning.Text, match)))
		}
		warning.Text = a.withoutLines(warning.Text, lines)
		documents.Warnings = append(documents.Warnings, warning)
	}
	card = new(*card)
	card.Documents = &documents
	return card
}
