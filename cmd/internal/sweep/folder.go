package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe/discovery"
)

const lockFile = ".rungcheck.lock"

// CheckFolder reports why no sweep can be started or resumed in a folder. It changes nothing.
func CheckFolder(dir string) error {
	_, err := unfinished(dir)
	return err
}

// unfinished returns the manifest of the sweep to resume, or nil for a folder that is free.
func unfinished(dir string) (*Manifest, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot use %s as a folder: %w; name another with --out", dir, files.Cause(err))
	}
	m, err := ReadManifest(dir)
	switch {
	case err == nil && m.Done():
		return nil, fmt.Errorf("%s holds a sweep that finished on %s, and nothing was probed now; for a fresh sweep, name another folder with --out", dir, when(m.Finished))
	case !errors.Is(err, fs.ErrNotExist):
		return m, err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != lockFile && name != ".DS_Store" && name != "lost+found" && !files.IsTemporary(name) {
			return nil, fmt.Errorf("%s already holds other things, such as %s; name a new or empty folder with --out", dir, name)
		}
	}
	return nil, nil
}

func when(moment time.Time) string { return moment.UTC().Format("2006-01-02 at 15:04 UTC") }

// claim locks a folder, and starts the wanted sweep in it or returns the one to resume.
// The system lets go of the lock when the process ends, however it ends.
func claim(dir string, wanted *Manifest) (m *Manifest, lock *flock.Flock, err error) {
	if err := CheckFolder(dir); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, files.CannotWrite(dir, err)
	}
	lock = flock.New(filepath.Join(dir, lockFile))
	if held, err := lock.TryLock(); err != nil {
		return nil, nil, files.CannotWrite(lock.Path(), err)
	} else if !held {
		return nil, nil, fmt.Errorf("another sweep is running in %s; wait for it, or name another folder with --out", dir)
	}
	if m, err = unfinished(dir); m != nil {
		err = m.admits(wanted, dir)
	} else if err == nil {
		m, err = wanted, wanted.write(dir)
	}
	if evidence := filepath.Join(dir, EvidenceFolder); err == nil {
		err = files.CannotWrite(evidence, os.MkdirAll(evidence, 0o700))
	}
	if err != nil {
		_ = lock.Unlock()
		return nil, nil, err
	}
	return m, lock, nil
}

// admits reports why the wanted sweep cannot carry on from this one.
func (m *Manifest) admits(wanted *Manifest, dir string) error {
	var differences []string
	if m.SourceDigest != wanted.SourceDigest {
		differences = append(differences, "other sellers (from "+m.Source+")")
	}
	if m.RubricVersion != wanted.RubricVersion {
		differences = append(differences, "another rubric (that of rungcheck "+m.ToolVersion+")")
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.Settings)), maps.Keys(wanted.Settings))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if was := m.Settings[name]; was != wanted.Settings[name] {
			differences = append(differences, fmt.Sprintf("--%s %s", name, cmp.Or(was, "not given")))
		}
	}
	if differences == nil {
		return nil
	}
	return fmt.Errorf("%s holds an unfinished sweep that was started on %s with %s; repeat that command to resume it, or name another folder with --out",
		dir, when(m.Started), strings.Join(differences, ", "))
}

// removeTemporary removes the files that an earlier run was in the middle of.
func removeTemporary(dir string) {
	removeWhere(dir, files.IsTemporary)
	removeWhere(filepath.Join(dir, EvidenceFolder), files.IsTemporary)
}

// removeOrphans removes evidence whose scorecard was never written.
func removeOrphans(dir string, done map[string]bool) {
	keyLength := len(discovery.Listing{}.Key())
	removeWhere(filepath.Join(dir, EvidenceFolder), func(name string) bool {
		stem, isHAR := strings.CutSuffix(name, ".har")
		key := stem[strings.LastIndexByte(stem, '-')+1:]
		return isHAR && len(key) == keyLength && !done[key]
	})
}

// removeWhere ignores failures: a leftover costs only space.
func removeWhere(dir string, unwanted func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if unwanted(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
