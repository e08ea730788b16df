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
// An error means bad input or a cancelled context. Where the answers are refused only
// after the probe, the outcome still has its Record.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	outcome, err := j.Probe(ctx)
	if err != nil {
		return Outcome{}, err
	}
	err = outcome.Score()
	return outcome, err
}

// Probe is the part of Run that waits for the network. Its outcome has the finished
// evidence, and no scorecard yet.
func (j Job) Probe(ctx context.Context) (Outcome, error) {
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
	outcome.Record = record
	outcome.Publisher, err = j.findPublisher(ctx, record)
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case err != nil:
		outcome.Note = wording.Of(err)
		record.SiteFiles = whatFilesLack(err)
	case outcome.Publisher != nil:
		return outcome, nil
	}
	outcome.Options, err = j.recordOptions(ctx, record)
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

// Score gives a probe's outcome its scorecard. Evidence that is to be saved is best written
// first: that yields the digest which the scorecard needs, so it is encoded only once.
func (o *Outcome) Score() (err error) {
	o.Result, err = scored.From(o.Record, o.Options)
	return err
}

// recordOptions returns the options to score with, and puts them into the record, so that
// the saved evidence scores the same.
func (j Job) recordOptions(ctx context.Context, record *evidence.Record) (evidence.Options, error) {
	options := j.Options
	options.Products = j.productsAsRecorded()
	if j.Schemas != nil {
		drift, err := j.Schemas.Check(ctx, record)
		if err != nil {
			return evidence.Options{}, err
		}
		options.Schemas = drift
	}
	recorded := options
	if j.PrivateBudget {
		recorded.Budget = nil
	}
	record.SetOptions(recorded)
	return options, nil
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
