// Package saved opens what rungcheck has saved: evidence files, exhibits, scorecards
// and sweep folders. It tells them apart by their content.
package saved

import (
	"bufio"
	"io"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
)

// headBytes is how much of a file is looked at to tell what it is.
const headBytes = 4 << 10

// Read reads an evidence file or an exhibit, with the options that it was scored with.
// The result has no scorecard yet.
func Read(r io.Reader) (scored.Result, error) {
	buffered := bufio.NewReaderSize(r, headBytes)
	head, _ := buffered.Peek(headBytes) // the read that follows meets any error again
	if exhibit.IsArchive(head) {
		opened, err := exhibit.Open(buffered)
		if err != nil {
			return scored.Result{}, err
		}
		return scored.Result{Record: opened.Record, Options: opened.Options, Parties: opened.Parties}, nil
	}
	record, err := evidence.ReadHAR(buffered)
	if err != nil {
		return scored.Result{}, err
	}
	return scored.Result{Record: record, Options: record.Options}, nil
}

// Score reads an evidence file or an exhibit, and scores it with the options saved in it.
func Score(r io.Reader) (scored.Result, error) {
	stored, err := Read(r)
	if err != nil {
		return stored, err
	}
	result, err := scored.From(stored.Record, stored.Options)
	result.Parties = stored.Parties
	return result, err
}
