package files

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteKeeping is Write for a file that cannot be made again, such as evidence. If it
// replaces other content, that is first copied to a numbered name, which is returned.
func WriteKeeping(path string, write func(io.Writer) error) (kept string, err error) {
	if !HasContent(path) {
		return "", Write(path, write)
	}
	oldDigest, err := Read(path, Digest)
	if err != nil {
		return "", err
	}
	err = Write(path, func(w io.Writer) error {
		hash := sha256.New()
		if err := write(io.MultiWriter(w, hash)); err != nil {
			return err
		}
		if hex.EncodeToString(hash.Sum(nil)) == oldDigest {
			return nil
		}
		kept, err = copyAside(path)
		return err
	})
	return kept, err
}

// MoveAside moves a file into a folder, under a numbered name that replaces nothing.
func MoveAside(path, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return CannotWrite(folder, err)
	}
	file, err := createNumbered(filepath.Join(folder, filepath.Base(path)))
	if err != nil {
		return CannotWrite(folder, err)
	}
	return CannotWrite(file.Name(), cmp.Or(file.Close(), os.Rename(path, file.Name())))
}

// copyAside copies a file to a numbered name beside it, and returns that.
func copyAside(path string) (string, error) {
	file, err := createNumbered(path)
	if err != nil {
		return "", err
	}
	_, err = Read(path, func(r io.Reader) (int64, error) { return io.Copy(file, r) })
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// createNumbered creates, for sales.zip, the first free name of sales.1.zip, sales.2.zip and so on.
func createNumbered(path string) (*os.File, error) {
	for n := 1; ; n++ {
		name := WithSuffix(path, fmt.Sprintf(".%d", n))
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// WithSuffix adds to a file's name, before its extension.
func WithSuffix(path, suffix string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + suffix + extension
}
