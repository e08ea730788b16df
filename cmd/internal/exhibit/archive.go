package exhibit

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/files"
	"rungcheck/plaintext"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs/answers"
	"rungcheck/version"
	"rungcheck/wording"
)

// The advice in an exhibit's errors.
var (
	MakeOne    = &wording.Phrase{Plain: "make a new exhibit"}
	SeeChanges = &wording.Phrase{Plain: "verify it to see every change"}
)

// Limits on what is unpacked. archive/zip stops at the size that a member declares.
const (
	maxArchiveBytes  = 256 << 20
	maxMembers       = 64
	maxSmallBytes    = 64 << 10
	maxDocumentBytes = 256 << 20
)

// sizeLimit returns the most that a member may hold, or 0 for a name that no exhibit has.
func sizeLimit(name string) int64 {
	switch name {
	case readmeName, manifestName, sumsName:
		return maxSmallBytes
	case pdfName, htmlName, cardName:
		return maxDocumentBytes
	case evidenceName:
		return evidence.MaxHARBytes
	case answersName:
		return answers.MaxBytes
	case fontName:
		return report.MaxFontBytes
	}
	return 0
}

// IsArchive reports whether a file that starts with these bytes is a ZIP file, as an exhibit is.
func IsArchive(start []byte) bool { return bytes.HasPrefix(start, []byte(localSignature)) }

// Fault is something wrong with one member.
type Fault struct{ Member, Problem string }

func (f Fault) String() string { return f.Member + " " + f.Problem }

const maxShownNameBytes = 80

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
	members, err := listMembers(data)
	if err != nil {
		return nil, err
	}
	a := &archive{files: map[string]*zip.File{}, digests: map[string]string{}}
	a.checkLayout(data, members)
	for _, file := range members {
		if err := a.admit(file); err != nil {
			return nil, err
		}
	}
	if a.files[cardName] == nil && a.files[evidenceName] == nil && a.files[manifestName] == nil {
		return nil, errors.New("it is a ZIP file, but not a rungcheck exhibit; " +
			"if it was unpacked and packed again, use the original")
	}
	a.takeDigests()
	if err := a.readManifest(); err != nil {
		return nil, err
	}
	a.checkSums()
	return a, nil
}

func listMembers(data []byte) ([]*zip.File, error) {
	if len(data) > maxArchiveBytes {
		return nil, fmt.Errorf("it is larger than the %s that an exhibit may be", plaintext.Size(maxArchiveBytes))
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // such a name is among the faults
		return nil, wording.Errorf("it is not a ZIP file, or was cut short; copy it again, or %s", MakeOne)
	}
	if len(zipped.File) > maxMembers {
		return nil, fmt.Errorf("it holds more than %d files, so it is not an exhibit", maxMembers)
	}
	zipped.RegisterDecompressor(zip.Deflate, inflateExactly)
	return zipped.File, nil
}

// admit takes a file as a member, or notes why it is none.
func (a *archive) admit(file *zip.File) error {
	limit := sizeLimit(file.Name)
	switch {
	case limit == 0:
		a.fault(fmt.Sprintf("%q", wording.Clip(file.Name, maxShownNameBytes)), "is no part of an exhibit")
	case a.files[file.Name] != nil:
		a.fault(file.Name, "is there twice, so programs may differ on which they show")
	case !file.Mode().IsRegular():
		a.fault(file.Name, "is not a plain file")
	case file.UncompressedSize64 > uint64(limit):
		return fmt.Errorf("its %s unpacks to more than the limit of %s, so rungcheck did not make it; "+
			"ask for the original", file.Name, plaintext.Size(limit))
	default:
		a.files[file.Name] = file
	}
	return nil
}

func (a *archive) takeDigests() {
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		digest, err := readMember(a, name, files.Digest)
		if err != nil {
			a.fault(name, "is damaged, and cannot be unpacked")
			continue
		}
		a.digests[name] = digest
	}
}

// has reports whether a member is there, and can be unpacked.
func (a *archive) has(name string) bool { return a.digests[name] != "" }

func readMember[T any](a *archive, name string, read func(io.Reader) (T, error)) (T, error) {
	file, err := a.files[name].Open()
	if err != nil {
		var none T
		return none, err
	}
	defer file.Close()
	return read(file)
}

// bytes returns a member, or nil if there is none.
func (a *archive) bytes(name string) []byte {
	if !a.has(name) {
		return nil
	}
	data, _ := readMember(a, name, io.ReadAll) // it has been read once already
	return data
}

func (a *archive) readManifest() error {
	err := json.Unmarshal(a.bytes(manifestName), &a.manifest)
	if a.has(manifestName) && (err != nil || a.FormatVersion < 1) {
		a.fault(manifestName, "does not give the exhibit's format")
	}
	return version.CheckFormat("exhibit", a.FormatVersion, FormatVersion)
}
