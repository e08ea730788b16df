package exhibit

import (
	"reflect"
	"slices"

	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
)

// SellersCopy returns the result with only what it rests on: no buys, plan figures, notes or
// comments, and no written terms for other products. The given result stays whole.
// Write does this itself, but a caller that does it first need not hold two scorecards.
func SellersCopy(result scored.Result) (scored.Result, error) {
	options := result.Options
	options.Answers = result.Card.WrittenTerms()
	options.StoredAnswers = options.Answers

	record := result.Record.WithoutBuys()
	if options.Schemas == result.Record.Options.Schemas {
		options.Schemas = record.Options.Schemas // which counts exchanges as the copy does
	}
	if !fitsExhibit(record.Options, options) {
		saved := options
		if record.Options.Budget == nil { // it was kept out of the evidence, and stays out
			saved.Budget = nil
		}
		record = new(*record)
		record.SetOptions(saved)
	}
	if record == result.Record && options.Answers == result.Options.Answers {
		return result, nil
	}
	parties := result.Parties // so that a large scorecard can be freed while the next is made
	reduced, err := scored.From(record, options)
	reduced.Parties = parties
	return reduced, err
}

// fitsExhibit reports whether evidence can go into an exhibit as it is, and so keep its
// digest. The options saved in it must tell nothing that the exhibit's own do not, and
// must have the drift, which Verify accepts from nowhere else.
func fitsExhibit(saved, own evidence.Options) bool {
	switch {
	case saved.Answers != "" && saved.Answers != own.Answers:
		return false
	case saved.Budget != nil && !reflect.DeepEqual(saved.Budget, own.Budget):
		return false
	case len(saved.Products) > 0 && !slices.Equal(saved.Products, own.Products):
		return false
	}
	return reflect.DeepEqual(saved.Schemas, own.Schemas)
}
