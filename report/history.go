package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// History is a series of sweeps, of which there is at least one.
type History struct {
	diff.History
	Totals  []Sweep           // of each sweep, which make up the market
	Notices []wording.Message // clauses, on what reading the sweeps brought up
}

// historyFormatVersion is the version of a history's JSON.
const historyFormatVersion = 1

// HistoryFormats names the formats that a history can be written in.
func HistoryFormats() []string {
	return []string{tableFormat, jsonFormat, markdownFormat, htmlFormat, pdfFormat, csvFormat}
}

// WriteHistory renders each seller's rung, and the market, over a series of sweeps.
// As CSV it has the sellers alone.
func (f Format) WriteHistory(w io.Writer, history *History, options Options) error {
	return f.writeHistory(w, newHistoryView(history, f, options))
}

// WriteMarket renders the market alone, over a series of sweeps.
func (f Format) WriteMarket(w io.Writer, history *History, options Options) error {
	v := newHistoryView(history, f, options)
	v.marketOnly = true
	return f.writeHistory(w, v)
}

func (f Format) writeHistory(w io.Writer, v historyView) error {
	switch {
	case f.Name == jsonFormat:
		return writeJSON(w, v.document(), v.options)
	case f.Name == csvFormat && v.marketOnly:
		return v.writeMarketCSV(w)
	case f.Name == csvFormat:
		return v.writeSellersCSV(w)
	case f.Name == htmlFormat:
		return v.writeHTML(w)
	}
	return f.writePage(w, v.page(), v.options)
}

// historyView lays a history out.
type historyView struct {
	*History
	options     Options
	whole       bool // nothing may be cut
	marketOnly  bool
	dates       []string // of each sweep
	dateColumns int      // how many sweeps there is room to give a column each
}

func newHistoryView(history *History, f Format, options Options) historyView {
	v := historyView{History: history, options: f.adapt(options), whole: f.whole(options)}
	v.dates = sweepDates(history.Sweeps)
	switch f.Name {
	case tableFormat:
		const defaultWidth, sellerWidth, columnGap = 80, 30, 2
		width := options.Width
		if width == 0 {
			width = defaultWidth
		}
		v.dateColumns = (width - sellerWidth) / (len(time.DateOnly) + columnGap)
	case markdownFormat:
		v.dateColumns = 12
	default:
		v.dateColumns = 5
	}
	return v
}

// sweepDates labels each sweep by its day, and by its time too if two share a day.
func sweepDates(sweeps []diff.Sweep) []string {
	dates := make([]string, len(sweeps))
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime} {
		for i, sweep := range sweeps {
			dates[i] = sweep.Started.UTC().Format(layout)
		}
		if len(slices.Compact(slices.Clone(dates))) == len(dates) {
			break
		}
	}
	return dates
}

// sweepColumns are the cells that say which sweep a row of CSV is of.
func sweepColumns(sweep diff.Sweep) []string {
	return []string{sweep.Name, sweep.Started.UTC().Format(time.RFC3339), strconv.FormatBool(sweep.Unfinished)}
}

// writeSellersCSV writes a row for each seller in each sweep that has it.
func (v historyView) writeSellersCSV(w io.Writer) error {
	const header = "target seller tenant brand operator account " +
		"sweep started sweep_unfinished status ceiling partial moved worse sandbox"
	out := newSheet(w)
	_ = out.row(strings.Fields(header)) // flush reports it
	for _, track := range v.Tracks {
		seller := []string{track.Target, track.Name, track.Tenant, track.Brand, track.Operator, track.Account}
		for i, point := range track.Points {
			if point.Status == "" {
				continue
			}
			standing := []string{
				string(point.Status), csvRung(point.Ceiling), strconv.FormatBool(point.Partial), string(point.Moved),
				strconv.FormatBool(point.Worse), strconv.FormatBool(point.Sandbox),
			}
			_ = out.row(seller, sweepColumns(v.Sweeps[i]), standing)
		}
	}
	return out.flush()
}

type historyJSON struct {
	FormatVersion int          `json:"format_version"`
	Summary       string       `json:"summary"`
	Notices       []string     `json:"notices"`
	Sweeps        []diff.Sweep `json:"sweeps"`
	Market        []marketJSON `json:"market"`
	Sellers       []trackJSON  `json:"sellers,omitzero"`
}

type trackJSON struct {
	diff.Seller
	Trend  diff.Trend    `json:"trend"`
	Points []*diff.Point `json:"points"` // one for each sweep; null where it lacks the seller
}

func (v historyView) document() historyJSON {
	document := historyJSON{
		FormatVersion: historyFormatVersion,
		Summary:       v.headline(),
		Notices:       v.notices(),
		Sweeps:        v.Sweeps,
		Market:        v.marketDocument(),
	}
	if v.marketOnly {
		return document
	}
	document.Sellers = make([]trackJSON, len(v.Tracks))
	for i, track := range v.Tracks {
		points := make([]*diff.Point, len(track.Points))
		for j := range track.Points {
			if track.Points[j].Status != "" {
				points[j] = &track.Points[j]
			}
		}
		document.Sellers[i] = trackJSON{Seller: track.Seller, Trend: track.Trend(), Points: points}
	}
	return document
}
