package vet

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

// How many sellers are probed at once: in all, and on one host.
const (
	DefaultConcurrency = 32
	MaxConcurrency     = 1024
	DefaultPerHost     = 4
)

// maxRest bounds the pause that a host may ask for between its sellers.
const maxRest = time.Minute

// Batch probes many sellers side by side, each once.
type Batch struct {
	Concurrency, PerHost int
	// Done holds the keys of listings that are not to be probed again.
	Done map[string]bool

	// Start, if set, is told of each job as its turn comes, and may turn it down. Calls overlap.
	Start func(*Job) bool
	// Seller is given each record, with the job's options in it. Calls overlap, and
	// the first error stops the batch. A probe that was cut off never reaches it.
	Seller func(*Job, *evidence.Record) error
	// Publisher is told of each publisher before its agents are probed, and of how many
	// of them are new to the batch. Calls do not overlap.
	Publisher func(publisher Publisher, added int) error
}

// ended is what a worker reports when it has done with a host.
type ended struct {
	host      *host
	rest      time.Duration
	publisher *Publisher
	err       error
}

// backlog is how many records may wait for Batch.Seller while the next probes start.
const backlog = 32

// Run probes jobs that have passed Check, and stops early only on a callback's error or
// a cancelled context.
func (b Batch) Run(ctx context.Context, jobs []Job) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	q, known := &queue{perHost: cmp.Or(b.PerHost, DefaultPerHost), hosts: map[string]*host{}}, map[string]bool{}
	add := func(jobs []Job) (added int) {
		for i := range jobs {
			if key := jobs[i].Listing.Key(); !known[key] && !b.Done[key] {
				known[key], added = true, added+1
				q.add(&jobs[i])
			}
		}
		return added
	}
	add(jobs)

	handOver, ctx := errgroup.WithContext(ctx)
	handOver.SetLimit(backlog)
	large, ends, rested := make(seats, largeSeats), make(chan ended), make(chan *host)
	running, cancelled := 0, ctx.Done()
	for running > 0 || q.waiting > 0 && cancelled != nil {
		for running < cmp.Or(b.Concurrency, DefaultConcurrency) && ctx.Err() == nil {
			job, h := q.take()
			if job == nil {
				break
			}
			running++
			go func() { ends <- b.work(ctx, job, h, large, handOver) }()
		}
		select {
		case <-cancelled:
			cancelled = nil
		case h := <-rested:
			h.resting--
			q.update(h)
		case end := <-ends:
			running--
			end.host.running--
			if end.rest > 0 {
				end.host.resting++
				go sendAfter(ctx, end.rest, rested, end.host)
			}
			q.update(end.host)
			if end.publisher != nil {
				end.err = b.Publisher(*end.publisher, add(end.publisher.Agents))
			}
			if err = cmp.Or(err, end.err); err != nil {
				stop()
			}
		}
	}
	interrupted := ctx.Err() // before Wait, which ends the context
	return cmp.Or(handOver.Wait(), err, interrupted)
}

func sendAfter(ctx context.Context, wait time.Duration, to chan<- *host, h *host) {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	select {
	case to <- h:
	case <-ctx.Done():
	}
}

func (b Batch) work(ctx context.Context, job *Job, h *host, large seats, handOver *errgroup.Group) ended {
	if b.Start != nil && !b.Start(job) {
		return ended{host: h}
	}
	done := make(chan struct{})
	release := func() { close(done) }
	defer func() { release() }()
	request := job.Request
	request.Admit = func(ctx context.Context) { large.take(ctx, done) }
	record, err := probe.Run(ctx, request)
	if err != nil {
		return ended{host: h, err: err}
	}
	end := ended{host: h, rest: restAskedFor(record)}
	if job.mayBePublisher(record) {
		publisher, err := job.resolve(ctx, request)
		if end.publisher, end.err = publisher, ctx.Err(); publisher != nil || end.err != nil {
			return end
		}
		job.Note = err.Error()
	}
	release = func() {} // the record keeps its seat until it has been dealt with
	handOver.Go(func() error {
		defer close(done)
		if err := job.prepare(ctx, record); err != nil {
			return err
		}
		return b.Seller(job, record)
	})
	return end
}

// restAskedFor returns the Retry-After with which a seller was still refusing at the end.
func restAskedFor(record *evidence.Record) time.Duration {
	for _, x := range slices.Backward(record.Exchanges) {
		if x.Role != "" || x.Method == http.MethodDelete {
			continue
		}
		if fault := x.Call().Fault; fault != nil {
			return min(fault.RetryAfter, maxRest)
		}
		break
	}
	return 0
}

// prepare puts the job's options into its record, with the drift from any schemas.
func (j *Job) prepare(ctx context.Context, record *evidence.Record) (err error) {
	if j.Schemas != nil {
		j.Options.Schemas, err = j.Schemas.Check(ctx, record)
	}
	record.SetOptions(j.Options)
	return err
}
