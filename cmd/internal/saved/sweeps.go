package saved

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

func loadSweep(ctx context.Context, dir string) (*Input, error) {
	manifest, err := sweepdir.ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		const format = "%s is a folder but no sweep, as it has no %s; " +
			"name a sweep's own folder or a file, or %s a folder of sweeps"
		return nil, wording.Errorf(format, dir, sweepdir.ManifestFile, UseHistory)
	}
	if err != nil {
		return nil, err
	}
	in := &Input{
		Side:    diff.Side{Name: dir, Unfinished: !manifest.Done(), Gaps: manifest.Gaps},
		Files:   sweepFiles(dir),
		isSweep: true,
	}
	path := filepath.Join(dir, sweepdir.ScorecardsFile)
	_, err = files.Read(path, func(r io.Reader) (*Input, error) {
		if in.Unfinished {
			r = &wholeLines{from: r}
		}
		return in, in.readScorecards(ctx, r)
	})
	switch {
	case in.Unfinished && errors.Is(err, fs.ErrNotExist): // it was stopped before its first seller
	case err != nil:
		return nil, err
	case !in.Unfinished && len(in.Snapshots) != manifest.Found.Probed:
		const format = "%s holds %s, but the sweep finished with %d; restore the file, or sweep again"
		return nil, wording.Errorf(format, path, wording.Count(len(in.Snapshots), "scorecard"), manifest.Found.Probed)
	}
	return in, nil
}

// sweepFiles returns the files of a sweep that are read.
func sweepFiles(dir string) []string {
	return []string{filepath.Join(dir, sweepdir.ScorecardsFile), filepath.Join(dir, sweepdir.ManifestFile)}
}

// wholeLines holds back each line until its end has come, so that the torn last line
// of a sweep that was killed can be dropped.
type wholeLines struct {
	from   io.Reader
	buffer bytes.Buffer
	ready  int // how much of the buffer is whole lines
}

func (w *wholeLines) Read(p []byte) (int, error) {
	for w.ready == 0 && len(p) > 0 {
		n, err := w.from.Read(p)
		if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
			w.ready = w.buffer.Len() + end + 1
		}
		w.buffer.Write(p[:n])
		if err != nil && w.ready == 0 {
			return 0, err
		}
	}
	n, err := w.buffer.Read(p[:min(len(p), w.ready)])
	w.ready -= n
	return n, err
}
