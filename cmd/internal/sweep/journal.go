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
	kept, err := files.Read(path, func(r io.Reader) ([]span, error) { return keptSpans(r, keep) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if hasGaps(kept) {
		err := files.Write(path, func(w io.Writer) error { return copySpans(w, path, kept) })
		if err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, files.CannotWrite(path, err)
	}
	j := &journal{path: path, file: file}
	for _, s := range kept {
		j.size += s.length
	}
	return j, files.CannotWrite(path, file.Truncate(j.size))
}

// keptSpans returns the stretches of whole lines that keep accepts.
func keptSpans(r io.Reader, keep func(line []byte) bool) ([]span, error) {
	var kept []span
	lines := bufio.NewReaderSize(r, 256<<10)
	for offset := int64(0); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return kept, nil
		}
		if err != nil {
			return nil, err
		}
		next := span{start: offset, length: int64(len(line))}
		offset = next.end()
		if keep(line) {
			kept = appendSpan(kept, next)
		}
	}
}

// appendSpan joins a span to the last one if it follows on from it.
func appendSpan(spans []span, next span) []span {
	last := len(spans) - 1
	if last < 0 || spans[last].end() != next.start {
		return append(spans, next)
	}
	spans[last].length += next.length
	return spans
}

// hasGaps reports whether cutting the file's end off would leave more than the spans.
func hasGaps(spans []span) bool {
	return len(spans) > 1 || len(spans) == 1 && spans[0].start > 0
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
	// The wrapper hides the ReadFrom of a file, which would write each span alone.
	out := bufio.NewWriterSize(struct{ io.Writer }{w}, 32<<10)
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
