// Package exhibit bundles a scorecard with the evidence that it follows from, and
// checks such a bundle by making it again.
package exhibit

import (
	"archive/zip"
	"compress/flate"
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/scored"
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

// Write writes an exhibit as a ZIP file. The font, if any, goes in too, so that the PDF
// can be drawn again anywhere.
func Write(w io.Writer, result scored.Result, font []byte) error {
	members := append(documents(result.Card, font), member{evidenceName, result.Record.WriteHAR})
	if result.Options.Answers != "" {
		members = append(members, textMember(answersName, result.Options.Answers))
	}
	if font != nil {
		members = append(members, textMember(fontName, string(font)))
	}
	var sums strings.Builder
	members = append(members,
		member{manifestName, func(w io.Writer) error { return json.MarshalWrite(w, manifest{FormatVersion, runtime.Version()}) }},
		member{sumsName, func(w io.Writer) error { return textMember(sumsName, sums.String()).write(w) }},
	)

	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: result.Card.ObservedAt.UTC()}
		header.SetMode(0o600)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		hash := sha256.New()
		if err := m.write(io.MultiWriter(&capped{name: m.name}, file, hash)); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", hash.Sum(nil), m.name)
	}
	return archive.Close()
}

// capped fails once a member has grown too large to be verified.
type capped struct {
	name string
	size uint64
}

func (c *capped) Write(p []byte) (int, error) {
	if c.size += uint64(len(p)); c.size > sizeLimit(c.name) {
		return 0, fmt.Errorf("its %s would be past the limit of %s; narrow the scope with --product or --brief", c.name, describeLimit(c.name))
	}
	return len(p), nil
}

func readme(card *rungs.Scorecard) string {
	return fmt.Sprintf(`This is a rungcheck exhibit: a score of what a seller's agent published,
with the evidence that the score follows from.

  Agent     %s
  Observed  %s

Start with scorecard.pdf or scorecard.html. Nothing was bought or changed.

  scorecard.json  the same result, for programs
  evidence.har    the requests and replies, without secrets; a browser's
                  developer tools can open it
  answers.yaml    if present, written answers as the buyer recorded them
  font.ttf        if present, a font that the PDF needs
  exhibit.json    the version of this bundle's layout
  SHA256SUMS      a digest of each file

To check it, with no network:

  rungcheck verify FILE.zip

That checks the digests, scores the evidence again, draws the documents
again, and names anything that does not follow. It was made by rungcheck
%s, with rubric %d. Without rungcheck, unpack it and check the digests:

  sha256sum -c SHA256SUMS

A digest shows that a file is unchanged. It does not show that the seller
really said what is recorded. If you are the seller and disagree, compare
evidence.har with your own logs, or run "rungcheck probe" on your agent
with --exhibit and send the result back.
`, report.Clean(wording.Clip(card.Target, 2000)), card.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC"), report.Clean(card.ToolVersion), card.RubricVersion)
}
