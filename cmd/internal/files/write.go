package files

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"rungcheck/wording"
)

// Write creates or replaces a file in one step, readable by its owner only. If
// anything fails, what was there before is untouched.
func Write(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return CannotWrite(path, writeDevice(path, write))
	}
	return CannotWrite(path, swapIn(resolve(path), func(file *os.File) error {
		if err := write(file); err != nil {
			return err
		}
		return file.Sync()
	}))
}

// WriteUnsynced is Write for one of many new files. It does not wait for the disk, so the
// file is whole or absent if the process is killed, but not if the power fails.
func WriteUnsynced(path string, write func(io.Writer) error) error {
	return CannotWrite(path, swapIn(path, func(file *os.File) error { return write(file) }))
}

// CannotWrite words a failure to write a file. It returns nil if there was none.
func CannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return wording.Errorf("cannot write %s: %s", path, Cause(err))
}

// CheckWritable reports, before any work is done, why a file cannot be written at a path.
func CheckWritable(path string) error {
	folder := filepath.Dir(path)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return wording.Errorf("cannot write %s: there is no folder %s; create it first", path, folder)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return wording.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	return nil
}

// Same reports whether two paths lead to one plain file, or would once it is written.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	return resolve(a) == resolve(b)
}

// Place returns the one spelling of a path, and whether writing there replaces what it
// holds. Writing to a device or a pipe does not.
func Place(path string) (place string, replaceable bool) {
	info, err := os.Stat(path)
	return resolve(path), err != nil || info.Mode().IsRegular()
}

// resolve returns a path's absolute form without links. The file itself need not exist.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else {
		folder, name := filepath.Split(path)
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			path = filepath.Join(target, name)
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

const temporaryPrefix = ".rungcheck-"

// CreateTemporary creates a file that is not meant to last, readable by its owner only.
func CreateTemporary(dir string) (*os.File, error) { return os.CreateTemp(dir, temporaryPrefix) }

// IsTemporary reports whether a file's name is one that CreateTemporary gives.
func IsTemporary(name string) bool { return strings.HasPrefix(name, temporaryPrefix) }

// writeDevice writes to what cannot be replaced, such as a pipe.
func writeDevice(path string, write func(io.Writer) error) error {
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(device), device.Close())
}

// swapIn fills a temporary file, and then gives it the path.
func swapIn(path string, fill func(*os.File) error) error {
	temporary, err := CreateTemporary(filepath.Dir(path))
	if err != nil {
		return err
	}
	err = cmp.Or(fill(temporary), temporary.Close())
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}
