// Package sweep probes many sellers into a folder, and resumes where it stopped.
package sweep

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/version"
)

// syncInterval is how often the scorecards are put on the disk, so that little is left for the end.
const syncInterval = 250 * time.Millisecond

// Plan describes a sweep.
type Plan struct {
	Dir    string
	Source roster.Source
	// Jobs and Unusable are the source's sellers, with and without a way to probe them.
	Jobs     []vet.Job
	Unusable []vet.Problem
	// Settings are the choices that change a result, by name. A sweep resumes only with the same.
	Settings map[string]string
	// InputsDigest identifies the files that every job depends on, such as schemas.
	InputsDigest string

	Concurrency, PerHost int
	MinRung              rungs.Rung
}

// Sweep is a plan and the folder that it holds.
type Sweep struct {
	Plan
	Manifest *sweepdir.Manifest
	Resumed  bool

	lock    *flock.Flock
	stamper stamper
	done    map[string]bool // the keys of the jobs that earlier runs dealt with

	mu         sync.Mutex
	scorecards *journal
	publishers *journal
	reports    *reports
	tally      tally
	waiting    int
}

// Open claims the plan's folder, and takes in whatever an unfinished sweep left there.
func Open(plan Plan) (*Sweep, error) {
	wanted := &sweepdir.Manifest{
		FormatVersion: sweepdir.FormatVersion,
		ToolVersion:   version.Tool(),
		RubricVersion: rungs.RubricVersion,
		Started:       now(),
		Source:        plan.Source.Name,
		SourceDigest:  plan.Source.Digest,
		Settings:      plan.Settings,
	}
	manifest, lock, err := claim(plan.Dir, wanted)
	if err != nil {
		return nil, err
	}
	s := &Sweep{
		Plan:     plan,
		Manifest: manifest,
		Resumed:  manifest != wanted,
		lock:     lock,
		done:     map[string]bool{},
		tally:    newTally(plan),
	}
	if err := s.prepare(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sweep) prepare() (err error) {
	removeTemporary(s.Dir)
	s.stamper, err = openStamper(s.Dir, s.InputsDigest)
	if err != nil {
		return err
	}
	s.reports, err = newReports(s.Dir)
	if err != nil {
		return err
	}
	if err := s.readEarlierRuns(); err != nil {
		return err
	}
	for _, job := range s.Jobs {
		if !s.Resumed || !s.done[job.Key()] {
			s.waiting++
		}
	}
	// The jobs hold all that is needed of these.
	s.Source.Sellers = nil
	s.Source.Rows = nil
	return nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// Close lets go of the folder.
func (s *Sweep) Close() {
	s.scorecards.close()
	s.publishers.close()
	if s.publishers != nil && s.publishers.size == 0 {
		_ = os.Remove(s.publishers.path)
	}
	s.reports.discard()
	_ = s.lock.Unlock()
	if s.Manifest.Done() { // any other sweep is now refused, with the lock or without
		_ = os.Remove(s.lock.Path())
		_ = os.Remove(s.stamper.path)
	}
}

// Progress returns how many sellers are done, and how many are still to come.
func (s *Sweep) Progress() (done, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tally.Probed, s.waiting
}

// Outcome returns what has been found. It is not for use during Run.
func (s *Sweep) Outcome() Outcome { return s.tally.Outcome }

// Run probes the sellers that are left, and finishes the folder. After an error, or a
// cancelled context, the folder can be resumed.
func (s *Sweep) Run(ctx context.Context) error {
	probed := make(chan struct{})
	synced := make(chan error)
	go func() { synced <- s.syncUntil(probed) }()
	err := batch.Batch{
		Concurrency: s.Concurrency,
		PerHost:     s.PerHost,
		Done:        s.done,
		Save:        s.saveEvidence,
		Seller:      s.saveSeller,
		Unusable:    s.dropUnusable,
		Publisher:   s.savePublisher,
	}.Run(ctx, s.Jobs)
	close(probed)

	finished := *s.Manifest
	finished.Finished = now()
	finished.Found = &s.tally.Sweep
	finished.Gaps = s.tally.gaps
	if err == nil {
		err = s.reports.write(indexHeading(finished), s.tally.Sweep)
	}
	if err := cmp.Or(err, <-synced); err != nil {
		return err
	}
	if err := finished.Write(s.Dir); err != nil {
		return err
	}
	s.Manifest = &finished
	return nil
}

func indexHeading(manifest sweepdir.Manifest) report.IndexHeading {
	return report.IndexHeading{
		Source:     manifest.Source,
		Started:    manifest.Started,
		Finished:   manifest.Finished,
		Summary:    sweepdir.SummaryFile,
		Scorecards: sweepdir.ScorecardsFile,
	}
}

func (s *Sweep) syncUntil(probed <-chan struct{}) (err error) {
	for {
		select {
		case <-time.After(syncInterval):
			err = cmp.Or(err, s.scorecards.sync())
		case <-probed:
			return cmp.Or(err, s.scorecards.sync(), s.publishers.sync())
		}
	}
}
