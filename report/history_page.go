package report

import (
	"fmt"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

const (
	briefTracks = 50 // sellers of each trend in a terminal
	stripRun    = 6  // sweeps that stand together in a strip, so that it can be read and wrapped
)

func (v historyView) page() *page.Page {
	p := &page.Page{Title: "Rungs over time", Headline: v.headline(), Date: v.Sweeps[len(v.Sweeps)-1].Started}
	sections := []page.Section{noticesSection(v.notices()), v.rungsSection(), v.fieldsSection()}
	if v.marketOnly {
		p.Title = "The market over time"
	} else {
		sections = append(sections, v.trendSections()...)
	}
	p.Footer = p.Title
	p.Sections = page.Filled(sections...)
	return p
}

func (v historyView) tracksByTrend() map[diff.Trend][]diff.Track {
	byTrend := map[diff.Trend][]diff.Track{}
	for _, track := range v.Tracks {
		byTrend[track.Trend()] = append(byTrend[track.Trend()], track)
	}
	return byTrend
}

func (v historyView) headline() string {
	sellers := wording.Count(len(v.Tracks), "seller")
	if len(v.Sweeps) == 1 {
		return "There is one sweep so far, of " + sellers + " on " + v.dates[0] + "."
	}
	byTrend := v.tracksByTrend()
	headline := fmt.Sprintf("Over %d sweeps from %s to %s, %d of %s ended below an earlier rung and %d rose",
		len(v.Sweeps), v.dates[0], v.dates[len(v.dates)-1], len(byTrend[diff.Fell]), sellers, len(byTrend[diff.Rose]))
	if worse := len(byTrend[diff.WorseTerms]); worse > 0 {
		headline += fmt.Sprintf("; terms got worse at %d more", worse)
	}
	fellFirst := 0
	for _, track := range byTrend[diff.Fell] {
		if track.NoLongerScored() {
			fellFirst++
		}
	}
	if lost := len(byTrend[diff.NoLongerScored]) + fellFirst; lost > 0 {
		headline += fmt.Sprintf("; %d can no longer be scored", lost)
	}
	if fellFirst > 0 {
		headline += fmt.Sprintf(", including %d of those that fell", fellFirst)
	}
	if seen := len(byTrend[diff.SeenOtherwise]); seen > 0 {
		headline += fmt.Sprintf("; %d moved with how much could be seen", seen)
	}
	return headline + "."
}

func (v historyView) notices() []string {
	var notices []string
	for _, notice := range v.Notices {
		notices = append(notices, v.options.sentence("%s", notice))
	}
	for i, sweep := range v.Sweeps {
		if moved := v.remeasuredIn(i); moved > 0 {
			const format = "In the sweep %s, %s changed rung only because the measure changed."
			notices = append(notices, fmt.Sprintf(format, sweep.Name, wording.Count(moved, "seller")))
		}
		if sweep.Unfinished {
			notices = append(notices, "The sweep "+sweep.Name+" is unfinished, so sellers are missing from it.")
		}
	}
	return notices
}

// remeasuredIn counts the sellers whose rung moved in a sweep with the way that it measured.
func (v historyView) remeasuredIn(sweep int) int {
	moved := 0
	for _, track := range v.Tracks {
		if track.Points[sweep].Moved == diff.ChangedMeasure {
			moved++
		}
	}
	return moved
}

func trendTitle(trend diff.Trend) string {
	words := map[diff.Trend]string{
		diff.Fell:           "Ended below an earlier rung",
		diff.NoLongerScored: "Can no longer be scored",
		diff.WorseTerms:     "Ended with worse terms",
		diff.SeenOtherwise:  "Moved with how much could be seen",
		diff.Rose:           "Rose",
		diff.NewlyScored:    "Newly scored",
		diff.Recovered:      "Back where they began",
		diff.Remeasured:     "Moved only because the measure changed",
		diff.Left:           "Not in the latest sweep",
		diff.Steady:         "Steady",
		diff.NeverScored:    "Never scored",
	}
	return words[trend]
}

// trendSections gives a table of sellers for each trend, and then the key to them all.
func (v historyView) trendSections() []page.Section {
	var sections []page.Section
	byTrend := v.tracksByTrend()
	for _, trend := range diff.Trends() {
		tracks := byTrend[trend]
		if len(tracks) == 0 {
			continue
		}
		s := page.Section{ID: string(trend), Title: trendTitle(trend) + ": " + wording.Count(len(tracks), "seller")}
		shown, rest := splitAfter(tracks, briefTracks)
		switch {
		case len(rest) == 0:
		case v.whole:
			shown = tracks
			s.Fold = fmt.Sprintf("All %d", len(tracks))
		default:
			s.Notes = []string{v.options.sentence("%d more sellers with %s", len(rest), wording.SeeMore)}
		}
		s.Grid = v.tracksGrid(shown)
		sections = append(sections, s)
	}
	return append(sections, v.keySection())
}

// dated reports whether each sweep has a column of its own. Otherwise it has one character.
func (v historyView) dated() bool { return len(v.Sweeps) <= v.dateColumns }

func (v historyView) keySection() page.Section {
	notes := []string{
		"1 to 5: the ceiling. ?: not scored. A dot: not in that sweep. *: the catalogue was cut short. " +
			"s: it was simulated. !: something is worse than in an earlier sweep. " +
			"~: the rung moved only because the measure changed, which is neither a fall nor a rise.",
	}
	if !v.dated() {
		notes = append(notes, "One character for each sweep: "+strings.Join(v.dates, ", ")+".")
	}
	notes = append(notes, "A diff of two sweeps names the terms that changed.")
	return page.Section{ID: "key", Title: "Key", Notes: notes}
}

func (v historyView) tracksGrid(tracks []diff.Track) *page.Grid {
	if v.dated() {
		grid := &page.Grid{Head: slices.Concat([]string{"Seller"}, v.dates), Flexible: []int{0}}
		for _, track := range tracks {
			row := page.Cells(sellerLabel(track.Seller))
			for _, point := range track.Points {
				row = append(row, pointCell(point))
			}
			grid.Add(row...)
		}
		return grid
	}
	grid := &page.Grid{Head: []string{"Seller", "Oldest to newest", "Now", "Since"}, Flexible: []int{0, 1}}
	for _, track := range tracks {
		row := page.Cells(sellerLabel(track.Seller), pointStrip(track))
		grid.Add(append(row, pointCell(track.Last()), page.Cell{Text: v.dates[track.Since()]})...)
	}
	return grid
}

func pointStrip(track diff.Track) string {
	var strip strings.Builder
	for i, point := range track.Points {
		if i > 0 && i%stripRun == 0 {
			strip.WriteString(" ")
		}
		strip.WriteString(pointSign(point))
	}
	return strip.String()
}

// pointSign is a point in one character.
func pointSign(point diff.Point) string {
	switch point.Status {
	case "":
		return "."
	case rungs.Scored:
		return rungLabel(point.Ceiling)
	}
	return "?"
}

func pointCell(point diff.Point) page.Cell {
	cell := page.Cell{Text: pointSign(point)}
	if point.Partial {
		cell.Text += "*"
	}
	if point.Sandbox {
		cell.Text += "s"
	}
	if point.Worse {
		cell.Text += "!"
	}
	if point.Moved == diff.ChangedMeasure {
		cell.Text += "~"
	}
	if point.Unscored() {
		cell.Tone = page.Unsure
	}
	return cell
}

// describePoint words a point in full.
func describePoint(point diff.Point) string {
	if point.Status == "" {
		return "not in the sweep"
	}
	text := standingValue(point.Status, point.Ceiling)
	if point.Partial {
		text += ", catalogue cut short"
	}
	if point.Sandbox {
		text += ", simulated catalogue"
	}
	if point.Worse {
		text += ", with worse terms"
	}
	return text
}

// describeTrack says how a seller stands, since when, and how it stood before.
func (v historyView) describeTrack(track diff.Track) string {
	since := track.Since()
	text := "Since " + v.dates[since] + ": " + describePoint(track.Last())
	switch track.Points[since].Moved {
	case diff.ChangedMeasure:
		text += ", by a change of measure"
	case diff.LostVisibility:
		text += ", as less could be seen"
	case diff.GainedVisibility:
		text += ", as more could be seen"
	}
	if since > 0 {
		text += ". Before: " + describePoint(track.Points[since-1])
	}
	return text + "."
}
