package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// DiffFormats names the formats that a diff can be written in.
func DiffFormats() (names []string) {
	for _, format := range Formats {
		if format.drawsPages() || format.Name == "json" {
			names = append(names, format.Name)
		}
	}
	return names
}

// WriteDiff renders what changed between two files or sweeps.
func (f Format) WriteDiff(w io.Writer, diff *rungs.Diff, options Options) error {
	if f.Name == "json" {
		return writeJSON(w, diffDocument(diff), options)
	}
	return f.writePage(w, diffView{diff, f.whole(options)}.page(), options)
}

type sideJSON struct {
	rungs.Side
	Sellers int       `json:"sellers"`
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
}

type diffJSON struct {
	FormatVersion int                      `json:"format_version"`
	Result        string                   `json:"result"`
	Summary       string                   `json:"summary"`
	Notices       []string                 `json:"notices"`
	Old           sideJSON                 `json:"old"`
	New           sideJSON                 `json:"new"`
	Compared      int                      `json:"compared"`
	Unscored      int                      `json:"unscored"`
	Counts        map[rungs.ChangeKind]int `json:"counts"`
	Sellers       []rungs.SellerDiff       `json:"sellers"`
}

func diffDocument(diff *rungs.Diff) diffJSON {
	side := func(s rungs.Side) sideJSON {
		from, to := s.Span()
		return sideJSON{s, len(s.Snapshots), from, to}
	}
	v := diffView{Diff: diff}
	document := diffJSON{
		FormatVersion: rungs.DiffFormatVersion, Summary: v.headline(), Notices: v.notices(), Old: side(diff.Old), New: side(diff.New),
		Result:   map[rungs.Result]string{rungs.Passed: "no_worse", rungs.Failed: string(rungs.Worse), rungs.Inconclusive: string(rungs.LostSight)}[diff.Result()],
		Compared: diff.Compared, Unscored: diff.Unscored, Counts: map[rungs.ChangeKind]int{}, Sellers: diff.Sellers,
	}
	for _, kind := range rungs.ChangeKinds {
		document.Counts[kind] = diff.Count(kind)
	}
	return document
}

// diffView words a diff. Its text is cleaned as a page, which is far smaller than the diff.
type diffView struct {
	*rungs.Diff
	verbose bool
}

var changeHeadings = map[rungs.ChangeKind]struct{ title, lead string }{
	rungs.Worse:          {"Worse", ""},
	rungs.LostSight:      {"Lost visibility", "This could not be seen this time. It is no breach, and no assurance either."},
	rungs.Better:         {"Better", ""},
	rungs.GainedSight:    {"Visibility gained", "This could not be seen before, so it may have been so all along."},
	rungs.Churn:          {"Came and went", ""},
	rungs.ChangedMeasure: {"Changed rubric or scope", "This comes from how the seller was measured, and is not the seller's doing."},
}

// single reports whether one seller is all that there is.
func (v diffView) single() bool {
	return v.Compared == 1 && len(v.Old.Snapshots) == 1 && len(v.New.Snapshots) == 1
}

func (v diffView) page() *page.Page {
	p := &page.Page{Title: "Changes between two sweeps", Headline: v.headline()}
	if v.single() {
		was, now := v.Old.Snapshots[0], v.New.Snapshots[0]
		p.Title = "Changes at " + cmp.Or(now.Name, was.Name, now.Target)
	}
	p.Sections = []page.Section{{ID: "notices", Items: noticeItems(v.notices())}}
	for _, kind := range rungs.ChangeKinds {
		s := cond(v.single(), v.ofOneSeller, v.ofManySellers)(kind)
		if len(s.Items) > 0 {
			s.ID, s.Title, s.Lead = string(kind), changeHeadings[kind].title+s.Title, changeHeadings[kind].lead
			p.Sections = append(p.Sections, s)
		}
	}
	p.Sections = append(p.Sections, page.Section{ID: "compared", Title: "What was compared", Pairs: []page.Pair{
		{Label: "Old", Text: v.describeSide(v.Old)}, {Label: "New", Text: v.describeSide(v.New)},
	}})
	p.Sections = slices.DeleteFunc(p.Sections, page.Section.IsEmpty)
	return p
}

func noticeItems(notices []string) (items []page.Item) {
	for _, notice := range notices {
		items = append(items, page.Item{Label: "note", Tone: page.Unsure, Text: notice})
	}
	return items
}

