package plandir

import (
	"io"
	"slices"
	"strings"

	"rungcheck/cmd/internal/files"
)

// parsedManifest is a settled manifest, and the text of the file that it stands for.
type parsedManifest struct {
	text     string
	manifest Manifest
}

// updateSellers is Update for a change to the sellers' entries alone, which leaves the lines
// as they are. A check makes several for each seller, so the lines are parsed and settled
// only when someone else has changed the file.
func (f *Folder) updateSellers(change func(*Manifest) error) error {
	f.parsedMu.Lock()
	defer f.parsedMu.Unlock()
	return f.locked(func() error {
		current, err := files.Read(f.Path(ManifestFile), f.parsed.refreshed)
		if err != nil {
			return err
		}
		f.parsed = current
		m := current.manifest
		m.Sellers = slices.Clone(m.Sellers)
		if err := change(&m); err != nil {
			return err
		}
		if slices.Equal(m.Sellers, current.manifest.Sellers) {
			return nil
		}
		text, err := m.encode()
		if err != nil {
			return err
		}
		f.parsed = parsedManifest{text: text, manifest: m}
		return files.Write(f.Path(ManifestFile), writeText(text))
	})
}

// refreshed returns what a manifest's file now holds.
func (p parsedManifest) refreshed(file io.Reader) (parsedManifest, error) {
	var content strings.Builder
	content.Grow(len(p.text))
	_, err := io.Copy(&content, io.LimitReader(file, maxManifestBytes+1))
	text := content.String()
	if err != nil || (text == p.text && text != "") {
		return p, err
	}
	m, err := readManifest(strings.NewReader(text)) // it refuses one that is too long
	if err != nil {
		return p, err
	}
	err = m.Settle()
	return parsedManifest{text: text, manifest: *m}, err
}
