package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/plaintext"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// Input is the sellers of one file or sweep.
type Input struct {
	diff.Side
	Files []string // all that was read

	isSweep bool
	totals  report.Sweep
}

// single reports whether the input is about one seller, and is no sweep that happens to have one.
func (in *Input) single() bool { return !in.isSweep && len(in.Snapshots) == 1 }

// Load reads a file, a sweep folder or, for "-", stdin. Evidence and exhibits are
// scored afresh, so that two of them are measured by the same rubric.
func Load(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	if dir, ok := sweepFolder(path); ok {
		return loadSweep(ctx, dir)
	}
	in := &Input{}
	if path != "-" {
		in.Name = path
		in.Files = []string{path}
		return files.Read(path, func(r io.Reader) (*Input, error) { return in, in.read(ctx, r) })
	}
	in.Name = "standard input"
	if err := in.read(ctx, stdin); err != nil {
		return nil, wording.Errorf("cannot read standard input: %s", err)
	}
	return in, nil
}

// sweepFolder returns the folder that a path names, or that holds the sweep's file that
// it names. Only the folder says whether a sweep's scorecards are all there.
func sweepFolder(path string) (string, bool) {
	info, err := os.Stat(path)
	if err != nil || path == "-" {
		return "", false
	}
	if info.IsDir() {
		return path, true
	}
	if info.Name() != sweepdir.ScorecardsFile && info.Name() != sweepdir.ManifestFile {
		return "", false
	}
	_, err = sweepdir.ReadManifest(filepath.Dir(path))
	return filepath.Dir(path), err == nil
}

func errUnknown() error {
	return wording.Errorf("it is not an evidence file, an exhibit or a JSON scorecard; %s", SaveSomething)
}

// read adds the sellers in a file of any kind.
func (in *Input) read(ctx context.Context, r io.Reader) error {
	raw := bufio.NewReaderSize(r, headBytes)
	head, err := peek(raw)
	if err != nil {
		return err
	}
	if exhibit.IsArchive(head) {
		return in.score(raw)
	}
	text := bufio.NewReaderSize(plaintext.NewReader(raw), headBytes)
	head, err = peek(text)
	if err != nil {
		return err
	}
	start := bytes.TrimSpace(head)
	switch {
	case len(start) == 0:
		return errors.New("it is empty; probe again, or copy it again")
	case evidence.IsHAR(head):
		return in.score(text)
	case start[0] == '[':
		return errors.New("it is a JSON array; give scorecards one a line, as jq -c '.[]' writes them")
	case start[0] == '{':
		return in.readScorecards(ctx, text)
	}
	return errUnknown()
}

// peek returns the start of a file, which may be all of it.
func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

func (in *Input) score(r io.Reader) error {
	result, err := Score(r)
	if err != nil {
		return err
	}
	in.Snapshots = append(in.Snapshots, diff.Take(result.Card))
	return nil
}

func (in *Input) readScorecards(ctx context.Context, r io.Reader) error {
	for listed, err := range rungs.ReadListed[report.Listing](r) {
		read := len(in.Snapshots)
		switch {
		case errors.Is(err, rungs.ErrNotScorecard) && read > 0:
			const format = "what follows scorecard %d is not a scorecard; remove it, or copy the file again"
			return wording.Errorf(format, read)
		case errors.Is(err, rungs.ErrNotScorecard):
			return errUnknown()
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case !diff.Comparable(listed.Card):
			const format = "scorecard %d lacks parts or has been edited; save it again whole, or give its evidence"
			return wording.Errorf(format, read+1)
		}
		in.add(listed.Card, listed.Listing)
	}
	return nil
}

func (in *Input) add(card *rungs.Scorecard, listing report.Listing) {
	snapshot := diff.Take(card)
	if in.isSweep && card.RubricVersion == 1 && card.Status == rungs.Scored {
		in.takeTerms(snapshot, card, listing.Evidence)
	}
	snapshot.Name = cmp.Or(listing.Name, snapshot.Name)
	snapshot.Key = listing.Key
	snapshot.ListedAs = listing.Name
	snapshot.Publisher = listing.Publisher
	in.Snapshots = append(in.Snapshots, snapshot)
	in.totals.Add(card)
}