func (v diffView) describeSide(side rungs.Side) string {
	first, _ := side.Span()
	when := Minute(first)
	switch {
	case v.single():
		return fmt.Sprintf("%s: %s on %s, at %s", side.Name, side.Snapshots[0].Reading, when, side.Snapshots[0].Target)
	case len(side.Snapshots) == 0:
		return side.Name + ": no sellers yet"
	}
	return fmt.Sprintf("%s: %s, from %s", side.Name, rungs.Count(len(side.Snapshots), "seller"), when)
}

func (v diffView) notices() []string {
	notices := slices.Clone(v.Notices)
	if v.Backward*2 > v.Compared {
		notices = append(notices, "NEW is older than OLD, so worse and better may be the wrong way round. Give the earlier one first.")
	}
	for _, side := range []rungs.Side{v.Old, v.New} {
		if side.Unfinished {
			notices = append(notices, "The sweep "+side.Name+" is unfinished. Run its sweep command again to finish it.")
		}
	}
	if v.Unscored > 0 && !v.single() {
		notices = append(notices, fmt.Sprintf("%s could not be scored either time, so nothing is known of %s terms.", rungs.Count(v.Unscored, "seller"), cond(v.Unscored == 1, "its", "their")))
	}
	return slices.Compact(notices)
}

// headline is the answer, in one sentence.
func (v diffView) headline() string {
	if v.single() {
		return v.headlineOfOne()
	}
	worse, total := v.Count(rungs.Worse), rungs.Count(v.Compared, "seller")
	parts := []string{fmt.Sprintf("%d of %s got worse", worse, total)}
	switch {
	case v.Compared == 0:
		parts[0] = "No seller could be compared"
	case v.Compared == 1:
		parts[0] = "The one seller on both sides " + cond(worse > 0, "got worse", "got no worse")
	case worse == 0:
		parts[0] = "None of " + total + " got worse"
	}
	if len(v.Sellers) == 0 {
		if v.Unscored == v.Compared {
			return "There are no terms to compare: no seller was scored either time."
		}
		return "Nothing changed at the " + rungs.Count(v.Compared-v.Unscored, "seller") + " that could be scored."
	}
	if lost := v.Count(rungs.LostSight); lost > 0 {
		parts = append(parts, "visibility was lost at "+rungs.Count(lost, "seller"))
	}
	if better := v.Count(rungs.Better); better > 0 {
		parts = append(parts, fmt.Sprintf("something got better at %d", better))
	}
	return strings.Join(parts, "; ") + "."
}

func (v diffView) headlineOfOne() string {
	was, now := v.Old.Snapshots[0].Reading, v.New.Snapshots[0].Reading
	ceiling := "the ceiling holds at " + now.String()
	switch {
	case now.Status != rungs.Scored:
		ceiling = "the seller " + cond(was.Status == rungs.Scored, "was at "+was.String()+" and cannot be scored now", "could not be scored either time")
	case was.Status != rungs.Scored:
		ceiling = "the seller can now be scored, at " + now.String()
	case was.Ceiling != now.Ceiling:
		ceiling = fmt.Sprintf("the ceiling %s from %s to %s", cond(now.Ceiling < was.Ceiling, "fell", "rose"), was, now)
	}
	if len(v.Sellers) == 0 {
		return cond(now.Status == rungs.Scored, "Nothing changed: ", "There are no terms to compare: ") + ceiling + "."
	}
	switch first := v.Sellers[0].Changes[0]; {
	case first.Kind == rungs.Worse && first.ID == rungs.ChangeCeiling:
		return "Worse: " + ceiling + "."
	case first.Kind == rungs.Worse:
		return "Some terms got worse, " + cond(now.Ceiling < was.Ceiling, "and ", "though ") + ceiling + "."
	case first.Kind == rungs.LostSight:
		return "Nothing was seen to get worse, but less could be seen: " + ceiling + "."
	case first.Kind == rungs.Better:
		return "Nothing got worse and something got better: " + ceiling + "."
	case was.Ceiling == now.Ceiling:
		return "Nothing got worse: " + ceiling + "."
	case first.Kind == rungs.GainedSight:
		return "Nothing was seen to get worse, and more could be seen: " + ceiling + "."
	}
	return "Nothing got worse, but the measure changed: " + ceiling + "."
}
