// Package plandir is the stored form of a plan: a folder that the command line and the web
// page both work in. It holds no secret, loses no answers and no evidence, and any number
// of processes may have it open.
//
//	plan.json            the lines as they were typed, and which folder is whose
//	report.html, …       the plan's report
//	earlier/             the manifests that a sheet has replaced
//	sellers/NAME/        evidence.har, answers.yaml, note.txt, scorecard.html, exhibits
//	sellers/NAME/earlier/  the evidence of earlier checks
package plandir

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/wording"
)

// What a plan's folder holds.
const (
	ManifestFile  = "plan.json"
	sellersFolder = "sellers"
	earlierFolder = "earlier"

	editLock  = ".rungcheck.lock"
	checkLock = ".rungcheck.check.lock"
)

// ReportFiles lists the forms in which the plan's report is kept.
func ReportFiles() []string { return []string{"report.html", "report.xlsx", "report.json"} }

// The advice about a folder.
var (
	AnotherFolder = &wording.Phrase{Plain: "name another folder"}
	MakeOne       = &wording.Phrase{Plain: "name the folder of a plan"}
)

// Folder is an open plan folder. It is safe for concurrent use.
type Folder struct {
	Dir string

	mu       sync.Mutex
	checks   int // that have reserved the folder through this value
	reserved *flock.Flock

	parsedMu sync.Mutex
	parsed   parsedManifest // as updateSellers last saw it
}

// Open opens a folder that holds a plan.
func Open(dir string) (*Folder, error) {
	folder := &Folder{Dir: dir}
	_, err := folder.Read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, wording.Errorf("%s has no %s, so it holds no plan; %s", dir, ManifestFile, MakeOne)
	}
	return folder, err
}

// Create opens a plan's folder, or starts an empty plan in one that is new or has
// nothing that the plan's own files would replace.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, wording.Errorf("cannot use %s as a folder: %s; %s", dir, files.Cause(err), AnotherFolder)
	}
	folder := &Folder{Dir: dir}
	err := folder.locked(func() error {
		_, err := folder.Read()
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, name := range append(ReportFiles(), sellersFolder, earlierFolder, sweepdir.ManifestFile) {
			if _, err := os.Lstat(folder.Path(name)); err == nil {
				return wording.Errorf("%s holds no plan, but has a %s of its own; %s", dir, name, AnotherFolder)
			}
		}
		return folder.save(&Manifest{})
	})
	return folder, err
}

// Path returns where a file of the folder is.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Read returns the manifest as it is now.
func (f *Folder) Read() (*Manifest, error) { return files.Read(f.Path(ManifestFile), readManifest) }

// Update reads the manifest, lets change edit it, and saves it without its secrets. No
// other update runs meanwhile. If change fails, nothing is saved.
func (f *Folder) Update(change func(*Manifest) error) error {
	return f.locked(func() error {
		m, err := f.Read()
		if err != nil {
			return err
		}
		before, _ := m.encode() // any error comes again on saving
		if err := change(m); err != nil {
			return err
		}
		if after, err := m.encode(); err == nil && after == before {
			return nil
		}
		return f.save(m)
	})
}

func (f *Folder) save(m *Manifest) error {
	if err := m.Settle(); err != nil {
		return err
	}
	text, err := m.encode()
	if err != nil {
		return err
	}
	return files.Write(f.Path(ManifestFile), writeText(text))
}

func writeText(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// ReplaceLines puts a sheet's lines in place of the plan's. If that changes any, the
// manifest is first kept among the earlier ones, and the name of the copy is returned.
func (f *Folder) ReplaceLines(title string, lines []Line) (kept string, err error) {
	err = f.Update(func(m *Manifest) error {
		next := Manifest{Lines: slices.Clone(lines)}
		if err := next.Settle(); err != nil {
			return err
		}
		lost := keepIDs(m.Lines, next.Lines)
		if lost > 0 {
			kept, err = f.keepManifest(m)
		}
		m.Title = title
		m.Lines = next.Lines
		return err
	})
	return kept, err
}

// keepIDs gives each new line the id and the parties of an old one with the same cells,
// and counts the old that are left.
func keepIDs(old, next []Line) (lost int) {
	alike := map[string][]Line{}
	for _, line := range old {
		alike[line.content()] = append(alike[line.content()], line)
	}
	lost = len(old)
	for i, line := range next {
		if same := alike[line.content()]; len(same) > 0 {
			next[i].ID = same[0].ID
			next[i].Parties = same[0].Parties
			next[i].Keychain = same[0].Keychain
			alike[line.content()] = same[1:]
			lost--
		}
	}
	return lost
}

func (f *Folder) keepManifest(m *Manifest) (string, error) {
	text, err := m.encode()
	if err != nil {
		return "", err
	}
	return writeNew(filepath.Join(f.Dir, earlierFolder, ManifestFile), text)
}

// locked waits for its turn to change the folder. The system lets go of a lock when its
// process ends, however it ends.
func (f *Folder) locked(work func() error) error {
	lock := flock.New(f.Path(editLock))
	if err := lock.Lock(); err != nil {
		return files.CannotWrite(f.Dir, err)
	}
	defer lock.Close()
	return work()
}

// Reserve keeps other runs from checking sellers into the folder until release is called.
// Two at once would each take the other's evidence for the earlier, and hide a change.
func (f *Folder) Reserve() (release func(), err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.checks == 0 {
		f.reserved = flock.New(f.Path(checkLock))
		locked, err := f.reserved.TryLock()
		if err != nil {
			return nil, files.CannotWrite(f.Dir, err)
		}
		if !locked {
			return nil, wording.Errorf("another run is checking the plan in %s; try again when it has finished", f.Dir)
		}
	}
	f.checks++
	return sync.OnceFunc(f.release), nil
}

func (f *Folder) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.checks--
	if f.checks == 0 {
		_ = f.reserved.Close()
	}
}

// Holding returns the folder of the plan that has, or will have, a file of its own at a path, or "".
func Holding(path string) string {
	place, _ := files.Place(path)
	const deepest = 4 // as in sellers/NAME/earlier/FILE
	dir := place
	for range deepest {
		dir = filepath.Dir(dir)
		within, _ := filepath.Rel(dir, place)
		if isOwn(filepath.ToSlash(foldName(within))) && isPlan(dir) {
			return dir
		}
	}
	return ""
}

// isPlan is true even of a folder whose manifest is damaged, but not of a report that has its name.
func isPlan(dir string) bool {
	head := files.Head(filepath.Join(dir, ManifestFile))
	return bytes.Contains(head, []byte(`"cells"`)) || bytes.Contains(head, []byte(`"lines": []`))
}

func isOwn(within string) bool {
	patterns := append(ReportFiles(), ManifestFile, earlierFolder+"/*", sellersFolder+"/*/"+earlierFolder+"/*")
	for _, name := range []string{evidenceFile, answersFile, NoteFile, ScorecardFile} {
		patterns = append(patterns, sellersFolder+"/*/"+name)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Match(filepath.FromSlash(pattern), filepath.FromSlash(within))
		return matches
	})
}
