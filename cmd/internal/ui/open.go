package ui

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

const maxUploadBytes = 128 << 20

type upload struct {
	name string
	data []byte
}

// readUploads reads a form's files into memory, and not to a temporary folder: a
// recording from another tool may hold secrets.
func readUploads(w http.ResponseWriter, r *http.Request, limit int64) ([]upload, error) {
	tooLarge := fmt.Errorf("that is more than the %d MiB that the page takes at once; "+
		"choose fewer or smaller files, or use the command line", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	uploads, err := readParts(r)
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case overLimit:
		return nil, tooLarge
	case len(uploads) > maxSellers:
		return nil, fmt.Errorf("the page opens up to %d files at once; choose fewer", maxSellers)
	case len(uploads) == 0:
		return nil, errors.New("choose a file first")
	case err != nil:
		return nil, errors.New("the file did not arrive whole; choose it again")
	}
	return uploads, nil
}

// readParts stops at one file more than the page takes.
func readParts(r *http.Request) (uploads []upload, err error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	for len(uploads) <= maxSellers {
		file, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return uploads, err
		}
		if file.FileName() == "" {
			continue
		}
		data, err := io.ReadAll(file)
		uploads = append(uploads, upload{name: wording.Clip(file.FileName(), 100), data: data})
		if err != nil {
			return uploads, err
		}
	}
	return uploads, nil
}

// openFiles scores saved evidence and exhibits, as a run that is already done.
func (s *Server) openFiles(w http.ResponseWriter, r *http.Request) {
	s.opening.Lock()
	defer s.opening.Unlock()
	opened := newRun(ownerOf(w, r), func() {})
	close(opened.done)
	uploads, err := readUploads(w, r, maxUploadBytes)
	if err != nil {
		s.refuse(w, r, nil, mistakeIn("files", err))
		return
	}
	for _, file := range uploads {
		err = s.open(opened, file.data)
		if err != nil {
			s.refuse(w, r, nil, wrong("files", "cannot open %s: %s", file.name, err))
			return
		}
	}
	s.store.add(opened)
	goTo(w, r, opened.Path())
}

func (s *Server) open(r *run, data []byte) error {
	if r.bytes.Load() > maxEvidenceBytes {
		return errors.New("the files are too large to hold together; choose fewer")
	}
	check, err := verifyExhibit(data)
	if err != nil {
		return err
	}
	result, err := saved.Score(bytes.NewReader(data))
	if err != nil && isAnswersFile(data) {
		return errors.New("it is an answers file; check its seller first, then load it in step 3")
	}
	if err != nil {
		return err
	}
	opened := newRow("", result.Card.Target, formOf(result))
	opened.check = check
	r.put(opened, nil)
	return s.finish(r, opened, result)
}

func isAnswersFile(data []byte) bool {
	_, err := parseAnswers(data)
	return err == nil
}

// verification is the result of verifying an exhibit. Templates pass its text through clean.
type verification struct {
	report.Notice
	Passed bool
}

// verifyExhibit returns nil for a file that is no exhibit, and an error for one with no evidence to rely on.
func verifyExhibit(data []byte) (*verification, error) {
	if !exhibit.IsArchive(data) {
		return nil, nil
	}
	v, err := exhibit.Verify(bytes.NewReader(data), "")
	if err != nil {
		return nil, err
	}
	notice := v.Notice(wording.Plain)
	if len(v.Faults) > 0 || v.Card == nil {
		said := slices.Concat([]string{notice.Headline}, notice.Problems, notice.Notes)
		return nil, errors.New(strings.Join(said, " "))
	}
	return &verification{notice, v.Result == rungs.Passed}, nil
}

// formOf returns the start form that would check a saved seller again.
func formOf(result scored.Result) url.Values {
	subject := result.Record.Subject
	return withoutSecrets(url.Values{
		"sellers":    {cmp.Or(subject.Target, result.Card.Target)},
		"governance": {subject.Governance},
		"brief":      {subject.Brief},
		"brand":      {subject.Identity.Brand},
		"operator":   {subject.Identity.Operator},
		"account":    {subject.Identity.Account},
	})
}
