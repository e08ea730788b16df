package saved

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/rungs"
)

func loadSweep(ctx context.Context, dir string) (in Input, err error) {
	if in.Sweep, err = sweep.ReadManifest(dir); errors.Is(err, fs.ErrNotExist) {
		return in, fmt.Errorf("%s is a folder but no sweep, as it has no %s; name a sweep's own folder or a file, or use history for a folder of sweeps", dir, sweep.ManifestFile)
	} else if err != nil {
		return in, err
	}
	path := filepath.Join(dir, sweep.ScorecardsFile)
	in.Name, in.Unfinished, in.Files = dir, !in.Sweep.Done(), []string{path, filepath.Join(dir, sweep.ManifestFile)}
	in.Snapshots, err = files.Read(path, func(r io.Reader) ([]*rungs.Snapshot, error) {
		if in.Unfinished {
			r = &wholeLines{from: r}
		}
		return readScorecards(ctx, r)
	})
	if in.Unfinished && errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if in.Gaps = in.Sweep.Gaps; err == nil && !in.Unfinished && len(in.Snapshots) != in.Sweep.Found.Probed {
		err = fmt.Errorf("%s holds %s, but the sweep finished with %d; restore the file, or sweep again", path, rungs.Count(len(in.Snapshots), "scorecard"), in.Sweep.Found.Probed)
	}
	return in, err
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
		if w.buffer.Write(p[:n]); err != nil && w.ready == 0 {
			return 0, err
		}
	}
	n, err := w.buffer.Read(p[:min(len(p), w.ready)])
	w.ready -= n
	return n, err
}

// maxStrays is how many things that are no sweep are named.
const maxStrays = 5

// History reads the sweeps in a folder, one at a time, in the order in which they began.
// It also returns the files that it read.
func History(ctx context.Context, dir string) (history *rungs.History, read []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the folder %s: %w; name the folder that holds your sweeps", dir, errors.Unwrap(err))
	}
	history = &rungs.History{}
	var sweeps []rungs.HistorySweep
	var strays []string
	skip := func(name string, err error) {
		history.Notices = append(history.Notices, fmt.Sprintf("The sweep %s is left out: %s.", name, err))
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if _, err := os.Stat(filepath.Join(path, sweep.ManifestFile)); err != nil && !errors.Is(err, fs.ErrPermission) {
			strays = append(strays, entry.Name())
		} else if manifest, err := sweep.ReadManifest(path); err != nil {
			skip(entry.Name(), err)
		} else if found := (rungs.HistorySweep{Name: entry.Name(), Started: manifest.Started, Unfinished: !manifest.Done()}); entry.IsDir() || !linksWithin(dir, path) {
			sweeps = append(sweeps, found)
		}
	}
	slices.SortStableFunc(sweeps, func(a, b rungs.HistorySweep) int { return a.Started.Compare(b.Started) })
	for _, found := range sweeps {
		in, err := loadSweep(ctx, filepath.Join(dir, found.Name))
		if read = append(read, in.Files...); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		} else if err != nil {
			skip(found.Name, err)
			continue
		}
		history.Add(found, in.Side)
	}
	if len(history.Sweeps) == 0 {
		return nil, nil, noSweeps(dir, history.Notices)
	}
	if len(strays) > maxStrays {
		strays = append(strays[:maxStrays], fmt.Sprintf("and %d more", len(strays)-maxStrays))
	}
	if len(strays) > 0 {
		history.Notices = append(history.Notices, "These are not sweeps, and are left out: "+strings.Join(strays, ", ")+".")
	}
	history.Sort()
	return history, read, nil
}

// linksWithin reports whether a link, such as "latest", only gives another name to something in the folder.
func linksWithin(dir, link string) bool {
	target, _ := filepath.EvalSymlinks(link)
	parent, _ := os.Stat(filepath.Dir(target))
	folder, _ := os.Stat(dir)
	return os.SameFile(parent, folder)
}

func noSweeps(dir string, skipped []string) error {
	if len(skipped) > 0 {
		return fmt.Errorf("no sweep in %s can be read. %s", dir, skipped[0])
	}
	if _, err := sweep.ReadManifest(dir); err == nil {
		return fmt.Errorf("%s is one sweep; name the folder that holds it and the others", dir)
	}
	return fmt.Errorf("there is no sweep in %s; make one with: rungcheck sweep SOURCE --out %s", dir, filepath.Join(dir, "DATE"))
}
