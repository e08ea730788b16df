package sweep

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/files"
	"rungcheck/rungs"
)

// recall reads what earlier runs left in the folder. A seller is done if its line is whole
// and its evidence is what the line says; a publisher, if all its agents are.
func (s *Sweep) recall() (err error) {
	var unreported error
	s.scorecards, err = openJournal(filepath.Join(s.Dir, ScorecardsFile), func(line []byte) bool {
		e, ok := s.readEntry(line)
		if !ok || s.done[e.Listing.Key] {
			return false
		}
		if s.done[e.Listing.Key] = true; unreported == nil {
			unreported = s.count(e)
		}
		return true
	})
	if err != nil {
		return err
	}
	removeOrphans(s.Dir, s.done)
	s.publishers, err = openJournal(filepath.Join(s.Dir, PublishersFile), func(line []byte) bool {
		var p publisherEntry
		if json.Unmarshal(line, &p) != nil || s.done[p.Key] || slices.ContainsFunc(p.Agents, func(a agent) bool { return !s.done[a.Key] }) {
			return false
		}
		s.done[p.Key] = true
		s.countPublisher(p)
		return true
	})
	if err != nil {
		return err
	}
	return unreported
}

func (s *Sweep) readEntry(line []byte) (e entry, ok bool) {
	for card, err := range rungs.ReadScorecards(bytes.NewReader(line)) {
		e.Scorecard, ok = card, err == nil
	}
	if !ok || json.Unmarshal(line, &e.added) != nil || !filepath.IsLocal(e.Listing.Evidence) {
		return e, false
	}
	digest, err := files.Read(filepath.Join(s.Dir, e.Listing.Evidence), files.Digest)
	return e, err == nil && digest == e.EvidenceSHA256
}
