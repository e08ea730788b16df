package ui

import (
	"cmp"
	"net/url"
	"slices"
	"sync"

	"rungcheck/cmd/internal/scored"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
)

// seller is one seller's result, and what its user has added since.
type seller struct {
	Name  string
	Path  string
	Run   *run
	Check *verification // of the exhibit that it came from, if any

	form      url.Values // the start form that would check it again
	opened    bool       // from a file
	original  scored.Result
	published *rungs.Scorecard // without answers, and without the long list of products
	sheet     *sheet

	mu     sync.Mutex // also guards the record, which reads itself lazily
	buy    buy
	latest *assessment
}

func newSeller(from *store, r *run, row *row, result scored.Result) (*seller, error) {
	card := result.Card
	fresh := newSheet(from, r.owner, row, card)
	if result.Options.Answers != "" {
		// A file's own answers get a sheet apart, so that opening it replaces nothing that was typed.
		file, err := answers.Parse(result.Options.Answers)
		if err != nil {
			return nil, err
		}
		fresh.key += fileMark + r.id
		fresh.file = file
		card, err = rungs.ScoreDraft(result.Record, result.Options, nil)
		if err != nil {
			return nil, err
		}
	}
	published := *card
	published.Products = nil
	return &seller{
		Name:      report.Clean(cmp.Or(card.Name, card.Target)),
		Run:       r,
		Check:     row.check,
		form:      row.form,
		opened:    r.finished(),
		original:  result,
		published: &published,
		sheet:     from.sheet(fresh),
		buy:       buyOf(result.Options),
	}, nil
}

// save keeps the call's form, unless later answers have overtaken it. A time of 0 means now.
func (s *seller) save(file *answers.File, b buy, at int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sheet.write(file, at) {
		s.buy = b
		s.latest = nil
	}
}

// checkFits refuses another seller's file, and one with parts that the form has no place
// for. Other mistakes are loaded, to be corrected on the page.
func (s *seller) checkFits(file *answers.File) error {
	err := cmp.Or(file.CheckSeller(s.published.Seller(), s.published.Endpoint), file.Unread())
	if err != nil {
		return err
	}
	checked := answers.Check(file, answers.Context{Questions: len(s.published.Questions)})
	misplaced := slices.DeleteFunc(checked.Problems, func(problem answers.Problem) bool {
		return problem.At.Key != answers.KeyNumber && problem.At.Key != answers.KeyAnswer
	})
	return misplaced.Err()
}
