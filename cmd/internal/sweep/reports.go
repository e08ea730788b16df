package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/report"
)

// reports gathers the rows of the summary and the index in temporary files as sellers
// finish, so that no scorecard is held in memory or read a second time.
type reports struct {
	dir                    string
	summaryFile, indexFile *os.File

	index   *report.IndexRows
	summary *report.SummaryCSV
	row     bytes.Buffer // what summary has just written
	spooled *bufio.Writer
	rows    []summaryRow // the header first
}

// summaryRow is where a row lies in the temporary file, and where it belongs in the summary.
type summaryRow struct {
	span
	line   int
	target string
}

func newReports(dir string) (r *reports, err error) {
	r = &reports{dir: dir}
	if r.summaryFile, err = files.CreateTemporary(dir); err == nil {
		r.indexFile, err = files.CreateTemporary(dir)
	}
	if err != nil {
		return r, files.CannotWrite(dir, err)
	}
	r.index, r.summary, r.spooled = report.NewIndexRows(r.indexFile), report.NewSummaryCSV(&r.row), bufio.NewWriterSize(r.summaryFile, 32<<10)
	return r, r.spoolRow(summaryRow{line: -1})
}

func (r *reports) add(e entry) error {
	named := *e.Scorecard
	named.Name = cmp.Or(e.Listing.Name, e.Name)
	if err := cmp.Or(r.summary.Add(&named), r.spoolRow(summaryRow{line: e.Listing.Line, target: e.Target})); err != nil {
		return err
	}
	return files.CannotWrite(filepath.Join(r.dir, IndexFile), r.index.Add(&named, e.Listing))
}

func (r *reports) spoolRow(row summaryRow) (err error) {
	if len(r.rows) > 0 {
		row.start = r.rows[len(r.rows)-1].end()
	}
	if err = r.summary.Flush(); err == nil {
		row.length, err = r.row.WriteTo(r.spooled)
	}
	r.rows = append(r.rows, row)
	return files.CannotWrite(filepath.Join(r.dir, SummaryFile), err)
}

// write writes the summary, in the order of the list, and the index.
func (r *reports) write(heading report.IndexHeading, totals report.Sweep) error {
	slices.SortStableFunc(r.rows, func(a, b summaryRow) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.target, b.target)) })
	spans := make([]span, len(r.rows))
	for i, row := range r.rows {
		spans[i] = row.span
	}
	err := files.Write(filepath.Join(r.dir, SummaryFile), func(w io.Writer) error {
		return cmp.Or(r.spooled.Flush(), copySpans(w, r.summaryFile.Name(), spans))
	})
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(r.dir, IndexFile), func(w io.Writer) error {
		flushed := r.index.Flush()
		if _, err := r.indexFile.Seek(0, io.SeekStart); flushed != nil || err != nil {
			return cmp.Or(flushed, err)
		}
		return report.WriteIndex(w, heading, totals, r.indexFile)
	})
}

// discard removes the temporary files.
func (r *reports) discard() {
	for _, file := range []*os.File{r.summaryFile, r.indexFile} {
		if file != nil {
			_ = file.Close()
			_ = os.Remove(file.Name())
		}
	}
}
