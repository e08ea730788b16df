package saved

import (
	"path/filepath"

	"rungcheck/cmd/internal/files"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

// takeTerms completes a sweep's scorecard of rubric 1 from its evidence. If that is missing
// or is not the scorecard's own, the diff says what the scorecard alone cannot show.
func (in *Input) takeTerms(snapshot *diff.Snapshot, card *rungs.Scorecard, evidenceFile string) {
	path := filepath.Join(in.Name, evidenceFile)
	if !filepath.IsLocal(evidenceFile) || !files.HasContent(path) {
		return
	}
	digest, err := files.Read(path, files.Digest)
	if err != nil || digest != card.EvidenceSHA256 {
		return
	}
	afresh, err := files.Read(path, Score)
	if err == nil {
		snapshot.TakeTerms(afresh.Card)
	}
}
