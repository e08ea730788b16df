package ui

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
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
func readUploads(w http.ResponseWriter, r *http.Request, limit int64) (uploads []upload, err error) {
	tooLarge := fmt.Errorf("that is more than the %d MiB that the page takes at once; choose fewer or smaller files, or use the command line", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	parts, err := r.MultipartReader()
	for err == nil && len(uploads) <= maxSellers {
		var file *multipart.Part
		if file, err = parts.NextPart(); err == nil && file.FileName() != "" {
			next := upload{name: wording.Clip(file.FileName(), 100)}
			next.data, err = io.ReadAll(file)
			uploads = append(uploads, next)
		}
	}
	switch _, overLimit := errors.AsType[*http.MaxBytesError](err); {
	case overLimit:
		return nil, tooLarge
	case len(uploads) > maxSellers:
		return nil, fmt.Errorf("the page opens up to %d files at once; choose fewer", maxSellers)
	case len(uploads) == 0:
		return nil, errors.New("choose a file first")
	case !errors.Is(err, io.EOF):
		return nil, errors.New("the file did not arrive whole; choose it again")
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
	for i := 0; err == nil && i < len(uploads); i++ {
		if err = s.open(opened, uploads[i].data); err != nil {
			err = fmt.Errorf("cannot open %s: %w", uploads[i].name, err)
		}
	}
	if err != nil {
		s.refuse(w, r, nil, wrong("files", inPageTerms(err.Error())))
		return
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
	if err == nil {
		opened := newRow("", result.Card.Target, formOf(result))
		opened.check = check
		r.put(opened, nil)
		return s.finish(r, opened, result)
	}
	if _, notAnswers := rungs.ParseAnswers(string(data[:min(len(data), rungs.MaxAnswersBytes)])); notAnswers == nil {
		return errors.New("it is an answers file; check its seller first, then load it in step 3")
	}
	return err
}

// verification is what rungcheck verify says of an exhibit. Templates pass its text through clean.
type verification struct {
	report.Notice
	Passed bool
}

// verifyExhibit returns nil for a file that is no exhibit, and an error for one with no evidence to rely on.
func verifyExhibit(data []byte) (*verification, error) {
	if !exhibit.IsArchive(data) {
		return nil, nil
	}
	v, err := exhibit.Verify(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	notice := v.Notice()
	if len(v.Faults) > 0 || v.Card == nil {
		return nil, errors.New(strings.Join(slices.Concat([]string{notice.Headline}, notice.Problems, notice.Notes), " "))
	}
	return &verification{notice, v.Result == rungs.Passed}, nil
}

// formOf returns the start form that would check a saved seller again.
func formOf(result scored.Result) url.Values {
	subject := result.Record.Subject
	return withoutSecrets(url.Values{
		"sellers": {cmp.Or(subject.Target, result.Card.Target)}, "governance": {subject.Governance}, "brief": {subject.Brief},
		"brand": {subject.Identity.Brand}, "operator": {subject.Identity.Operator}, "account": {subject.Identity.Account},
	})
}
