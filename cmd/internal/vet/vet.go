// Package vet is the one job behind every front end: probe a seller, and score
// the evidence.
package vet

import (
	"context"

	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// Result is a scorecard, and the evidence and options that it follows from.
type Result struct {
	Record  *evidence.Record
	Options evidence.Options
	Card    *rungs.Scorecard
}

// Seller probes one seller and scores it. An error means bad input or a cancelled
// context; whatever the seller did is in the scorecard.
func Seller(ctx context.Context, request probe.Request, options evidence.Options) (Result, error) {
	if err := rungs.CheckOptions(options); err != nil {
		return Result{}, err
	}
	record, err := probe.Run(ctx, request)
	if err != nil {
		return Result{}, err
	}
	record.SetOptions(options)
	return Evidence(record, options)
}

// Evidence scores a record, and leaves it and its digest as they are.
func Evidence(record *evidence.Record, options evidence.Options) (Result, error) {
	card, err := rungs.Score(record, options)
	return Result{record, options, card}, err
}
