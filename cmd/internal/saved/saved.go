// Package saved opens what rungcheck has saved: evidence files, exhibits, scorecards
// and sweep folders. It tells them apart by their content.
package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

var errUnknown = errors.New("it is not an evidence file, an exhibit or a JSON scorecard; save one with probe --evidence, --exhibit or --format json")

const headBytes = 4 << 10 // that are looked at to tell what a file is

// isHAR reports whether JSON begins as an object with a log.
func isHAR(head []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(head))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for {
		name, err := decoder.ReadToken()
		if err == nil && name.String() == "log" {
			return true
		}
		if err != nil || decoder.SkipValue() != nil {
			return false
		}
	}
}

// Read reads an evidence file or an exhibit, with the options that it was scored with.
// The result has no scorecard yet.
func Read(r io.Reader) (vet.Result, error) {
	buffered := bufio.NewReader(r)
	if head, _ := buffered.Peek(4); exhibit.IsArchive(head) {
		opened, err := exhibit.Open(buffered)
		if err != nil {
			return vet.Result{}, err
		}
		return vet.Result{Record: opened.Record, Options: opened.Options}, nil
	}
	record, err := evidence.ReadHAR(buffered)
	if err != nil {
		return vet.Result{}, err
	}
	return vet.Result{Record: record, Options: record.Options}, nil
}

// Score reads an evidence file or an exhibit, and scores it as it was scored then.
func Score(r io.Reader) (vet.Result, error) {
	stored, err := Read(r)
	if err != nil {
		return stored, err
	}
	return vet.Evidence(stored.Record, stored.Options)
}

// Input is the sellers of one file or sweep.
type Input struct {
	rungs.Side
	Sweep *sweep.Manifest // nil for a file
	Files []string        // all that was read
}

// Single reports whether the input is about one seller, and is no sweep that happens to have one.
func (in Input) Single() bool { return in.Sweep == nil && len(in.Snapshots) == 1 }

// Load reads a file, a sweep folder or, for "-", stdin. Evidence and exhibits are
// scored afresh, so that two of them are measured by the same rubric.
func Load(ctx context.Context, path string, stdin io.Reader) (in Input, err error) {
	if path == "-" {
		in.Name = "standard input"
		if in.Snapshots, err = read(ctx, stdin); err != nil {
			return in, fmt.Errorf("cannot read standard input: %w", err)
		}
		return in, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return loadSweep(ctx, path)
	}
	// Only its manifest says whether a sweep's scorecards are all there.
	if name := filepath.Base(path); name == sweep.ScorecardsFile || name == sweep.ManifestFile {
		if _, err := sweep.ReadManifest(filepath.Dir(path)); err == nil {
			return loadSweep(ctx, filepath.Dir(path))
		}
	}
	in.Name, in.Files = path, []string{path}
	in.Snapshots, err = files.Read(path, func(r io.Reader) ([]*rungs.Snapshot, error) { return read(ctx, r) })
	return in, err
}

func read(ctx context.Context, r io.Reader) ([]*rungs.Snapshot, error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	var result vet.Result
	switch start := bytes.TrimSpace(head); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("it is empty; probe again, or copy it again")
	case exhibit.IsArchive(head), isHAR(head):
		result, err = Score(text)
	case start[0] == '[':
		return nil, errors.New("it is a JSON array; give scorecards one a line, as jq -c '.[]' writes them")
	case start[0] == '{':
		return readScorecards(ctx, text)
	default:
		return nil, errUnknown
	}
	if err != nil {
		return nil, err
	}
	return []*rungs.Snapshot{result.Card.Snapshot()}, nil
}

func readScorecards(ctx context.Context, r io.Reader) (snapshots []*rungs.Snapshot, err error) {
	// A second decoder follows the first, for the listing that a sweep adds to each scorecard.
	// It is kept from seeing a bytes.Buffer, which it would take for one that no longer grows.
	var passed bytes.Buffer
	listings := jsontext.NewDecoder(struct{ io.Reader }{&passed}, jsontext.AllowDuplicateNames(true))
	for card, err := range rungs.ReadScorecards(io.TeeReader(r, &passed)) {
		switch {
		case errors.Is(err, rungs.ErrNotScorecard) && len(snapshots) > 0:
			return nil, fmt.Errorf("what follows scorecard %d is not a scorecard; remove it, or copy the file again", len(snapshots))
		case errors.Is(err, rungs.ErrNotScorecard):
			return nil, errUnknown
		case err != nil:
			return nil, err
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !card.Comparable():
			return nil, fmt.Errorf("scorecard %d lacks parts or has been edited; save it again whole, or give its evidence", len(snapshots)+1)
		}
		var added struct {
			Listing report.Listing `json:"listing"`
		}
		if json.UnmarshalDecode(listings, &added) != nil {
			return nil, fmt.Errorf("the listing of scorecard %d has been damaged or edited; copy the file again", len(snapshots)+1)
		}
		s, listing := card.Snapshot(), added.Listing
		s.Name, s.Key, s.ListedAs, s.Publisher = cmp.Or(listing.Name, s.Name), listing.Key, listing.Name, listing.Publisher
		snapshots = append(snapshots, s)
	}
	return snapshots, nil
}
