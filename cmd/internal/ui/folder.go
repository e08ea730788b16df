package ui

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/wording"
)

// DefaultFolder returns where the plan is kept unless another folder is named: in the user's own data folder.
func DefaultFolder(getenv func(string) string) (string, error) {
	own := files.OwnFolder(getenv)
	if !filepath.IsAbs(own) {
		return "", errors.New("your own data folder could not be found; name a folder to keep the plan in")
	}
	return filepath.Join(own, "plan"), nil
}

// load reads the plan as it is now.
func (s *Server) load() (*planner.Plan, error) {
	loaded, err := planner.Load(s.Folder, nil)
	if err != nil {
		return nil, wording.Errorf("the plan in %s cannot be read any more, and nothing in it was changed. "+
			"If %s was moved or edited, put it back. Starting rungcheck again says what is wrong",
			s.Folder.Dir, plandir.ManifestFile)
	}
	return loaded, nil
}

// stamp changes whenever a page could: with the folder, whoever wrote to it, and with the checks.
func (s *Server) stamp() string {
	paths := []string{s.Folder.Path(plandir.ManifestFile)}
	manifest, err := s.Folder.Read()
	if err == nil {
		for _, entry := range manifest.Sellers {
			kept := s.Folder.Files(entry)
			paths = append(paths, kept.Path("."), kept.AnswersPath())
		}
	}
	state := sha256.New()
	fmt.Fprintln(state, s.checks.changes.Load())
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil {
			fmt.Fprintln(state, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", state.Sum(nil)[:12])
}

// revisionOf names one state of what a form edits. The form sends it back, and is refused
// if the folder has moved on, so that a stale tab overwrites nothing.
func revisionOf[T any](state T) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%#v", state))
	return fmt.Sprintf("%x", digest[:12])
}

var errStale = errors.New("this was changed elsewhere, in another tab or on the command line, and that " +
	"version is kept. Copy what you typed last, then reload the page")
