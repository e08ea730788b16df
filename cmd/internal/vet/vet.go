// Package vet is the one job behind the command line, the web page and the MCP server:
// probe a seller, and score the evidence.
package vet

import (
	"context"

	"rungcheck/cmd/internal/scored"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Outcome is what came of a job.
type Outcome struct {
	Job Job
	scored.Result
	// Publisher is set if the address is no agent, but a site that names some. The
	// scorecard then says only that no agent answered there.
	Publisher *Publisher
	// Note is what the user should know beyond the scorecard, if anything.
	Note wording.Message
}

// Run probes the seller and scores it. Whatever the seller did is in the scorecard.
// An error means bad input, a cancelled context, or that Save failed. Where the answers
// are refused only after the probe, the outcome still has its Record.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	if err := j.Check(); err != nil {
		return Outcome{}, err
	}
	request := j.Request
	request.ProductsNamed = request.ProductsNamed || len(j.Options.Products) > 0
	record, err := probe.Run(ctx, request)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Job: j, Note: j.note}
	outcome.Publisher, err = j.findPublisher(ctx, record)
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case err != nil:
		outcome.Note = wording.Of(err)
	case outcome.Publisher != nil:
		outcome.Result, err = scored.From(record, evidence.Options{})
		return outcome, err
	}
	outcome.Result, err = j.score(ctx, record)
	return outcome, err
}

// score puts the options into the record, so that the saved evidence scores the same.
func (j Job) score(ctx context.Context, record *evidence.Record) (scored.Result, error) {
	options := j.Options
	options.Products = j.productsAsRecorded()
	if j.Schemas != nil {
		drift, err := j.Schemas.Check(ctx, record)
		if err != nil {
			return scored.Result{}, err
		}
		options.Schemas = drift
	}
	recorded := options
	if j.PrivateBudget {
		recorded.Budget = nil
	}
	record.SetOptions(recorded)
	if j.Save != nil {
		if err := j.Save(record); err != nil {
			return scored.Result{}, err
		}
	}
	return scored.From(record, options)
}

// productsAsRecorded spells the named products as the evidence does. A seller may make
// the key in its address part of their ids.
func (j Job) productsAsRecorded() []string {
	address, err := probe.ParseURL(j.Request.URL)
	if err != nil || len(j.Options.Products) == 0 {
		return j.Options.Products
	}
	var redactor redact.Redactor
	redactor.AddURL(address.String())
	ids := make([]string, len(j.Options.Products))
	for i, id := range j.Options.Products {
		ids[i] = redactor.ProductID(id)
	}
	return ids
}
