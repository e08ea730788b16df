package rungs

import (
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/version"
	"rungcheck/wording"
)

// ErrNotScorecard reports JSON that is something other than a scorecard.
var ErrNotScorecard = wording.Errorf("it is not a rungcheck scorecard; %s", AdviseScorecard)

// ReadScorecards reads saved scorecards, one after another, and stops at the first error.
func ReadScorecards(r io.Reader) iter.Seq2[*Scorecard, error] {
	return func(yield func(*Scorecard, error) bool) {
		for listed, err := range ReadListed[struct{}](r) {
			if !yield(listed.Card, err) {
				return
			}
		}
	}
}

// Listed is a saved scorecard, with the listing that a sweep adds to it.
type Listed[T any] struct {
	Card    *Scorecard `json:",embed"` //nolint:staticcheck // it does not know this option of go-json-experiment
	Listing T          `json:"listing"`
}

// ReadListed is ReadScorecards that also reads each scorecard's listing, if it has one.
func ReadListed[T any](r io.Reader) iter.Seq2[Listed[T], error] {
	return func(yield func(Listed[T], error) bool) {
		decoder := jsontext.NewDecoder(r)
		for number := 1; ; number++ {
			listed := Listed[T]{Card: &Scorecard{}}
			err := json.UnmarshalDecode(decoder, &listed)
			if errors.Is(err, io.EOF) {
				return
			}
			listed.Card, err = acceptScorecard(listed.Card, err, number)
			if !yield(listed, err) || err != nil {
				return
			}
		}
	}
}

// acceptScorecard checks a scorecard that was decoded, perhaps with an error, and brings it up to date.
func acceptScorecard(card *Scorecard, err error, number int) (*Scorecard, error) {
	if newer := version.CheckFormat("scorecard", card.FormatVersion, FormatVersion); newer != nil {
		return nil, newer
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, wording.Errorf("scorecard %d is cut short; copy the file again", number)
	case card.FormatVersion < 1 || card.Status == "":
		return nil, ErrNotScorecard
	case err != nil || !card.holdsTogether():
		return nil, wording.Errorf("scorecard %d has been damaged or edited; score its evidence again", number)
	}
	if card.RubricVersion < 2 {
		card, err = card.withoutKeys()
		if err != nil {
			return nil, err
		}
		card.upgrade()
		card.upgradeFields()
	}
	return card, nil
}

// holdsTogether reports whether a saved scorecard's parts can be followed safely.
func (c *Scorecard) holdsTogether() bool {
	strayProduct := func(p Product) bool { return p.Group < 0 || p.Group >= len(c.Groups) }
	partialGroup := func(g *Group) bool {
		return g == nil || (c.Undo != nil && g.Undo == nil) || (c.Documents != nil && g.Documented == nil)
	}
	if slices.ContainsFunc(c.Products, strayProduct) || slices.ContainsFunc(c.Groups, partialGroup) {
		return false
	}
	if _, err := readBuy(c.Options.Budget, c.ObservedAt); err != nil {
		return false
	}
	return min(c.Ceiling, c.Possible, c.Documented) >= 0 && max(c.Ceiling, c.Possible, c.Documented) <= Top
}
