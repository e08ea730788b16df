package sweep

import "rungcheck/cmd/internal/sweepdir"

// The old names of what is in sweepdir.
const (
	ManifestFile   = sweepdir.ManifestFile
	ScorecardsFile = sweepdir.ScorecardsFile
)

// Manifest is the old name of sweepdir.Manifest.
type Manifest = sweepdir.Manifest

// ReadManifest is the old name of sweepdir.ReadManifest.
var ReadManifest = sweepdir.ReadManifest
