package sweep

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/version"
)

// Plan describes a sweep.
type Plan struct {
	Dir    string
	Source Source
	// Jobs and Unusable are the source's sellers, with and without a way to probe them.
	Jobs     []vet.Job
	Unusable []vet.RowProblem
	// Settings are the flags that change a result. A sweep resumes only with the same.
	Settings map[string]string

	Concurrency, PerHost int
	MinRung              rungs.Rung
}

// Sweep is a plan and the folder that it holds.
type Sweep struct {
	Plan
	Manifest *Manifest
	Resumed  bool

	lock   *flock.Flock
	savers chan struct{}   // scoring needs only a processor, so more at once would add nothing but memory
	done   map[string]bool // the keys of the listings that earlier runs dealt with

	mu                     sync.Mutex
	scorecards, publishers *journal
	reports                *reports
	outcome                Outcome
	gaps                   rungs.Gaps
	waiting                int
}

// Outcome is what a sweep has found, in this run and earlier ones.
type Outcome struct {
	report.Sweep
	Results map[rungs.Result]int // how many sellers clear the plan's MinRung, and how many do not
}

// Open claims the plan's folder, and takes in whatever an unfinished sweep left there.
func Open(plan Plan) (_ *Sweep, err error) {
	wanted := &Manifest{
		FormatVersion: FormatVersion, ToolVersion: version.Tool(), RubricVersion: rungs.RubricVersion, Started: now(),
		Source: plan.Source.Name, SourceDigest: plan.Source.Digest, Settings: plan.Settings,
	}
	s := &Sweep{Plan: plan, done: map[string]bool{}, savers: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), outcome: Outcome{Results: map[rungs.Result]int{}}}
	if s.Manifest, s.lock, err = claim(plan.Dir, wanted); err != nil {
		return nil, err
	}
	s.Resumed = s.Manifest != wanted
	removeTemporary(plan.Dir)
	if s.reports, err = newReports(plan.Dir); err == nil {
		err = s.recall()
	}
	if err != nil {
		s.Close()
		return nil, err
	}

	o := &s.outcome
	o.Duplicates, o.Others, o.Governance = plan.Source.Duplicates, plan.Source.Others, governanceAgents(plan.Source.Governance)
	o.IgnoredColumns = plan.Source.IgnoredColumns
	for _, problem := range plan.Source.Problems {
		o.BadRows = append(o.BadRows, problem.Error())
		if problem.Line > 0 {
			s.gaps.UnreadRows++
		} else {
			s.gaps.UnreadRecords++
		}
	}
	for _, problem := range plan.Unusable {
		if !s.done[problem.Listing.Key()] {
			s.countUnusable(problem)
		}
	}
	for _, job := range plan.Jobs {
		if !s.Resumed || !s.done[job.Listing.Key()] {
			s.waiting++
		}
	}
	s.Source.Sellers = nil // the jobs hold all that is needed of them
	return s, nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Close lets go of the folder.
func (s *Sweep) Close() {
	s.scorecards.close()
	if s.publishers.close(); s.publishers != nil && s.publishers.size == 0 {
		_ = os.Remove(s.publishers.path)
	}
	s.reports.discard()
	_ = s.lock.Unlock()
	if s.Manifest.Done() { // any other sweep is now refused, with the lock or without
		_ = os.Remove(s.lock.Path())
	}
}

// Progress returns how many sellers are done, and how many are still to come.
func (s *Sweep) Progress() (done, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outcome.Probed, s.waiting
}

// Outcome returns what has been found. It is not for use during Run.
func (s *Sweep) Outcome() Outcome { return s.outcome }

// Run probes the sellers that are left, and finishes the folder. After an error, or a
// cancelled context, the folder can be resumed.
func (s *Sweep) Run(ctx context.Context) error {
	batch := vet.Batch{Concurrency: s.Concurrency, PerHost: s.PerHost, Done: s.done, Seller: s.saveSeller, Publisher: s.savePublisher}
	probed, synced := make(chan struct{}), make(chan error)
	go func() { synced <- s.syncUntil(probed) }()
	err := batch.Run(ctx, s.Jobs)
	close(probed)
	finished := *s.Manifest
	finished.Finished, finished.Found, finished.Gaps = now(), &s.outcome.Sweep, s.gaps
	if err == nil {
		err = s.reports.write(report.IndexHeading{
			Source: finished.Source, Started: finished.Started, Finished: finished.Finished, Summary: SummaryFile, Scorecards: ScorecardsFile,
		}, s.outcome.Sweep)
	}
	if err := cmp.Or(err, <-synced); err != nil {
		return err
	}
	if err := finished.write(s.Dir); err != nil {
		return err
	}
	s.Manifest = &finished
	return nil
}

// syncUntil puts the scorecards on the disk as they come, so that little is left for the end.
func (s *Sweep) syncUntil(probed <-chan struct{}) (err error) {
	for {
		select {
		case <-time.After(250 * time.Millisecond):
			err = cmp.Or(err, s.scorecards.sync())
		case <-probed:
			return cmp.Or(err, s.scorecards.sync(), s.publishers.sync())
		}
	}
}

var lineBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// saveSeller writes the evidence and then the scorecard, whose line makes the seller done.
func (s *Sweep) saveSeller(job *vet.Job, record *evidence.Record) error {
	s.savers <- struct{}{}
	defer func() { <-s.savers }()
	path := filepath.Join(s.Dir, evidencePath(job))
	// Writing comes before scoring, because it gives the record's digest for nothing.
	if err := files.WriteUnsynced(path, record.WriteHAR); err != nil {
		return err
	}
	result, err := vet.Evidence(record, job.Options)
	if err != nil { // the row's answers are for another seller
		_ = os.Remove(path)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waiting--
		s.countUnusable(vet.RowProblem{Listing: job.Listing, Err: err})
		return nil
	}
	e := entry{result.Card, added{listingOf(job, result.Card)}}
	return appendLine(s, s.scorecards, e, func() error {
		s.waiting--
		return s.count(e)
	})
}

func (s *Sweep) savePublisher(publisher vet.Publisher, added int) error {
	p := publisherEntryOf(publisher)
	return appendLine(s, s.publishers, p, func() error {
		s.waiting += added - 1
		s.countPublisher(p)
		return nil
	})
}

// appendLine adds a value to a journal and, if that worked, calls then with the lock held.
func appendLine[T any](s *Sweep, to *journal, value T, then func() error) error {
	line := lineBuffers.Get().(*bytes.Buffer)
	defer lineBuffers.Put(line)
	line.Reset()
	if err := report.WriteJSONLine(line, value); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := to.append(line.Bytes()); err != nil {
		return err
	}
	return then()
}

func (s *Sweep) count(e entry) error {
	s.outcome.Add(e.Scorecard)
	result, _ := e.Clears(s.MinRung)
	s.outcome.Results[result]++
	return s.reports.add(e)
}

func (s *Sweep) countPublisher(p publisherEntry) {
	s.outcome.Publishers++
	s.outcome.PublisherProblems = append(s.outcome.PublisherProblems, p.Problems...)
	if len(p.Problems) > 0 {
		s.gaps.Publishers = append(s.gaps.Publishers, p.Domain)
	}
}

func (s *Sweep) countUnusable(problem vet.RowProblem) {
	s.outcome.BadRows = append(s.outcome.BadRows, problem.Error())
	s.gaps.Targets = append(s.gaps.Targets, redact.URL(problem.Listing.URL))
}
