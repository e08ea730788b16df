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
)

// WriteKeeping is Write over an existing plain file. Unless nothing changes, the old
// one is first copied to a numbered name beside it, which is returned.
func WriteKeeping(path string, write func(io.Writer) error) (kept string, err error) {
	old, err := Read(path, Digest)
	if err != nil {
		return "", err
	}
	err = Write(path, func(w io.Writer) error {
		hash := sha256.New()
		err := write(io.MultiWriter(w, hash))
		if err == nil && hex.EncodeToString(hash.Sum(nil)) != old {
			kept, err = copyAside(path)
		}
		return err
	})
	return kept, err
}

// copyAside copies sales.zip to the first free name of sales.1.zip, sales.2.zip and so on.
func copyAside(path string) (string, error) {
	extension := filepath.Ext(path)
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, extension), n, extension)
		aside, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = Read(path, func(r io.Reader) (int64, error) { return io.Copy(aside, r) })
		if err = errors.Join(err, aside.Sync(), aside.Close()); err != nil {
			_ = os.Remove(name)
			return "", err
		}
		return name, nil
	}
}
