// Package files reads and writes the files that commands are given, and loses none of them.
package files

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Read opens a file for read, and names the file in any error. For a file that the
// user named, use ReadInput.
func Read[T any](path string, read func(io.Reader) (T, error)) (T, error) {
	file, err := os.Open(path)
	if err != nil {
		var none T
		return none, &ReadError{Path: path, Cause: Cause(err)}
	}
	defer file.Close()
	value, err := read(file)
	if err != nil {
		return value, &ReadError{Path: path, Cause: Cause(err)}
	}
	return value, nil
}

// ReadError is why a file could not be read.
type ReadError struct {
	Path  string
	Cause error
}

// Message names the file. An address given in place of a path may hold a secret, so it is redacted.
func (e *ReadError) Message() wording.Message {
	path := e.Path
	if strings.Contains(path, "://") || strings.Contains(path, "?") {
		path = redact.URL(path)
	}
	return wording.Say("cannot read %s: %s", path, e.Cause)
}

func (e *ReadError) Error() string { return e.Message().String() }
func (e *ReadError) Unwrap() error { return e.Cause }

// Cause strips the operation and the path from an error, for a caller that names them itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Digest reads to the end, and returns the SHA-256 in hexadecimal.
func Digest(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

const headBytes = 64 << 10

// Head returns the start of a plain file, or nil if there is none that can be read.
func Head(path string) []byte {
	if !HasContent(path) {
		return nil
	}
	head, _ := Read(path, func(r io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(r, headBytes))
	})
	return head
}

// HasContent reports whether a path is a plain file that is not empty.
func HasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
