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

// The advice about an exhibit.
var (
	MakeOne    = &wording.Phrase{Plain: "make a new exhibit"}
	SeeChanges = &wording.Phrase{Plain: "verify it to see every change"}
	GiveID     = &wording.Phrase{Plain: "compare its id with the one in the contract"}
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

// archive is an exhibit whose digests have been checked. Nothing in it is written to disk.
type archive struct {
	manifest
	files   map[string]*zip.File
	digests map[string]string // of the members that could be read
	faults  []wording.Message // clauses that say why it is not intact
	// badLayout is set if one of the faults is in the ZIP file's own records, and not in a member.
	badLayout bool
}

// errPacking is for a ZIP file that may well hold the exhibit, but that cannot be unpacked here.
var errPacking = errors.New("it has a password, or an unusual compression method, so it cannot be checked; " +
	"unpack it, and zip its files again in the ordinary way")

// onlyLayoutIsBad reports whether every member matches its digest, though the ZIP file holds more.
func (a *archive) onlyLayoutIsBad() bool { return a.badLayout && len(a.faults) == 1 }

func (a *archive) fault(format string, values ...any) {
	a.faults = append(a.faults, wording.Say(format, values...))
}

// id returns "" if there is no list of digests to take it from.
func (a *archive) id() ID { return ID(a.digests[sumsName]) }

// readArchive holds the file in memory, so that it may come through a pipe, and cannot
// change between being checked and being read.
func readArchive(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, maxArchiveBytes+1))
}

// openArchive fails for a file that is no exhibit. What is wrong within one is among its faults.
func openArchive(data []byte) (*archive, error) {
	entries, err := listEntries(data)
	if err != nil {
		return nil, err
	}
	a := &archive{files: map[string]*zip.File{}, digests: map[string]string{}}
	a.checkLayout(data, entries)
	folder := folderOf(entries)
	for _, file := range entries {
		if err := a.addMember(file, folder); err != nil {
			return nil, err
		}
	}
	if a.files[cardName] == nil && a.files[evidenceName] == nil && a.files[manifestName] == nil {
		return nil, errors.New("it is a ZIP file, but not a rungcheck exhibit; " +
			"if the exhibit is inside it, take that out first")
	}
	a.takeDigests()
	a.checkSums()
	a.readManifest()
	return a, nil
}

func listEntries(data []byte) ([]*zip.File, error) {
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
	if slices.ContainsFunc(zipped.File, cannotBeUnpacked) {
		return nil, errPacking
	}
	zipped.RegisterDecompressor(zip.Deflate, inflateExactly)
	return zipped.File, nil
}

func cannotBeUnpacked(file *zip.File) bool {
	return file.Flags&encrypted != 0 || (file.Method != zip.Store && file.Method != zip.Deflate)
}

func (a *archive) takeDigests() {
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		digest, err := readMember(a, name, files.Digest)
		if err != nil {
			a.fault("%s is damaged, and cannot be unpacked", name)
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

func (a *archive) readManifest() {
	err := json.Unmarshal(a.bytes(manifestName), &a.manifest)
	if a.has(manifestName) && (err != nil || a.FormatVersion < 1) {
		a.fault("%s does not give the exhibit's format", manifestName)
	}
}

// checkFormat refuses an exhibit from a later release, whose members may be others. A
// manifest that was merely edited is among the faults.
func (a *archive) checkFormat() error {
	if !a.has(manifestName) || !bytes.Contains(a.bytes(sumsName), []byte(a.digests[manifestName])) {
		return nil
	}
	return version.CheckFormat("exhibit", a.FormatVersion, formatVersion)
}
