package rungs

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrNotScorecard reports JSON that is something other than a scorecard.
var ErrNotScorecard = errors.New("it is not a rungcheck scorecard; save one with --format json")

// ReadScorecards reads saved scorecards, one after another, and stops at the first error.
func ReadScorecards(r io.Reader) iter.Seq2[*Scorecard, error] {
	return func(yield func(*Scorecard, error) bool) {
		decoder := jsontext.NewDecoder(r)
		for number := 1; ; number++ {
			card := &Scorecard{}
			err := json.UnmarshalDecode(decoder, card)
			switch {
			case errors.Is(err, io.EOF):
				return
			case card.FormatVersion > FormatVersion:
				err = fmt.Errorf("it is in scorecard format %d, and this rungcheck reads up to %d; upgrade rungcheck", card.FormatVersion, FormatVersion)
			case errors.Is(err, io.ErrUnexpectedEOF):
				err = fmt.Errorf("scorecard %d is cut short; copy the file again", number)
			case card.FormatVersion < 1 || card.Status == "":
				err = ErrNotScorecard
			case err != nil || !card.holdsTogether():
				err = fmt.Errorf("scorecard %d has been damaged or edited; score its evidence again", number)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(card, nil) {
				return
			}
		}
	}
}

// holdsTogether reports whether a saved scorecard's parts can be followed safely.
func (c *Scorecard) holdsTogether() bool {
	for _, product := range c.Products {
		if product.Group < 0 || product.Group >= len(c.Groups) {
			return false
		}
	}
	for _, group := range c.Groups {
		if group == nil || c.Undo != nil && group.Undo == nil || c.Documents != nil && group.Documented == nil {
			return false
		}
	}
	return min(c.Ceiling, c.Possible, c.Documented) >= 0 && max(c.Ceiling, c.Possible, c.Documented) <= Top
}
