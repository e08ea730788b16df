package batch

import (
	"cmp"
	"context"
	"time"

	"rungcheck/cmd/internal/vet"
)

// ending is what a worker reports of a job.
type ending struct {
	host      *host
	pause     time.Duration // that the host asked for
	publisher *vet.Publisher
	err       error
}

// workFunc starts a job. It calls end once, from any goroutine, when the job is over.
type workFunc func(ctx context.Context, job vet.Job, end func(ending))

// scheduler starts jobs as workers and hosts come free. Only run's goroutine touches it.
type scheduler struct {
	Batch
	work workFunc

	queue   *queue
	known   map[string]bool // the keys of the jobs that have been queued
	running int

	endings    chan ending
	pausesOver chan *host
}

func newScheduler(b Batch, work workFunc) *scheduler {
	return &scheduler{
		Batch:      b,
		work:       work,
		queue:      newQueue(cmp.Or(b.PerHost, DefaultPerHost)),
		known:      map[string]bool{},
		endings:    make(chan ending, b.concurrency()), // so that no job waits to end
		pausesOver: make(chan *host),
	}
}

// run returns once no job is running, with the first error or the context's.
func (s *scheduler) run(ctx context.Context, jobs []vet.Job) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.add(jobs)
	var err error
	for err == nil && (s.running > 0 || s.queue.waiting > 0) {
		s.startJobs(ctx)
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case h := <-s.pausesOver:
			s.queue.resume(h)
		case end := <-s.endings:
			err = s.finish(ctx, end)
		}
	}
	stop()
	for ; s.running > 0; s.running-- {
		<-s.endings
	}
	return err
}

// add queues the jobs that are new, and counts them.
func (s *scheduler) add(jobs []vet.Job) int {
	added := 0
	for i := range jobs {
		key := jobs[i].Key()
		if s.known[key] || s.Done[key] {
			continue
		}
		s.known[key] = true
		s.queue.add(&jobs[i])
		added++
	}
	return added
}

func (s *scheduler) startJobs(ctx context.Context) {
	for s.running < s.concurrency() && ctx.Err() == nil {
		job, h := s.queue.take()
		if job == nil {
			return
		}
		s.running++
		go s.work(ctx, *job, func(end ending) {
			end.host = h
			s.endings <- end
		})
	}
}

func (s *scheduler) finish(ctx context.Context, end ending) error {
	s.running--
	if end.pause > 0 {
		s.queue.pause(end.host)
		go s.endPause(ctx, end.host, end.pause)
	}
	s.queue.finish(end.host)
	if end.publisher != nil {
		return s.Publisher(*end.publisher, s.add(end.publisher.Agents))
	}
	return end.err
}

func (s *scheduler) endPause(ctx context.Context, h *host, after time.Duration) {
	select {
	case <-time.After(after):
	case <-ctx.Done():
		return
	}
	select {
	case s.pausesOver <- h:
	case <-ctx.Done():
	}
}
