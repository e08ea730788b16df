package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// diffView lays a diff out as a page.
type diffView struct {
	Diff
	options Options
	whole   bool // nothing may be cut
	folds   bool // what a terminal would cut can be folded away
}

// single reports whether one seller is all that there is.
func (v diffView) single() bool {
	return v.Compared == 1 && len(v.Old.Snapshots) == 1 && len(v.New.Snapshots) == 1
}

func (v diffView) page() *page.Page {
	p := &page.Page{Title: "Changes between two sweeps", Headline: v.headline()}
	_, p.Date = v.New.Span()
	if v.single() {
		was, now := v.Old.Snapshots[0], v.New.Snapshots[0]
		p.Title = "Changes at " + cmp.Or(now.Name, was.Name, now.Target)
	}
	p.Footer = p.Title
	sections := []page.Section{noticesSection(v.notices())}
	for _, kind := range diff.Kinds() {
		if v.Count(kind) == 0 {
			continue
		}
		if v.single() {
			sections = append(sections, v.changeSections(kind)...)
		} else {
			sections = append(sections, v.sellerSections(kind)...)
		}
	}
	p.Sections = page.Filled(append(sections, v.comparedSection())...)
	return p
}

// kindSection begins the section for one kind of change.
func kindSection(kind diff.Kind) page.Section {
	s := page.Section{ID: string(kind)}
	switch kind {
	case diff.Worse:
		s.Title = "Worse"
	case diff.LostVisibility:
		s.Title = "Lost visibility"
		s.Lead = "This could not be seen this time. It is no breach, and no assurance either."
	case diff.Better:
		s.Title = "Better"
	case diff.GainedVisibility:
		s.Title = "Visibility gained"
		s.Lead = "The seller did not show this before, so it may have been so all along."
	case diff.Churn:
		s.Title = "Came and went"
	case diff.ChangedMeasure:
		s.Title = "Changed rubric or scope"
		s.Lead = "This comes from how the seller was measured, and is not the seller's doing."
	}
	return s
}

const noticesID = "notices"

func noticesSection(notices []string) page.Section {
	s := page.Section{ID: noticesID}
	for _, notice := range notices {
		s.Items = append(s.Items, page.Item{Label: "note", Tone: page.Unsure, Text: notice})
	}
	return s
}

func (v diffView) comparedSection() page.Section {
	return page.Section{
		ID:    "compared",
		Title: "What was compared",
		Pairs: []page.Pair{{Label: "Old", Text: v.describeSide(v.Old)}, {Label: "New", Text: v.describeSide(v.New)}},
		Notes: []string{"Prices are not compared: only what your agent may do, and what a mistake costs."},
	}
}

func (v diffView) describeSide(side diff.Side) string {
	first, _ := side.Span()
	switch {
	case v.single():
		s := side.Snapshots[0]
		return fmt.Sprintf("%s: %s on %s, at %s", side.Name, readingValue(s.Reading), Minute(first), s.Target)
	case len(side.Snapshots) == 0:
		return side.Name + ": no sellers yet"
	}
	return fmt.Sprintf("%s: %s, from %s", side.Name, wording.Count(len(side.Snapshots), "seller"), Minute(first))
}

func readingValue(reading diff.Reading) string { return standingValue(reading.Status, reading.Ceiling) }

func (v diffView) notices() []string {
	var notices []string
	add := func(format string, values ...any) { notices = append(notices, v.options.sentence(format, values...)) }
	for _, notice := range v.Notices {
		add("%s", notice)
	}
	if v.Backward*2 > v.Compared {
		add("NEW is older than OLD, so worse and better may be the wrong way round; give the earlier one first")
	}
	for _, side := range []diff.Side{v.Old, v.New} {
		if side.Unfinished {
			add("the sweep %s is unfinished; run it again to finish it", side.Name)
		}
	}
	if len(v.StillInBreach) > 0 && v.single() {
		add("the seller is still in breach of a written term, as it was before; its scorecard says which")
	} else if len(v.StillInBreach) > 0 {
		add("still in breach of a written term, as before: %s", v.names(sellerLabels(v.StillInBreach), briefNames))
	}
	if v.WritingCarried > 0 && v.single() {
		add("NEW has no written terms of its own, so it is held to those of OLD")
	} else if v.WritingCarried > 0 {
		add("the written terms of OLD were applied to %s with none in NEW", wording.Count(v.WritingCarried, "seller"))
	}
	if len(v.MayHideLimits) > 0 {
		add("a scorecard of rubric 1 quotes only the start of a long list of allowed changes, so a limit that "+
			"became invalid further on would not show; compare the evidence files of %s to be sure",
			v.names(sellerLabels(v.MayHideLimits), briefNames))
	}
	if v.Unscored > 0 && !v.single() {
		add("%s could not be scored either time, so those terms are unknown", wording.Count(v.Unscored, "seller"))
	}
	return slices.Compact(notices)
}

