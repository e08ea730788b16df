// Package scored pairs a scorecard with the evidence that it follows from. It has no
// network, so what opens a saved file needs none either.
package scored

import (
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
)

// Result is a scorecard, and the evidence and options that it follows from.
type Result struct {
	Record  *evidence.Record
	Options evidence.Options
	Card    *rungs.Scorecard
	Parties report.Parties // those that its schedule and its exhibit name
}

// From scores a record, and leaves it and its digest as they are.
func From(record *evidence.Record, options evidence.Options) (Result, error) {
	// The answers may go into an exhibit, and people paste addresses into them, keys and all.
	options.Answers = redact.URLsIn(options.Answers)
	options.StoredAnswers = redact.URLsIn(options.StoredAnswers)
	card, err := rungs.Score(record, options)
	return Result{Record: record, Options: options, Card: card}, err
}
