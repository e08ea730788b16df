package sweep

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"

	"rungcheck/cmd/internal/files"
)

// journal is a file of lines. A line counts once its line break is written, so a process
// that is killed loses at most the line that it was writing.
type journal struct {
	path string
	file *os.File
	size int64
}

// span is a stretch of a file.
type span struct{ start, length int64 }

func (s span) end() int64 { return s.start + s.length }

// openJournal passes each whole line to keep, and leaves in the file only those it accepts.
func openJournal(path string, keep func(line []byte) bool) (*journal, error) {
	j := &journal{path: path}
	kept, err := files.Read(path, func(r io.Reader) (kept []span, err error) {
		lines, offset := bufio.NewReaderSize(r, 256<<10), int64(0)
		for {
			line, err := lines.ReadBytes('\n')
			if errors.Is(err, io.EOF) {
				return kept, nil
			} else if err != nil {
				return nil, err
			}
			if keep(line) {
				if last := len(kept) - 1; last < 0 || kept[last].end() != offset {
					kept = append(kept, span{start: offset})
				}
				kept[len(kept)-1].length += int64(len(line))
				j.size += int64(len(line))
			}
			offset += int64(len(line))
		}
	})
	if len(kept) > 1 || len(kept) == 1 && kept[0].start > 0 {
		err = files.Write(path, func(w io.Writer) error { return copySpans(w, path, kept) })
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return nil, files.CannotWrite(path, err)
	}
	return j, files.CannotWrite(path, j.file.Truncate(j.size))
}

func copySpans(w io.Writer, path string, spans []span) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	parts := make([]io.Reader, len(spans))
	for i, s := range spans {
		parts[i] = io.NewSectionReader(file, s.start, s.length)
	}
	out := bufio.NewWriterSize(struct{ io.Writer }{w}, 32<<10) // hides ReadFrom, which would write each span alone
	if _, err := out.ReadFrom(io.MultiReader(parts...)); err != nil {
		return err
	}
	return out.Flush()
}

// append adds a line, or on failure nothing.
func (j *journal) append(line []byte) error {
	if _, err := j.file.WriteAt(line, j.size); err != nil {
		_ = j.file.Truncate(j.size) // if this fails too, the next run drops the part
		return files.CannotWrite(j.path, err)
	}
	j.size += int64(len(line))
	return nil
}

// sync puts the lines on the disk. It may be called at any time.
func (j *journal) sync() error { return files.CannotWrite(j.path, j.file.Sync()) }

func (j *journal) close() {
	if j != nil {
		_ = j.file.Close()
	}
}
