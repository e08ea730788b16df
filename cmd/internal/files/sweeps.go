package files

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// sweepOf returns the folder of the sweep that a file is part of, or "". Other files
// may be kept in a sweep's folder, and replaced.
func sweepOf(path string) string {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return ""
	}
	dir := filepath.Dir(path)
	isFile := func(name string) bool { return same(path, filepath.Join(dir, name)) }
	if slices.ContainsFunc([]string{"sweep.json", "scorecards.jsonl", "publishers.jsonl", "summary.csv", "index.html"}, isFile) && isSweep(dir) {
		return dir
	}
	if isFile(filepath.Join("..", "evidence", filepath.Base(path))) && isSweep(filepath.Dir(dir)) {
		return filepath.Dir(dir)
	}
	return ""
}

func isSweep(dir string) bool {
	return bytes.Contains(Head(filepath.Join(dir, "sweep.json")), []byte(`"source_digest"`))
}

const headBytes = 64 << 10

// Head returns the start of a plain file, or nil if there is none that can be read.
func Head(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	head, _ := Read(path, func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, headBytes)) })
	return head
}
