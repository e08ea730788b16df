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
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/report"
	"rungcheck/rungs"
)

// reports gathers the rows of the summary and the index in temporary files as sellers
// finish, so that no scorecard is held in memory or read a second time.
type reports struct {
	summaryPath string
	summary     *report.SummaryCSV
	lastRow     bytes.Buffer // what summary has just written
	spoolFile   *os.File
	spool       *bufio.Writer
	rows        []summaryRow // the header first

	indexPath string
	index     *report.IndexRows
	indexFile *os.File
}

// summaryRow is where a row lies in the temporary file, and where it belongs in the summary.
type summaryRow struct {
	span
	line   int // in the list
	target string
}

// headerLine sorts before every row.
const headerLine = -1

// newReports returns a value to discard even with an error.
func newReports(dir string) (r *reports, err error) {
	r = &reports{
		summaryPath: filepath.Join(dir, sweepdir.SummaryFile),
		indexPath:   filepath.Join(dir, sweepdir.IndexFile),
	}
	r.spoolFile, err = files.CreateTemporary(dir)
	if err != nil {
		return r, files.CannotWrite(dir, err)
	}
	r.indexFile, err = files.CreateTemporary(dir)
	if err != nil {
		return r, files.CannotWrite(dir, err)
	}
	r.index = report.NewIndexRows(r.indexFile)
	r.summary = report.NewSummaryCSV(&r.lastRow)
	r.spool = bufio.NewWriterSize(r.spoolFile, 32<<10)
	return r, files.CannotWrite(r.summaryPath, r.spoolRow(summaryRow{line: headerLine}))
}

// reported is a seller as the reports show it. It is made before the sweep's lock is taken.
type reported struct {
	card  *rungs.Scorecard // under the name that the list gives it
	line  int
	index report.IndexRow
}

func reportedOf(e entry) reported {
	named := *e.Scorecard
	named.Name = cmp.Or(e.Listing.Name, e.Name)
	return reported{card: &named, line: e.Listing.Line, index: report.NewIndexRow(&named, e.Listing)}
}

func (r *reports) add(seller reported) error {
	if err := r.summary.Add(seller.card); err != nil {
		return err
	}
	if err := r.spoolRow(summaryRow{line: seller.line, target: seller.card.Target}); err != nil {
		return files.CannotWrite(r.summaryPath, err)
	}
	return files.CannotWrite(r.indexPath, r.index.Add(seller.index))
}

// spoolRow moves what the summary has just written into the temporary file.
func (r *reports) spoolRow(row summaryRow) (err error) {
	if err := r.summary.Flush(); err != nil {
		return err
	}
	if len(r.rows) > 0 {
		row.start = r.rows[len(r.rows)-1].end()
	}
	row.length, err = r.lastRow.WriteTo(r.spool)
	r.rows = append(r.rows, row)
	return err
}

// write writes the summary and the index.
func (r *reports) write(heading report.IndexHeading, totals report.Sweep) error {
	if err := files.Write(r.summaryPath, r.writeSummary); err != nil {
		return err
	}
	return files.Write(r.indexPath, func(w io.Writer) error {
		if err := r.index.Flush(); err != nil {
			return err
		}
		if _, err := r.indexFile.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return report.WriteIndex(w, heading, totals, r.indexFile)
	})
}

// writeSummary writes the rows in the order of the list.
func (r *reports) writeSummary(w io.Writer) error {
	if err := r.spool.Flush(); err != nil {
		return err
	}
	slices.SortStableFunc(r.rows, func(a, b summaryRow) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.target, b.target))
	})
	spans := make([]span, len(r.rows))
	for i, row := range r.rows {
		spans[i] = row.span
	}
	return copySpans(w, r.spoolFile.Name(), spans)
}

// discard removes the temporary files.
func (r *reports) discard() {
	if r == nil {
		return
	}
	for _, file := range []*os.File{r.spoolFile, r.indexFile} {
		if file != nil {
			_ = file.Close()
			_ = os.Remove(file.Name())
		}
	}
}
