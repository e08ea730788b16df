package sweepdir

import (
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/cmd/internal/files"
	"rungcheck/report"
	"rungcheck/rungs/diff"
	"rungcheck/version"
)

// FormatVersion is the version of a sweep folder's layout and manifest.
const FormatVersion = 1

const maxManifestBytes = 64 << 20

// Manifest says what a sweep is of, and whether it finished.
type Manifest struct {
	FormatVersion int       `json:"format_version"`
	ToolVersion   string    `json:"tool_version"`
	RubricVersion int       `json:"rubric_version"`
	Started       time.Time `json:"started"`
	Finished      time.Time `json:"finished,omitzero"`

	Source       string            `json:"source"`
	SourceDigest string            `json:"source_digest"`
	Settings     map[string]string `json:"settings"` // those that change a result

	// These are set once it has finished.
	Found *report.Sweep `json:"found,omitzero"`
	Gaps  diff.Gaps     `json:"gaps,omitzero"`
}

// Done reports whether the sweep finished. Until then sellers are missing from the
// scorecards file, and its last line may be torn.
func (m *Manifest) Done() bool { return !m.Finished.IsZero() }

// ReadManifest reads the manifest of a sweep folder. The error is fs.ErrNotExist
// for a folder that has none.
func ReadManifest(dir string) (*Manifest, error) {
	return files.Read(filepath.Join(dir, ManifestFile), decodeManifest)
}

func decodeManifest(r io.Reader) (*Manifest, error) {
	m := &Manifest{}
	err := json.UnmarshalRead(io.LimitReader(r, maxManifestBytes), m)
	if err := version.CheckFormat("sweep", m.FormatVersion, FormatVersion); err != nil {
		return nil, err
	}
	if err != nil || !m.isWhole() {
		return nil, errors.New("it is damaged, or is not a sweep's manifest; restore it, or use another folder")
	}
	return m, nil
}

func (m *Manifest) isWhole() bool {
	if m.Done() && m.Found == nil {
		return false
	}
	return m.FormatVersion >= 1 && !m.Started.IsZero()
}

// Write stores the manifest in a sweep folder.
func (m *Manifest) Write(dir string) error {
	return files.Write(filepath.Join(dir, ManifestFile), func(w io.Writer) error {
		return json.MarshalWrite(w, m,
			jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	})
}
