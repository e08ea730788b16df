package sweep

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/rungs"
)

// recollection decides which of an unfinished sweep's results still stand.
type recollection struct {
	*Sweep
	jobs     map[string]*vet.Job // the plan's, by key
	unusable map[string]bool     // the keys of the plan's rows that have no job
	inUse    map[string]bool     // the names of the evidence files of results that stand
	err      error
}

// readEarlierRuns reads what earlier runs left in the folder, and drops what no longer stands.
func (s *Sweep) readEarlierRuns() (err error) {
	r := &recollection{Sweep: s, jobs: map[string]*vet.Job{}, unusable: map[string]bool{}, inUse: map[string]bool{}}
	if s.Resumed {
		for i, job := range s.Jobs {
			r.jobs[job.Key()] = &s.Jobs[i]
		}
		for _, problem := range s.Unusable {
			r.unusable[problem.Listing.Key()] = true
		}
	}
	s.scorecards, err = openJournal(filepath.Join(s.Dir, sweepdir.ScorecardsFile), r.keepSeller)
	if err != nil {
		return err
	}
	s.publishers, err = openJournal(filepath.Join(s.Dir, sweepdir.PublishersFile), r.keepPublisher)
	if err != nil {
		return err
	}
	return cmp.Or(r.err, r.setAsideEvidence())
}

// keepSeller accepts a line that is whole, whose evidence is what it says, and whose job is unchanged.
func (r *recollection) keepSeller(line []byte) bool {
	e, ok := readEntry(line)
	if !ok || r.done[e.Listing.Key] || !r.stands(e.Stamp) {
		return false
	}
	digest, err := files.Read(filepath.Join(r.Dir, e.Listing.Evidence), files.Digest)
	if err != nil || digest != e.EvidenceSHA256 {
		return false
	}
	if job := r.jobs[e.Stamp.Row]; job != nil {
		e.Listing.Line = job.Listing.Line // the rows may have been sorted since
	}
	r.done[e.Listing.Key] = true
	r.inUse[filepath.Base(e.Listing.Evidence)] = true
	r.err = cmp.Or(r.err, r.count(e, reportedOf(e)))
	return true
}

// keepPublisher accepts a publisher whose job is unchanged, and whose agents are all done.
func (r *recollection) keepPublisher(line []byte) bool {
	var e publisherEntry
	if json.Unmarshal(line, &e) != nil || r.done[e.Key] || !r.stands(e.Stamp) {
		return false
	}
	if slices.ContainsFunc(e.Agents, func(a agent) bool { return !r.done[a.Key] }) {
		return false
	}
	r.done[e.Key] = true
	r.tally.addPublisher(e)
	return true
}

// stands reports whether a saved result is still the answer to what the plan asks.
func (r *recollection) stands(saved stamp) bool {
	if job := r.jobs[saved.Row]; job != nil {
		return r.stamper.fits(saved, *job)
	}
	// Only the live registry can lose a seller during a sweep, and what was seen of it stays.
	return saved.Row != "" && !r.unusable[saved.Row]
}

// setAsideEvidence moves evidence that no result rests on out of the way of the next probe.
func (r *recollection) setAsideEvidence() error {
	folder := filepath.Join(r.Dir, sweepdir.EvidenceFolder)
	entries, _ := os.ReadDir(folder)
	for _, file := range entries {
		if r.inUse[file.Name()] || !strings.HasSuffix(file.Name(), evidenceExtension) {
			continue
		}
		err := files.MoveAside(filepath.Join(folder, file.Name()), filepath.Join(r.Dir, sweepdir.SupersededFolder))
		if err != nil {
			return err
		}
	}
	return nil
}

func readEntry(line []byte) (entry, bool) {
	var e entry
	for card, err := range rungs.ReadScorecards(bytes.NewReader(line)) {
		if err != nil {
			return e, false
		}
		e.Scorecard = card
	}
	if e.Scorecard == nil || json.Unmarshal(line, &e.additions) != nil {
		return e, false
	}
	return e, filepath.IsLocal(e.Listing.Evidence)
}
