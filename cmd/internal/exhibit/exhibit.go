// Package exhibit bundles a scorecard with the evidence that it follows from, and
// checks such a bundle by making it again.
package exhibit

import (
	"archive/zip"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/scored"
	"rungcheck/plaintext"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// FormatVersion is the version of the bundle's layout.
const FormatVersion = 1

// The members of an exhibit.
const (
	readmeName   = "README.txt"
	pdfName      = "scorecard.pdf"
	htmlName     = "scorecard.html"
	cardName     = "scorecard.json"
	evidenceName = "evidence.har"
	answersName  = "answers.yaml" // only with answers
	fontName     = "font.ttf"     // only with a wider font
	manifestName = "exhibit.json"
	sumsName     = "SHA256SUMS"
)

// manifest says how the bundle was made. The tool's and the rubric's versions are in the scorecard.
type manifest struct {
	FormatVersion int `json:"format_version"`
	// Go is the compiler's version, on which the bytes of the PDF's compression depend.
	Go string `json:"go"`
}

// member is a file in the bundle, and the way to make it.
type member struct {
	name  string
	write func(io.Writer) error
}

func textMember(name, text string) member {
	return member{name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

// documents returns the members that follow from a scorecard.
func documents(card *rungs.Scorecard, font []byte) []member {
	members := []member{textMember(readmeName, readme(card))}
	for _, name := range []string{pdfName, htmlName, cardName} {
		members = append(members, member{name, func(w io.Writer) error {
			format, err := report.ChooseFormat("", name)
			if err != nil {
				return err
			}
			return format.Write(w, card, report.Options{Font: font})
		}})
	}
	return members
}

// contents returns every member but the list of digests.
func contents(result scored.Result, font []byte) []member {
	members := append(documents(result.Card, font), member{evidenceName, result.Record.WriteHAR})
	if result.Options.Answers != "" {
		members = append(members, textMember(answersName, result.Options.Answers))
	}
	if font != nil {
		members = append(members, textMember(fontName, string(font)))
	}
	return append(members, member{manifestName, func(w io.Writer) error {
		return json.MarshalWrite(w, manifest{FormatVersion: FormatVersion, Go: runtime.Version()})
	}})
}

// Write writes an exhibit as a ZIP file. The font, if any, goes in too, so that the PDF
// can be drawn again anywhere.
func Write(w io.Writer, result scored.Result, font []byte) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	observed := result.Card.ObservedAt.UTC()
	var sums strings.Builder
	for _, m := range contents(result, font) {
		digest, err := m.addTo(archive, observed)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", digest, m.name)
	}
	if _, err := textMember(sumsName, sums.String()).addTo(archive, observed); err != nil {
		return err
	}
	return archive.Close()
}

// addTo writes the member into an archive, and returns its digest.
func (m member) addTo(archive *zip.Writer, modified time.Time) (string, error) {
	header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: modified}
	header.SetMode(0o600)
	file, err := archive.CreateHeader(header)
	if err != nil {
		return "", err
	}
	return m.copyTo(io.MultiWriter(&sizeGuard{name: m.name}, file))
}

// copyTo writes the member, and returns its SHA-256 in hexadecimal.
func (m member) copyTo(w io.Writer) (string, error) {
	hash := sha256.New()
	err := m.write(io.MultiWriter(w, hash))
	return hex.EncodeToString(hash.Sum(nil)), err
}

// sizeGuard fails once a member has grown too large to be verified.
type sizeGuard struct {
	name string
	size int64
}

func (g *sizeGuard) Write(p []byte) (int, error) {
	g.size += int64(len(p))
	if limit := sizeLimit(g.name); g.size > limit {
		return 0, wording.Errorf("its %s would be past the limit of %s; narrow the scope with %s or %s",
			g.name, plaintext.Size(limit), wording.Products, wording.Brief)
	}
	return len(p), nil
}
