package ui

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"sync"

	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
)

// seller is one seller's result, and what its user has added since.
type seller struct {
	Name, Path string
	Run        *run
	Check      *verification // of the exhibit that it came from, if any
	form       url.Values    // the start form that would check it again
	opened     bool          // from a file
	original   scored.Result
	wire       *rungs.Scorecard // without answers, and without the long list of products
	sheet      *sheet

	mu     sync.Mutex // also guards the record, which reads itself lazily
	buy    buy
	latest *assessment
}

func newSeller(from *store, r *run, row *row, result scored.Result) (*seller, error) {
	card := result.Card
	s := &seller{Name: report.Clean(cmp.Or(card.Name, card.Target)), Run: r, form: row.form, Check: row.check, opened: r.finished(), original: result, buy: buyOf(result.Options)}
	fresh := newSheet(from, r.owner, row, card)
	if options := result.Options; options.Answers != "" {
		// A file's own answers get a sheet apart, so that opening it replaces nothing that was typed.
		answers, err := rungs.ParseAnswers(options.Answers)
		if err != nil {
			return nil, err
		}
		fresh.key, fresh.values = fresh.key+apartMark+r.id, encodeAnswers(withOpenItems(answers, card))
		options.Answers = ""
		if card, err = rungs.Score(result.Record, options); err != nil {
			return nil, err
		}
	}
	s.sheet, s.wire = from.sheet(fresh), new(*card)
	s.wire.Products = nil
	return s, nil
}

// answers returns a copy of the sheet, with room for all that this check leaves open.
func (s *seller) answers(values url.Values) *rungs.Answers {
	return withOpenItems(decodeAnswers(values), s.wire)
}

// save keeps the call's form.
func (s *seller) save(answers *rungs.Answers, b buy, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sheet.write(answers, at) {
		s.buy, s.latest = b, nil
	}
}

// checkFits refuses another seller's file, and one with an answer that has no place in the form.
func checkFits(a *rungs.Answers, card *rungs.Scorecard) error {
	placed := withOpenItems(&rungs.Answers{Questions: a.Questions}, card).Questions
	for _, reply := range a.Questions {
		if reply.Answer.Text != "" && !slices.ContainsFunc(placed, func(p rungs.WrittenReply) bool { return p.Answer == reply.Answer }) {
			return &rungs.AnswerError{Line: reply.Answer.Line, Problem: "this answer needs a question of its own, numbered from 1 to 8"}
		}
	}
	if !redact.SameURL(a.Seller.Text, card.Target) && !redact.SameURL(a.Seller.Text, card.Endpoint) {
		return errors.New("these answers are for " + redact.URL(a.Seller.Text) + ", not " + card.Target + "; load that seller's own file")
	}
	return nil
}
