package sweep

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/wording"
)

// The phrases of a sweep's errors.
var (
	// AnotherFolder is the advice to choose where a sweep goes.
	AnotherFolder = &wording.Phrase{Plain: "name another folder"}
	// Setting takes the name and the value of one of Plan.Settings.
	Setting = &wording.Phrase{Plain: "the setting %s %s"}
)

const lockFile = ".rungcheck.lock"

// CheckFolder reports why no sweep can be started or resumed in a folder. It changes nothing.
func CheckFolder(dir string) error {
	_, err := unfinished(dir)
	return err
}

// unfinished returns the manifest of the sweep to resume, or nil for a folder that is free.
func unfinished(dir string) (*sweepdir.Manifest, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, wording.Errorf("cannot use %s as a folder: %s; %s", dir, files.Cause(err), AnotherFolder)
	}
	manifest, err := sweepdir.ReadManifest(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, checkEmpty(dir, entries)
	case err != nil:
		return nil, err
	case manifest.Done():
		return nil, wording.Errorf("%s holds a sweep that finished on %s, and nothing was probed now; "+
			"for a fresh sweep, %s", dir, When(manifest.Finished), AnotherFolder)
	default:
		return manifest, nil
	}
}

// checkEmpty overlooks what the system, or a sweep that never began, may have left.
func checkEmpty(dir string, entries []fs.DirEntry) error {
	harmless := []string{lockFile, ".DS_Store", "lost+found"}
	for _, entry := range entries {
		if !slices.Contains(harmless, entry.Name()) && !files.IsTemporary(entry.Name()) {
			return wording.Errorf("%s already holds other things, such as %s, and a sweep needs a new or empty one; %s",
				dir, entry.Name(), AnotherFolder)
		}
	}
	return nil
}

// When writes the time at which a sweep started or finished, to follow "on".
func When(moment time.Time) string { return moment.UTC().Format("2006-01-02 at 15:04 UTC") }

// claim locks a folder, and starts the wanted sweep in it or returns the one to resume.
// The system lets go of the lock when the process ends, however it ends.
func claim(dir string, wanted *sweepdir.Manifest) (*sweepdir.Manifest, *flock.Flock, error) {
	if err := CheckFolder(dir); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, files.CannotWrite(dir, err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	held, err := lock.TryLock()
	if err != nil {
		return nil, nil, files.CannotWrite(lock.Path(), err)
	}
	if !held {
		return nil, nil, wording.Errorf("another sweep is running in %s; wait for it, or %s", dir, AnotherFolder)
	}
	manifest, err := startOrResume(dir, wanted)
	if err != nil {
		_ = lock.Unlock()
		return nil, nil, err
	}
	return manifest, lock, nil
}

func startOrResume(dir string, wanted *sweepdir.Manifest) (*sweepdir.Manifest, error) {
	manifest, err := unfinished(dir)
	if err != nil {
		return nil, err
	}
	if manifest == nil {
		manifest = wanted
		err = wanted.Write(dir)
	} else {
		err = checkResumes(dir, manifest, wanted)
	}
	if err != nil {
		return nil, err
	}
	evidence := filepath.Join(dir, sweepdir.EvidenceFolder)
	return manifest, files.CannotWrite(evidence, os.MkdirAll(evidence, 0o700))
}

// checkResumes reports why the wanted sweep is not the one that was started.
func checkResumes(dir string, started, wanted *sweepdir.Manifest) error {
	var differences []wording.Message
	if started.SourceDigest != wanted.SourceDigest {
		differences = append(differences, wording.Say("other sellers (from %s)", started.Source))
	}
	if started.RubricVersion != wanted.RubricVersion {
		return wording.Errorf("%s holds an unfinished sweep under another rubric; finish it with rungcheck %s, or %s",
			dir, started.ToolVersion, AnotherFolder)
	}
	either := map[string]string{}
	maps.Copy(either, started.Settings)
	maps.Copy(either, wanted.Settings)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if started.Settings[name] != wanted.Settings[name] {
			differences = append(differences, Setting.With(name, cmp.Or(started.Settings[name], "not given")))
		}
	}
	if len(differences) == 0 {
		return nil
	}
	return wording.Errorf("%s holds an unfinished sweep that was started on %s with %s; "+
		"repeat that command to resume it, or %s",
		dir, When(started.Started), wording.Join(", ", differences...), AnotherFolder)
}

// removeTemporary removes the files that an earlier run was in the middle of. It ignores
// failures: a leftover costs only space.
func removeTemporary(dir string) {
	for _, folder := range []string{dir, filepath.Join(dir, sweepdir.EvidenceFolder)} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if files.IsTemporary(entry.Name()) {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}
}
