package sweep

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/report"
)

func (s *Sweep) saveEvidence(job vet.Job, record *evidence.Record) error {
	return files.WriteUnsynced(filepath.Join(s.Dir, evidencePath(job)), record.WriteHAR)
}

// saveSeller writes the line that makes a seller done. Its evidence is already saved.
func (s *Sweep) saveSeller(outcome vet.Outcome) error {
	e := entry{Scorecard: outcome.Card}
	e.Listing = listingOf(outcome)
	e.Stamp = s.stamper.stamp(outcome.Job.Given(), cutShort(outcome))
	seller := reportedOf(e)
	return s.appendLine(s.scorecards, e, func() error {
		s.waiting--
		return s.count(e, seller)
	})
}

func (s *Sweep) count(e entry, seller reported) error {
	s.tally.addSeller(e.Scorecard)
	return s.reports.add(seller)
}

// dropUnusable counts a job that gave no scorecard, and removes the evidence just saved for it.
func (s *Sweep) dropUnusable(job vet.Job, err error) {
	_ = os.Remove(filepath.Join(s.Dir, evidencePath(job)))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting--
	s.tally.addUnusable(vet.Problem{Listing: job.Listing, Err: err})
}

func (s *Sweep) savePublisher(publisher vet.Publisher, added int) error {
	e := publisherEntryOf(publisher)
	e.Stamp = s.stamper.stamp(publisher.Job, len(publisher.Problems) > 0)
	return s.appendLine(s.publishers, e, func() error {
		s.waiting += added - 1
		s.tally.addPublisher(e)
		return nil
	})
}

var lineBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// appendLine adds a value to a journal as JSON and, if that worked, calls then with the lock held.
func (s *Sweep) appendLine(to *journal, value any, then func() error) error {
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
