package files

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"rungcheck/plaintext"
)

// Inputs remembers the files that a run reads, so that no output takes the place of one.
// The zero value is ready for use, and a nil *Inputs reads files but remembers none.
type Inputs struct {
	mu    sync.Mutex
	files map[string]fs.FileInfo // by path, or by a description if there is no path
}

// ReadInput is Read for one of a run's inputs.
func ReadInput[T any](inputs *Inputs, path string, read func(io.Reader) (T, error)) (T, error) {
	inputs.Add(path)
	return Read(path, read)
}

// ReadText returns a text file of at most limit bytes.
func (in *Inputs) ReadText(path string, limit int64) (string, error) {
	return ReadInput(in, path, func(file io.Reader) (string, error) {
		return plaintext.Read(file, limit)
	})
}

// Add remembers files that are read in some other way, or that the run may yet read.
func (in *Inputs) Add(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			in.remember(path, info)
		}
	}
}

// AddStdin remembers the file, if any, that standard input comes from.
func (in *Inputs) AddStdin(stdin io.Reader) {
	file, ok := stdin.(*os.File)
	if !ok {
		return
	}
	if info, err := file.Stat(); err == nil {
		in.remember(stdinName, info)
	}
}

const stdinName = "standard input"

func (in *Inputs) remember(name string, info fs.FileInfo) {
	if in == nil || !info.Mode().IsRegular() {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.files == nil {
		in.files = map[string]fs.FileInfo{}
	}
	in.files[name] = info
}

// Folder returns a folder in which each file that is opened becomes an input.
func (in *Inputs) Folder(dir string) fs.FS { return inputFolder{dir, in} }

type inputFolder struct {
	dir    string
	inputs *Inputs
}

func (f inputFolder) Open(name string) (fs.File, error) {
	file, err := os.DirFS(f.dir).Open(name)
	if err == nil {
		f.inputs.Add(filepath.Join(f.dir, name))
	}
	return file, err
}

// Holds reports whether a path leads to one of the inputs, under any name or link.
func (in *Inputs) Holds(path string) bool {
	info, err := os.Stat(path)
	if in == nil || err != nil {
		return false
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, input := range in.files {
		if os.SameFile(info, input) {
			return true
		}
	}
	return false
}

// Digest identifies the content of the files that have been read by path so far.
// They may hold secrets, so it must not be stored as it is.
func (in *Inputs) Digest() (string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(in.files)) {
		if path == stdinName {
			continue
		}
		digest, err := Read(path, Digest)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(hash, digest)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
