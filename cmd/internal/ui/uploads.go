package ui

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"rungcheck/wording"
)

const (
	maxUploadBytes = 128 << 20
	maxUploads     = 25
)

type upload struct {
	name string
	data []byte
}

// readUploads reads a form's files into memory, and not to a temporary folder: a
// recording from another tool may hold secrets.
func readUploads(w http.ResponseWriter, r *http.Request, limit int64) ([]upload, error) {
	tooLarge := fmt.Errorf("that is more than the %d MiB that the page takes at once; "+
		"choose fewer or smaller files", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	uploads, err := readParts(r)
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case overLimit:
		return nil, tooLarge
	case len(uploads) > maxUploads:
		return nil, fmt.Errorf("the page opens up to %d files at once; choose fewer", maxUploads)
	case len(uploads) == 0:
		return nil, errors.New("choose a file first")
	case err != nil:
		return nil, errors.New("the file did not arrive whole; choose it again")
	}
	return uploads, nil
}

// readParts stops at one file more than the page takes. The form's other controls, such as
// a ticked box, go into r.PostForm by name alone.
func readParts(r *http.Request) (uploads []upload, err error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	r.PostForm = url.Values{}
	for len(uploads) <= maxUploads {
		file, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return uploads, err
		}
		if file.FileName() == "" {
			r.PostForm.Set(file.FormName(), "")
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
