package ui

import (
	"context"
	"net/url"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/vet"
	"rungcheck/report"
	"rungcheck/rungs"
)

const maxProbesAtOnce = 4

// addJob gives a job a row, at the end or in the place of another, unless it has one or there is no room.
func (r *run) addJob(job vet.Job, kept url.Values, replacing *row) bool {
	if r.rowOf(job) != nil || replacing == nil && len(r.Rows()) >= maxSellers {
		return false
	}
	r.put(newRow(job.Listing.Key(), job.Request.URL, formFor(kept, job.Request)), replacing)
	return true
}

// follow puts a publisher's agents in its place.
func (r *run) follow(publisher vet.Publisher) {
	place := r.rowOf(publisher.Job)
	kept := place.form
	place.state.Store("It is a publisher, whose agents are listed already")
	r.note(publisher.Summary().String())
	for _, problem := range publisher.Problems {
		r.note(problem.Error())
	}
	left := 0
	for _, agent := range publisher.Agents {
		if r.addJob(agent, kept, place) {
			place = nil
		} else if r.rowOf(agent) == nil {
			left++
		}
	}
	if left > 0 {
		r.note("the page has no room for " + rungs.Count(left, "more agent") + " of " + publisher.Domain + "; for all of them, use rungcheck sweep")
	}
}

// probeAll checks a run's sellers. The jobs, and the credentials in them, are dropped when it returns.
func (s *Server) probeAll(ctx context.Context, r *run, jobs []vet.Job) {
	defer close(r.done)
	defer r.stop()
	for i := range jobs {
		jobs[i].PrivateBudget = true
	}
	unusable := func(job vet.Job, err error) { r.rowOf(job).state.Store(notChecked(err)) }
	err := batch.Batch{
		Concurrency: maxProbesAtOnce,
		Start:       r.start,
		Publisher:   func(publisher vet.Publisher, _ int) error { r.follow(publisher); return nil },
		Unusable:    unusable,
		Seller: func(outcome vet.Outcome) error {
			row := r.rowOf(outcome.Job)
			if !outcome.Note.IsZero() {
				r.note("about " + row.Address + ": " + outcome.Note.String())
			}
			row.access = accessOf(r.owner, outcome.Job.Request)
			if err := s.finish(r, row, outcome.Result); err != nil {
				unusable(outcome.Job, err)
			}
			return nil
		},
	}.Run(ctx, jobs)
	ending := "Stopped"
	if err != nil && ctx.Err() == nil {
		ending = notChecked(err)
	}
	for _, row := range r.Rows() {
		row.state.CompareAndSwap(stateWaiting, ending)
		row.state.CompareAndSwap(stateReading, ending)
	}
}

func notChecked(err error) string { return "Not checked: " + report.Clean(err.Error()) }

// start reports whether there is room for a job's result.
func (r *run) start(job vet.Job) bool {
	row := r.rowOf(job)
	switch {
	case row == nil:
		return false
	case r.bytes.Load() > maxEvidenceBytes:
		row.state.Store("Not checked: the catalogues are too large to hold together; check this seller alone")
		return false
	}
	row.state.Store(stateReading)
	return true
}
