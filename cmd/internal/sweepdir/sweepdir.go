// Package sweepdir is the stored form of a sweep: the names of its files, and its manifest.
package sweepdir

import (
	"bytes"
	"path/filepath"

	"rungcheck/cmd/internal/files"
)

// What a sweep folder holds.
const (
	ManifestFile     = "sweep.json"
	ScorecardsFile   = "scorecards.jsonl"
	PublishersFile   = "publishers.jsonl"
	SummaryFile      = "summary.csv"
	IndexFile        = "index.html"
	EvidenceFolder   = "evidence"
	SupersededFolder = "superseded" // evidence that a resumed sweep could not use
)

// Files lists the paths of the files that a sweep writes at the top of its folder.
func Files(dir string) []string {
	var paths []string
	for _, name := range []string{ManifestFile, ScorecardsFile, PublishersFile, SummaryFile, IndexFile} {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// Holding returns the folder of the sweep that an existing file is part of, or "". Other
// files may be kept in a sweep's folder, and replaced.
func Holding(path string) string {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return ""
	}
	dir := filepath.Dir(path)
	for _, own := range Files(dir) {
		if files.Same(path, own) && isSweep(dir) {
			return dir
		}
	}
	parent := filepath.Dir(dir)
	for _, folder := range []string{EvidenceFolder, SupersededFolder} {
		if files.Same(path, filepath.Join(parent, folder, filepath.Base(path))) && isSweep(parent) {
			return parent
		}
	}
	return ""
}

// isSweep is true even of a sweep whose manifest is damaged, or in a later format.
func isSweep(dir string) bool {
	return bytes.Contains(files.Head(filepath.Join(dir, ManifestFile)), []byte(`"source_digest"`))
}