// headline is the answer, in one sentence.
func (v diffView) headline() string {
	switch {
	case v.single() && len(v.Sellers) == 1:
		return DiffHeadline(v.Sellers[0])
	case v.single():
		return DiffHeadline(diff.SellerDiff{Old: &v.Old.Snapshots[0].Reading, New: &v.New.Snapshots[0].Reading})
	case len(v.Sellers) == 0 && v.Unscored == v.Compared:
		return "There are no terms to compare: no seller was scored either time."
	case len(v.Sellers) == 0:
		return "Nothing changed at the " + wording.Count(v.Compared-v.Unscored, "seller") + " that could be scored."
	}
	parts := []string{v.howManyWorse()}
	if lost := v.Count(diff.LostVisibility); lost > 0 {
		parts = append(parts, "visibility was lost at "+wording.Count(lost, "seller"))
	}
	if better := v.Count(diff.Better); better > 0 {
		parts = append(parts, fmt.Sprintf("something got better at %d", better))
	}
	return strings.Join(parts, "; ") + "."
}

func (v diffView) howManyWorse() string {
	worse := v.Count(diff.Worse)
	total := wording.Count(v.Compared, "seller")
	switch {
	case v.Compared == v.Unscored && worse == 0:
		return "No seller could be compared"
	case v.Unscored > 0 && worse == 0:
		return "Nothing got worse at the " + wording.Count(v.Compared-v.Unscored, "seller") + " that could be scored"
	case v.Compared == 1 && worse == 0:
		return "The one seller on both sides got no worse"
	case worse == 0:
		return "None of " + total + " got worse"
	}
	text := fmt.Sprintf("%d of %s got worse", worse, total)
	inBreach := 0
	for _, seller := range v.Sellers {
		if seller.InBreach() {
			inBreach++
		}
	}
	if inBreach > 0 {
		text += fmt.Sprintf(", %d of them by breaking a written term", inBreach)
	}
	return text
}

// DiffHeadline sums up, in one sentence, what changed at a seller that is on both sides.
func DiffHeadline(seller diff.SellerDiff) string {
	ceiling := ceilingClause(*seller.Old, *seller.New)
	if len(seller.Changes) == 0 {
		if seller.New.Status != rungs.Scored {
			return "There are no terms to compare: " + ceiling + "."
		}
		return "Nothing changed: " + ceiling + "."
	}
	joiner := "though"
	if seller.Fell() > 0 {
		joiner = "and"
	}
	first := seller.Changes[0]
	switch {
	case seller.InBreach():
		return fmt.Sprintf("Worse: the seller is in breach of what it gave in writing, %s %s.", joiner, ceiling)
	case first.Kind == diff.Worse && first.Topic == diff.OfCeiling && seller.Fell() >= 0:
		return "Worse: " + ceiling + "."
	case first.Kind == diff.Worse:
		return fmt.Sprintf("Some terms got worse, %s %s.", joiner, ceiling)
	case first.Kind == diff.LostVisibility:
		return "Nothing was seen to get worse, but less could be seen: " + ceiling + "."
	case first.Kind == diff.Better:
		return "Nothing got worse and something got better: " + ceiling + "."
	case seller.Old.Ceiling == seller.New.Ceiling:
		return "Nothing got worse: " + ceiling + "."
	case first.Kind == diff.GainedVisibility:
		return "Nothing was seen to get worse, and more could be seen: " + ceiling + "."
	}
	return "Nothing got worse, but the measure changed: " + ceiling + "."
}

func ceilingClause(was, now diff.Reading) string {
	old, new := readingValue(was), readingValue(now)
	switch {
	case was.Status != rungs.Scored && now.Status != rungs.Scored:
		return "the seller could not be scored either time"
	case now.Status != rungs.Scored:
		return "the seller was at " + old + " and cannot be scored now"
	case was.Status != rungs.Scored:
		return "the seller can now be scored, at " + new
	case now.Ceiling < was.Ceiling:
		return "the ceiling fell from " + old + " to " + new
	case now.Ceiling > was.Ceiling:
		return "the ceiling rose from " + old + " to " + new
	}
	return "the ceiling holds at " + new
}
