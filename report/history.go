package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// HistoryFormats names the formats that a history can be written in.
func HistoryFormats() []string { return []string{"table", "json", "markdown", "html", "csv"} }

// WriteHistory renders each seller's rung over a series of sweeps, of which there is at least one.
func (f Format) WriteHistory(w io.Writer, history *rungs.History, options Options) error {
	v := newHistoryView(history, f.whole(options))
	switch f.Name {
	case "json":
		return v.writeJSON(w, options)
	case "csv":
		return v.writeCSV(w)
	case "html":
		return buffered(w, v.writeHTML)
	case "markdown":
		return f.writePage(w, v.page(briefTracks, 12), options)
	}
	const sellerWidth, dateWidth = 30, len(time.DateOnly + "  ")
	return f.writePage(w, v.page(briefTracks, (options.terminalStyle().Columns()-sellerWidth)/dateWidth), options)
}

const briefTracks = 50

type historyView struct {
	*rungs.History
	verbose bool
	dates   []string // of each sweep, with the time if two share a day
}

func newHistoryView(history *rungs.History, verbose bool) historyView {
	v := historyView{History: history, verbose: verbose}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime} {
		v.dates = nil
		for _, sweep := range v.Sweeps {
			v.dates = append(v.dates, sweep.Started.UTC().Format(layout))
		}
		if len(slices.Compact(slices.Clone(v.dates))) == len(v.dates) {
			break
		}
	}
	return v
}

func (v historyView) headline() string {
	fell, rose, unscored := 0, 0, 0
	for _, track := range v.Tracks {
		switch first, last := track.Ends(); {
		case last < track.Peak():
			fell++
		case last > first:
			rose++
		}
		if status := track.Points[len(track.Points)-1].Status(); status != "" && status != rungs.Scored {
			unscored++
		}
	}
	sellers := rungs.Count(len(v.Tracks), "seller")
	if len(v.Sweeps) == 1 {
		return "There is one sweep so far, of " + sellers + " on " + v.dates[0] + "."
	}
	headline := fmt.Sprintf("Over %d sweeps from %s to %s, %d of %s ended below an earlier rung and %d rose", len(v.Sweeps), v.dates[0], v.dates[len(v.dates)-1], fell, sellers, rose)
	return headline + cond(unscored > 0, fmt.Sprintf("; %d could not be scored in the last", unscored), "") + "."
}

func (v historyView) notices() []string {
	notices := slices.Clone(v.Notices)
	for _, sweep := range v.Sweeps {
		if sweep.Unfinished {
			notices = append(notices, "The sweep "+sweep.Name+" is unfinished, so sellers are missing from it.")
		}
	}
	return notices
}

// describePoint words a point in full.
func describePoint(p rungs.Point) string {
	if p.Status() == "" {
		return "not in the sweep"
	}
	return rungs.Reading{Status: p.Status(), Ceiling: p.Ceiling()}.String() + cond(p.Partial, ", catalogue cut short", "")
}

// pointSign is a point in one character.
func pointSign(p rungs.Point) string {
	return cmp.Or(csvRung(p.Ceiling()), cond(p.Status() == "", ".", "?"))
}

func pointCell(p rungs.Point) page.Cell {
	return page.Cell{Text: pointSign(p) + cond(p.Partial, "*", ""), Tone: cond(pointSign(p) == "?", page.Unsure, "")}
}

// since returns the first sweep of the run that a track ends with.
func since(track rungs.Track) int {
	start := len(track.Points) - 1
	for start > 0 && pointSign(track.Points[start-1]) == pointSign(track.Points[start]) {
		start--
	}
	return start
}

// stripRun is how many sweeps stand together in a strip, so that it can be read and wrapped.
const stripRun = 6

// table gives each sweep a column if there is room, and otherwise one character.
func (v historyView) table(tracks []rungs.Track, room int) page.Section {
	dated := len(v.Sweeps) <= room
	g := &page.Grid{Head: cond(dated, append([]string{"Seller"}, v.dates...), []string{"Seller", "Oldest to newest", "Now", "Since"}), Flexible: cond(dated, []int{0}, []int{0, 1})}
	for _, track := range tracks {
		row := page.Cells(sellerLabel(track.Seller))
		var strip strings.Builder
		for i, point := range track.Points {
			if dated {
				row = append(row, pointCell(point))
			}
			strip.WriteString(cond(i > 0 && i%stripRun == 0, " ", "") + pointSign(point))
		}
		if !dated {
			row = append(row, page.Cell{Text: strip.String()}, pointCell(track.Points[len(track.Points)-1]), page.Cell{Text: v.dates[since(track)]})
		}
		g.Add(row...)
	}
	s := page.Section{ID: "history", Grid: g, Notes: []string{"1 to 5: the ceiling. ?: not scored. A dot: not in that sweep. *: the catalogue was cut short."}}
	if !dated {
		s.Notes = append(s.Notes, "One character for each sweep: "+strings.Join(v.dates, ", ")+".")
	}
	if more := len(v.Tracks) - len(tracks); more > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%d more sellers with --verbose or --format csv. Those that moved come first.", more))
	}
	s.Notes = append(s.Notes, "A rung can fall because less was seen, and terms can worsen while it holds: rungcheck diff tells which.")
	return s
}

func (v historyView) page(most, room int) *page.Page {
	tracks, _ := cutShort(v.Tracks, most, v.verbose)
	sections := []page.Section{{ID: "notices", Items: noticeItems(v.notices())}, v.table(tracks, room)}
	return &page.Page{Title: "Rungs over time", Headline: v.headline(), Sections: slices.DeleteFunc(sections, page.Section.IsEmpty)}
}

// writeCSV writes a row for each seller in each sweep that has it.
func (v historyView) writeCSV(w io.Writer) error {
	out := sheet{csv.NewWriter(w)}
	_ = out.row(strings.Fields("target seller tenant brand operator account sweep started sweep_unfinished status ceiling partial")) // flush reports it
	for _, t := range v.Tracks {
		for i, point := range t.Points {
			if sweep := v.Sweeps[i]; point.Status() != "" {
				_ = out.row([]string{
					t.Target, t.Name, t.Tenant, t.Brand, t.Operator, t.Account, sweep.Name, sweep.Started.UTC().Format(time.RFC3339), strconv.FormatBool(sweep.Unfinished),
					string(point.Status()), csvRung(point.Ceiling()), strconv.FormatBool(point.Partial),
				})
			}
		}
	}
	return out.flush()
}

func (v historyView) writeJSON(w io.Writer, options Options) error {
	type pointJSON struct {
		Status  rungs.Status `json:"status"`
		Ceiling rungs.Rung   `json:"ceiling"`
		Partial bool         `json:"partial"`
	}
	type trackJSON struct {
		rungs.Seller
		Points []*pointJSON `json:"points"` // one for each sweep; null where it lacks the seller
	}
	tracks := make([]trackJSON, len(v.Tracks))
	for i, track := range v.Tracks {
		tracks[i].Seller = track.Seller
		for _, p := range track.Points {
			tracks[i].Points = append(tracks[i].Points, cond(p.Status() == "", nil, &pointJSON{p.Status(), p.Ceiling(), p.Partial}))
		}
	}
	return writeJSON(w, struct {
		FormatVersion int                  `json:"format_version"`
		Summary       string               `json:"summary"`
		Notices       []string             `json:"notices"`
		Sweeps        []rungs.HistorySweep `json:"sweeps"`
		Sellers       []trackJSON          `json:"sellers"`
	}{rungs.HistoryFormatVersion, v.headline(), v.notices(), v.Sweeps, tracks}, options)
}
