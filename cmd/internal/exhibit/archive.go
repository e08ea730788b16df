package exhibit

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Limits on what is unpacked. archive/zip stops at the size that a member declares.
const (
	maxMembers       = 64
	maxSmallBytes    = 64 << 10
	maxDocumentBytes = 256 << 20
)

// sizeLimit returns the most that a member may hold, or 0 for a name that no exhibit has.
func sizeLimit(name string) uint64 {
	switch name {
	case readmeName, manifestName, sumsName:
		return maxSmallBytes
	case pdfName, htmlName, cardName:
		return maxDocumentBytes
	case evidenceName:
		return evidence.MaxHARBytes
	case answersName:
		return rungs.MaxAnswersBytes
	case fontName:
		return report.MaxFontBytes
	}
	return 0
}

func describeLimit(name string) string {
	if limit := sizeLimit(name); limit >= 1<<20 {
		return fmt.Sprintf("%d MiB", limit>>20)
	}
	return fmt.Sprintf("%d KiB", sizeLimit(name)>>10)
}

// IsArchive reports whether a file that starts with these bytes is a ZIP file, as an exhibit is.
func IsArchive(start []byte) bool { return bytes.HasPrefix(start, []byte(localSignature)) }

// Fault is something wrong with one member.
type Fault struct{ Member, Problem string }

func (f Fault) String() string { return f.Member + " " + f.Problem }

const maxArchiveBytes = 256 << 20

// archive is an exhibit whose digests have been checked. Nothing in it is written to disk.
type archive struct {
	manifest
	files   map[string]*zip.File
	digests map[string]string // of the members that could be read
	faults  []Fault
}

func (a *archive) fault(name, format string, args ...any) {
	a.faults = append(a.faults, Fault{name, fmt.Sprintf(format, args...)})
}

// openArchive fails for a file that is no exhibit. What is wrong within one is among its faults.
func openArchive(r io.Reader) (*archive, error) {
	// It is held in memory, so that it may come through a pipe, and cannot change
	// between being checked and being read.
	data, err := io.ReadAll(io.LimitReader(r, maxArchiveBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxArchiveBytes {
		return nil, fmt.Errorf("it is larger than the %d MiB that an exhibit may be", maxArchiveBytes>>20)
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, errors.New("it is not a ZIP file, or was cut short; copy it again, or make an exhibit with --exhibit FILE.zip")
	case len(zipped.File) > maxMembers:
		return nil, fmt.Errorf("it holds more than %d files, so it is not an exhibit", maxMembers)
	}
	a := &archive{files: map[string]*zip.File{}, digests: map[string]string{}}
	zipped.RegisterDecompressor(zip.Deflate, inflateExactly)
	a.checkLayout(data, zipped.File)
	for _, file := range zipped.File {
		switch limit := sizeLimit(file.Name); {
		case limit == 0:
			a.fault(fmt.Sprintf("%q", wording.Clip(file.Name, 80)), "is no part of an exhibit")
		case a.files[file.Name] != nil:
			a.fault(file.Name, "is there twice, so programs may differ on which they show")
		case !file.Mode().IsRegular():
			a.fault(file.Name, "is not a plain file")
		case file.UncompressedSize64 > limit:
			return nil, fmt.Errorf("its %s unpacks to more than the limit of %s, so rungcheck did not make it; ask for the original", file.Name, describeLimit(file.Name))
		default:
			a.files[file.Name] = file
		}
	}
	if a.files[cardName] == nil && a.files[evidenceName] == nil && a.files[manifestName] == nil {
		return nil, errors.New("it is a ZIP file, but not a rungcheck exhibit; if it was unpacked and packed again, use the original")
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		hash := sha256.New()
		if err := a.read(name, func(r io.Reader) error { _, err := io.Copy(hash, r); return err }); err != nil {
			a.fault(name, "is damaged, and cannot be unpacked")
			continue
		}
		a.digests[name] = hex.EncodeToString(hash.Sum(nil))
	}
	if err := a.readManifest(); err != nil {
		return nil, err
	}
	a.checkSums()
	return a, nil
}

func (a *archive) has(name string) bool { return a.digests[name] != "" }

func (a *archive) read(name string, read func(io.Reader) error) error {
	file, err := a.files[name].Open()
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

// bytes returns a member, or nil if there is none.
func (a *archive) bytes(name string) (data []byte) {
	if a.has(name) {
		_ = a.read(name, func(r io.Reader) (err error) { data, err = io.ReadAll(r); return err }) // it has been read once already
	}
	return data
}

func (a *archive) readManifest() error {
	err := json.Unmarshal(a.bytes(manifestName), &a.manifest)
	switch {
	case a.FormatVersion > FormatVersion:
		return fmt.Errorf("it is in exhibit format %d, and this rungcheck reads up to %d; upgrade rungcheck", a.FormatVersion, FormatVersion)
	case a.has(manifestName) && (err != nil || a.FormatVersion < 1):
		a.fault(manifestName, "does not give the exhibit's format")
	}
	return nil
}

// checkSums compares the members with SHA256SUMS, in both directions.
func (a *archive) checkSums() {
	listed, strays := map[string]bool{}, 0
	for line := range strings.Lines(string(a.bytes(sumsName))) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch name = strings.TrimLeft(name, " *"); {
		case digest == "":
		case sizeLimit(name) == 0 || name == sumsName || listed[name]:
			strays++
		case a.has(name) && !strings.EqualFold(digest, a.digests[name]):
			a.fault(name, "does not match its digest in %s", sumsName)
		}
		listed[name] = true
	}
	if strays > 0 {
		a.fault(sumsName, "has %s too many", rungs.Count(strays, "line"))
	}
	for _, name := range []string{readmeName, pdfName, htmlName, cardName, evidenceName, answersName, fontName, manifestName, sumsName} {
		optional := name == answersName || name == fontName
		switch {
		case a.files[name] == nil && (!optional || listed[name]):
			a.fault(name, "is missing")
		case a.files[name] != nil && a.has(sumsName) && !listed[name] && name != sumsName:
			a.fault(name, "has no digest in %s", sumsName)
		}
	}
}
