package saved

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/report"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// maxStrays is how many things that are no sweep are named.
const maxStrays = 5

// History reads the sweeps in a folder, one at a time, in the order in which they began.
// It also returns the files that it read.
func History(ctx context.Context, dir string) (history *report.History, read []string, err error) {
	found, err := findSweeps(dir)
	if err != nil {
		return nil, nil, err
	}
	history = &report.History{Notices: found.notices}
	for _, sweep := range found.sweeps {
		path := filepath.Join(dir, sweep.Name)
		read = append(read, sweepFiles(path)...)
		in, err := loadSweep(ctx, path)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			history.Notices = append(history.Notices, leftOut(sweep.Name, err))
			continue
		}
		history.Add(sweep, in.Side)
		history.Totals = append(history.Totals, in.totals)
	}
	if len(history.Sweeps) == 0 {
		return nil, nil, errNoSweeps(dir, history.Notices)
	}
	if len(found.strays) > 0 {
		strays := wording.Say("these are not sweeps, and are left out: %s", wording.List(found.strays, maxStrays))
		history.Notices = append(history.Notices, strays)
	}
	history.Sort()
	return history, read, nil
}

// folder is what a folder of sweeps holds.
type folder struct {
	sweeps  []diff.Sweep // the earliest first
	strays  []string
	notices []wording.Message
}

func findSweeps(dir string) (folder, error) {
	var found folder
	entries, err := os.ReadDir(dir)
	if err != nil {
		const format = "cannot read the folder %s: %s; name the folder that holds your sweeps"
		return found, wording.Errorf(format, dir, errors.Unwrap(err))
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		if strings.HasPrefix(name, ".") || (!entry.IsDir() && linksWithin(dir, entry)) {
			continue
		}
		_, err := os.Stat(filepath.Join(path, sweepdir.ManifestFile))
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			found.strays = append(found.strays, name)
			continue
		}
		manifest, err := sweepdir.ReadManifest(path)
		if err != nil {
			found.notices = append(found.notices, leftOut(name, err))
			continue
		}
		sweep := diff.Sweep{Name: name, Started: manifest.Started, Unfinished: !manifest.Done()}
		found.sweeps = append(found.sweeps, sweep)
	}
	slices.SortStableFunc(found.sweeps, func(a, b diff.Sweep) int { return a.Started.Compare(b.Started) })
	return found, nil
}

func leftOut(name string, err error) wording.Message {
	return wording.Say("the sweep %s is left out: %s", name, err)
}

// linksWithin reports whether an entry is a link, such as "latest", that only gives
// another name to something in the folder.
func linksWithin(dir string, entry fs.DirEntry) bool {
	if entry.Type().IsRegular() {
		return false
	}
	// After any failure here, there is no same file.
	target, _ := filepath.EvalSymlinks(filepath.Join(dir, entry.Name()))
	parent, _ := os.Stat(filepath.Dir(target))
	folder, _ := os.Stat(dir)
	return os.SameFile(parent, folder)
}

func errNoSweeps(dir string, skipped []wording.Message) error {
	if len(skipped) > 0 {
		return wording.Errorf("no sweep in %s can be read; %s", dir, skipped[0])
	}
	if _, err := sweepdir.ReadManifest(dir); err == nil {
		return wording.Errorf("%s is one sweep; name the folder that holds it and the others", dir)
	}
	return wording.Errorf("there is no sweep in %s; %s", dir, MakeSweep.With(filepath.Join(dir, "DATE")))
}
