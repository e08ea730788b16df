// Package exhibit bundles a schedule of a seller's terms with the evidence that it
// follows from, under one id that a contract can cite. It has no network.
package exhibit

import (
	"archive/zip"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/cmd/internal/scored"
	"rungcheck/plaintext"
	"rungcheck/report"
	"rungcheck/wording"
)

// formatVersion is the version of the bundle's layout. Format 1 named no parties, and
// held the buyer's whole answers file.
const formatVersion = 2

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

// manifest holds what the documents need beside the scorecard, which has the versions
// of the tool and the rubric.
type manifest struct {
	FormatVersion int `json:"format_version"`
	report.Parties
	Verbose bool `json:"verbose,omitzero"` // the PDF has the technical findings too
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

func manifestMember(m manifest) member {
	return member{manifestName, func(w io.Writer) error {
		return json.MarshalWrite(w, m, jsontext.AllowInvalidUTF8(true))
	}}
}

// scheduleMember is the schedule in the format that its name's extension implies.
func scheduleMember(name string, schedule report.Schedule, options report.Options) member {
	return member{name, func(w io.Writer) error {
		format, err := report.ChooseFormat("", name)
		if err != nil {
			return err
		}
		return format.WriteSchedule(w, schedule, options)
	}}
}

func scheduleOf(result scored.Result) report.Schedule {
	return report.Schedule{Card: result.Card, Parties: result.Parties, Answers: result.Options.Answers}
}

// documents returns the members that are drawn from the seller's copy of a result.
func documents(result scored.Result, options report.Options) []member {
	options = report.Options{Font: options.Font, Verbose: options.Verbose}
	schedule := scheduleOf(result)
	members := []member{
		textMember(readmeName, readme(result.Card)),
		scheduleMember(pdfName, schedule, options),
		scheduleMember(htmlName, schedule, options),
		scheduleMember(cardName, schedule, options),
	}
	if result.Options.Answers != "" {
		members = append(members, textMember(answersName, result.Card.WrittenTerms()))
	}
	described := manifest{FormatVersion: formatVersion, Parties: result.Parties, Verbose: options.Verbose}
	return append(members, manifestMember(described))
}

// Write writes the seller's copy of a result as a ZIP file, and returns its id. Of the
// options it uses Verbose and Font. The font goes in too, so that the PDF can be drawn again anywhere.
func Write(w io.Writer, result scored.Result, options report.Options) (ID, error) {
	result, err := SellersCopy(result)
	if err != nil {
		return "", err
	}
	members := append(documents(result, options), member{evidenceName, result.Record.WriteHAR})
	if options.Font != nil {
		members = append(members, textMember(fontName, string(options.Font)))
	}
	return pack(w, members, result.Card.ObservedAt.UTC())
}

// WriteSchedule writes by itself the schedule that the result's exhibit would hold.
func WriteSchedule(w io.Writer, result scored.Result, format report.Format, options report.Options) error {
	result, err := SellersCopy(result)
	if err != nil {
		return err
	}
	return format.WriteSchedule(w, scheduleOf(result), options)
}

// pack zips the members, and then the list of their digests.
func pack(w io.Writer, members []member, modified time.Time) (ID, error) {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	var sums strings.Builder
	for _, m := range members {
		digest, err := m.addTo(archive, modified)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&sums, "%s  %s\n", digest, m.name)
	}
	digest, err := textMember(sumsName, sums.String()).addTo(archive, modified)
	if err != nil {
		return "", err
	}
	return ID(digest), archive.Close()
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
