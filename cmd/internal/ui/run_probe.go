package ui

import (
	"context"
	"net/url"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/vet"
	"rungcheck/wording"
)

const maxProbesAtOnce = 4

// addJob gives a job a row, at the end or in the place of another, unless it has one or there is no room.
func (r *run) addJob(job vet.Job, kept url.Values, replacing *row) bool {
	full := replacing == nil && len(r.Rows()) >= maxSellers
	if full || r.rowOf(job) != nil {
		return false
	}
	r.put(newRow(job.Key(), job.Request.URL, formFor(kept, job.Request)), replacing)
	return true
}

// follow puts a publisher's agents in its place.
func (r *run) follow(publisher vet.Publisher, _ int) error {
	place := r.rowOf(publisher.Job)
	kept := place.form
	place.state.Store("It is a publisher, whose agents are listed already")
	r.note(sentence(publisher.Summary()))
	for _, problem := range publisher.Problems {
		r.note(explain(problem))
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
		r.note(sentence(wording.Say("the page has no room for %s of %s; for all of them, use the command line",
			wording.Count(left, "more agent"), publisher.Domain)))
	}
	return nil
}

// probeAll checks a run's sellers. The jobs, and the credentials in them, are dropped when it returns.
func (s *Server) probeAll(ctx context.Context, r *run, jobs []vet.Job) {
	defer close(r.done)
	defer r.stop()
	err := batch.Batch{
		Concurrency: maxProbesAtOnce,
		Start:       r.start,
		Publisher:   r.follow,
		Unusable:    r.fail,
		Seller: func(outcome vet.Outcome) error {
			s.keep(r, outcome)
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

// keep gives a probed seller's row its result.
func (s *Server) keep(r *run, outcome vet.Outcome) {
	row := r.rowOf(outcome.Job)
	if !outcome.Note.IsZero() {
		r.note(sentence(wording.Say("about %s: %s", row.Address, outcome.Note)))
	}
	row.access = accessOf(r.owner, outcome.Job.Request)
	err := s.finish(r, row, outcome.Result)
	if err != nil {
		r.fail(outcome.Job, err)
	}
}

func (r *run) fail(job vet.Job, err error) { r.rowOf(job).state.Store(notChecked(err)) }

func notChecked(err error) string { return say(wording.Say("Not checked: %s", err)) }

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
