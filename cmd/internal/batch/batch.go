// Package batch runs many jobs side by side, within what each host and the memory can take.
package batch

import (
	"cmp"
	"context"
	"net/http"
	"runtime"
	"slices"
	"time"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
)

// How many sellers are probed at once: in all, and on one host.
const (
	DefaultConcurrency = 32
	MaxConcurrency     = 1024
	DefaultPerHost     = 4
)

// maxPause bounds the pause that a host may ask for between its sellers.
const maxPause = time.Minute

// Batch vets many sellers, each once. Calls to its functions overlap, and the first
// error from one stops the batch.
type Batch struct {
	Concurrency, PerHost int
	// Done holds the keys of jobs that are not to be run again.
	Done map[string]bool

	// Start, if set, is told of each job as its turn comes, and may turn it down.
	Start func(vet.Job) bool
	// Save, if set, is given each seller's evidence before it is scored.
	Save func(vet.Job, *evidence.Record) error
	// Seller is given each seller that has a scorecard. A probe that was cut off never reaches it.
	Seller func(vet.Outcome) error
	// Unusable is told of each job that gives no scorecard, such as one with another seller's answers.
	Unusable func(vet.Job, error)
	// Unscored, if set, is first given the evidence of such a job, where there is any.
	Unscored func(vet.Outcome)
	// Publisher is told of each publisher before its agents start, and of how many of them are new.
	Publisher func(publisher vet.Publisher, added int) error
}

// Run vets the jobs, and the agents of those that turn out to be publishers. It stops
// early only on an error from one of the batch's functions, or a cancelled context.
func (b Batch) Run(ctx context.Context, jobs []vet.Job) error {
	w := worker{
		Batch:   b,
		large:   make(seats, largeSeats),
		backlog: make(chan func(), b.concurrency()),
	}
	defer close(w.backlog)
	for range 2 * runtime.GOMAXPROCS(0) {
		go w.scoreBacklog()
	}
	return newScheduler(b, w.work).run(ctx, jobs)
}

// worker runs jobs, and holds the limits that they share.
type worker struct {
	Batch
	large seats
	// backlog holds the probed sellers until they are saved and scored. That needs only a
	// processor, so a few goroutines do it all: more would add nothing but memory. A job
	// counts as running until then, which bounds the backlog.
	backlog chan func()
}

func (w worker) scoreBacklog() {
	for score := range w.backlog {
		score()
	}
}

// work probes a seller, and leaves the rest to the backlog. The job is over when end is called.
func (w worker) work(ctx context.Context, job vet.Job, end func(ending)) {
	if w.Start != nil && !w.Start(job) {
		end(ending{})
		return
	}
	done := make(chan struct{})
	job.Request.Admit = func(ctx context.Context) { w.large.take(ctx, done) }
	outcome, err := job.Probe(ctx)
	if err != nil {
		close(done)
		end(w.giveUp(ctx, vet.Outcome{Job: job}, err))
		return
	}
	w.backlog <- func() {
		scored := w.score(ctx, outcome)
		close(done)
		end(scored)
	}
}

func (w worker) score(ctx context.Context, outcome vet.Outcome) ending {
	if outcome.Publisher != nil {
		return ending{pause: pauseAskedFor(outcome.Record), publisher: outcome.Publisher}
	}
	if w.Save != nil {
		if err := w.Save(outcome.Job, outcome.Record); err != nil {
			return ending{err: err}
		}
	}
	if err := outcome.Score(); err != nil {
		return w.giveUp(ctx, outcome, err)
	}
	return ending{pause: pauseAskedFor(outcome.Record), err: w.Seller(outcome)}
}

// giveUp ends a job that gives no scorecard.
func (w worker) giveUp(ctx context.Context, outcome vet.Outcome, err error) ending {
	if ctx.Err() != nil {
		return ending{err: ctx.Err()}
	}
	if w.Unscored != nil && outcome.Record != nil {
		w.Unscored(outcome)
	}
	w.Unusable(outcome.Job, err)
	return ending{}
}

// pauseAskedFor returns the Retry-After with which a seller was still refusing at the end.
func pauseAskedFor(record *evidence.Record) time.Duration {
	for _, exchange := range slices.Backward(record.Exchanges) {
		if exchange.Role != "" || exchange.Method == http.MethodDelete {
			continue // not a read of the seller
		}
		fault := exchange.Call().Fault
		if fault == nil {
			return 0
		}
		return min(fault.RetryAfter, maxPause)
	}
	return 0
}

func (b Batch) concurrency() int { return cmp.Or(b.Concurrency, DefaultConcurrency) }
