// Package files reads and writes the files that commands are given.
package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rungcheck/wording"
)

// Write creates or replaces a file in one step, readable by its owner only. If
// anything fails, what was there before is untouched.
func Write(path string, write func(io.Writer) error) error {
	return CannotWrite(path, replace(path, write))
}

// WriteUnsynced is Write for one of many new files. It does not wait for the disk, so the
// file is whole or absent if the process is killed, but not if the power fails.
func WriteUnsynced(path string, write func(io.Writer) error) error {
	return CannotWrite(path, swapIn(path, write, false))
}

// CannotWrite words a failure to write a file. It returns nil if there was none.
func CannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return wording.Errorf("cannot write %s: %s", path, Cause(err))
}

const temporaryPrefix = ".rungcheck-"

// CreateTemporary creates a file that is not meant to last, readable by its owner only.
func CreateTemporary(dir string) (*os.File, error) { return os.CreateTemp(dir, temporaryPrefix) }

// IsTemporary reports whether a file's name is one that CreateTemporary gives.
func IsTemporary(name string) bool { return strings.HasPrefix(name, temporaryPrefix) }

func replace(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0) // such as a pipe, which cannot be replaced
		if err != nil {
			return err
		}
		return errors.Join(write(device), device.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return swapIn(path, write, true)
}

func swapIn(path string, write func(io.Writer) error, sync bool) error {
	temporary, err := CreateTemporary(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err = write(temporary); err == nil && sync {
		err = temporary.Sync()
	}
	if closeErr := temporary.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}

// Cause strips the operation and the path, which the caller words better.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// CheckOutputs reports, before any work is done, an output that could not be
// written or that would replace another file in use, or part of a sweep. Empty paths are skipped.
func CheckOutputs(outputs, inputs []string) error {
	for i, path := range outputs {
		if path == "" {
			continue
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
		}
		if dir := sweepOf(path); dir != "" {
			return fmt.Errorf("cannot write %s: that would overwrite part of the sweep in %s; choose another name", path, dir)
		}
		for _, other := range append(outputs[:i:i], inputs...) {
			if other != "" && same(path, other) {
				return fmt.Errorf("%s is named twice, so one use would overwrite the other; choose another name", path)
			}
		}
	}
	return nil
}

func same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	absoluteA, _ := filepath.Abs(a)
	absoluteB, _ := filepath.Abs(b)
	return absoluteA == absoluteB
}

// Read opens a file for read, and names the file in any error.
func Read[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		value, err = read(file)
	}
	if err != nil {
		return value, wording.Errorf("cannot read %s: %s", path, Cause(err))
	}
	return value, nil
}

// Digest reads to the end, and returns the SHA-256 in hexadecimal.
func Digest(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// ReadText returns a text file of at most limit bytes, in UTF-8 or, with a byte
// order mark, UTF-16.
func ReadText(path string, limit int) (string, error) {
	return Read(path, func(file io.Reader) (string, error) {
		text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
		if len(text) > limit {
			return "", fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
		}
		return string(text), err
	})
}
