package plandir

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/plaintext"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// What a seller's folder holds.
const (
	NoteFile      = "note.txt"
	ScorecardFile = "scorecard.html"
	evidenceFile  = "evidence.har"
	answersFile   = "answers.yaml"
)

// Files is one seller's folder, with its entry as it was when the manifest was read.
type Files struct {
	Entry
	plan *Folder
}

// Files returns the files of an entry in the manifest.
func (f *Folder) Files(entry Entry) Files { return Files{Entry: entry, plan: f} }

// Within returns the path of the seller's folder from the plan's, with forward slashes.
func (s Files) Within() string { return path.Join(sellersFolder, s.Folder) }

func (s Files) dir() string { return s.plan.Path(s.Within()) }

// Path returns where one of the seller's files is.
func (s Files) Path(name string) string { return filepath.Join(s.dir(), name) }

// AnswersPath returns where the seller's answers file is, or would be.
func (s Files) AnswersPath() string { return s.Path(answersFile) }

// update changes the seller's files and its entry, while nothing else does.
func (s Files) update(change func(*Entry) error) error {
	return s.plan.updateSellers(func(m *Manifest) error {
		i := slices.IndexFunc(m.Sellers, func(entry Entry) bool { return entry.Folder == s.Folder })
		if i < 0 {
			return wording.Errorf("%s was taken out of the plan meanwhile; try again", s.dir())
		}
		return change(&m.Sellers[i])
	})
}

// HasEvidence reports whether the seller was ever checked.
func (s Files) HasEvidence() bool { return files.HasContent(s.Path(evidenceFile)) }

// Evidence returns the record of the last check, or nil if there was none.
func (s Files) Evidence() (*evidence.Record, error) {
	record, err := files.Read(s.Path(evidenceFile), evidence.ReadHAR)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return record, err
}

// SaveEvidence makes a record the seller's latest, and keeps the one before. Asked is for Entry.Asked.
func (s Files) SaveEvidence(record *evidence.Record, asked string) error {
	return s.update(func(entry *Entry) error {
		if err := s.keepEvidence(); err != nil {
			return err
		}
		entry.Asked = asked
		return files.WriteUnsynced(s.Path(evidenceFile), record.WriteHAR)
	})
}

// keepEvidence moves the latest evidence in among the earlier, with a number above all of theirs.
func (s Files) keepEvidence() error {
	if !s.HasEvidence() {
		return nil
	}
	next := 1
	if numbers := s.earlierNumbers(); len(numbers) > 0 {
		next = numbers[0] + 1
	}
	err := os.MkdirAll(s.Path(earlierFolder), 0o700)
	if err == nil {
		err = os.Rename(s.Path(evidenceFile), s.earlierPath(next))
	}
	return files.CannotWrite(s.Path(earlierFolder), err)
}

const earlierName = "evidence-%03d.har"

func (s Files) earlierPath(number int) string {
	return filepath.Join(s.Path(earlierFolder), fmt.Sprintf(earlierName, number))
}

// earlierNumbers lists the numbers of the earlier evidence, the highest first.
func (s Files) earlierNumbers() []int {
	entries, _ := os.ReadDir(s.Path(earlierFolder)) // there may be none
	var numbers []int
	for _, entry := range entries {
		digits := strings.TrimFunc(entry.Name(), func(char rune) bool { return char < '0' || char > '9' })
		number, _ := strconv.Atoi(digits)
		if entry.Name() == fmt.Sprintf(earlierName, number) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	slices.Reverse(numbers)
	return numbers
}

// Earlier lists the files of evidence from the checks before the last, the latest first.
func (s Files) Earlier() []string {
	var paths []string
	for _, number := range s.earlierNumbers() {
		paths = append(paths, s.earlierPath(number))
	}
	return paths
}

// Answers returns the text of the seller's answers file, or "" if there is none or it is
// still as SaveBlankAnswers left it.
func (s Files) Answers() (string, error) { return s.answersUnless(s.Blank) }

func (s Files) answersUnless(blank string) (string, error) {
	return readAnswers(s.AnswersPath(), blank)
}

// MisnamedAnswers returns the path of filled-in answers that an editor or a mail program saved
// under another name, such as answers.yaml.txt or "answers (1).yaml", or "".
func (s Files) MisnamedAnswers() string {
	entries, _ := os.ReadDir(s.dir()) // there may be no folder yet
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isYAML := strings.Contains(name, ".yaml") || strings.Contains(name, ".yml")
		isBackup := strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".bak")
		if !isYAML && name != "answers.txt" || isBackup || !strings.Contains(name, "answers") {
			continue
		}
		if text, _ := readAnswers(s.Path(entry.Name()), s.Blank); text != "" && entry.Name() != answersFile {
			return s.Path(entry.Name())
		}
	}
	return ""
}

func readAnswers(path, blank string) (string, error) {
	text, err := files.Read(path, func(r io.Reader) (string, error) {
		return plaintext.Read(r, answers.MaxBytes)
	})
	if errors.Is(err, fs.ErrNotExist) || err == nil && (digestOf(text) == blank || strings.TrimSpace(text) == "") {
		return "", nil
	}
	return text, err
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// ErrAnswersChanged is the failure to save answers over others that were not seen.
var ErrAnswersChanged = errors.New("the answers were changed elsewhere meanwhile, and are kept; look at them again")

// SaveAnswers replaces the answers that Answers returned with an edit of them. Addresses lose their keys.
func (s Files) SaveAnswers(before, after string) error {
	return s.update(func(entry *Entry) error {
		present, err := s.answersUnless(entry.Blank)
		if err != nil {
			return err
		}
		if present != before {
			return ErrAnswersChanged
		}
		return files.Write(s.AnswersPath(), writeText(redact.URLsIn(after)))
	})
}

// SaveBlankAnswers gives sellers, by the names of their folders, an answers file to fill
// in. It leaves alone any file that someone has touched.
func (f *Folder) SaveBlankAnswers(texts map[string]string) error {
	var failed error // it must not stop the files that were written from being known as blank
	err := f.updateSellers(func(m *Manifest) error {
		for i := range m.Sellers {
			entry := &m.Sellers[i]
			if text, wanted := texts[entry.Folder]; wanted && failed == nil {
				failed = f.saveBlank(entry, text)
			}
		}
		return nil
	})
	return cmp.Or(failed, err)
}

func (f *Folder) saveBlank(entry *Entry, text string) error {
	kept := f.Files(*entry)
	present, err := kept.Answers()
	isUntouched := err == nil && present == ""
	if !isUntouched {
		return nil
	}
	if err := files.WriteUnsynced(kept.AnswersPath(), writeText(text)); err != nil {
		return err
	}
	entry.Blank = digestOf(text)
	return nil
}

// SaveNew writes a file that may come to be signed, and so replaces none. It returns the
// path, which is numbered if the name is taken by other content.
func (s Files) SaveNew(name, content string) (saved string, err error) {
	err = s.plan.locked(func() error {
		saved, err = writeNew(s.Path(name), content)
		return err
	})
	return saved, err
}

// writeNew writes under the first of a path's numbered names that is free, or has this very content.
func writeNew(wanted, content string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", files.CannotWrite(wanted, err)
	}
	name := wanted
	for n := 2; ; n++ {
		present, err := files.Read(name, files.Digest)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return name, files.Write(name, writeText(content))
		case err != nil || present == digestOf(content):
			return name, err
		}
		name = files.WithSuffix(wanted, fmt.Sprintf("-%d", n))
	}
}
