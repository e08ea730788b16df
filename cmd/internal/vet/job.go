package vet

import (
	"cmp"

	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/drift"
	"rungcheck/wording"
)

// Job is one seller to vet, and the listing that led to it.
type Job struct {
	Listing discovery.Listing
	Request probe.Request
	Options evidence.Options
	Schemas *drift.Bundle // to validate replies against, if any

	// PrivateBudget keeps the budget out of the evidence, which may be sent to the seller.
	PrivateBudget bool

	publisher *Job            // the job whose site named this agent, if any
	note      wording.Message // for the outcome
}

// Typed returns the job for a request whose address the user typed.
func Typed(request probe.Request, options evidence.Options) Job {
	listing := discovery.Listing{
		URL:      request.URL,
		Brand:    request.Brand,
		Operator: request.Operator,
		Account:  request.Account,
	}
	return Job{Listing: listing, Request: request, Options: options}
}

// Check reports what is wrong with a job, without sending anything.
func (j Job) Check() error { return cmp.Or(j.Request.Check(), rungs.CheckOptions(j.Options)) }

// Key tells a job's seller from every other in the same run.
func (j Job) Key() string { return j.Listing.Key() }

// Given returns the job as the user gave it: this one, or that of the publisher which named it.
func (j Job) Given() Job {
	if j.publisher != nil {
		return *j.publisher
	}
	return j
}

// Problem is why a listed seller has no scorecard.
type Problem struct {
	Listing discovery.Listing
	Err     error
}

// Message names the row, without any secret in its address.
func (p Problem) Message() wording.Message {
	address := redact.URL(p.Listing.URL)
	if p.Listing.Line == 0 {
		return wording.Say("%s: %s", address, p.Err)
	}
	return wording.Say("line %d: %s: %s", p.Listing.Line, address, p.Err)
}

func (p Problem) Error() string { return p.Message().String() }
