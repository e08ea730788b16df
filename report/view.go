package report

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// view is a scorecard as one reader is to see it, in one format.
type view struct {
	card *rungs.Scorecard
	Options
	whole    bool // nothing is cut short
	detailed bool // it has every finding, its evidence and every call
	typeset  bool // it is HTML or PDF
	handout  bool // it has only the answer and what to ask, to take to a call
}

func newView(card *rungs.Scorecard, format Format, options Options) view {
	return view{
		card:     card,
		Options:  options,
		whole:    format.whole(options),
		detailed: options.Verbose || format.isTypeset(),
		typeset:  format.isTypeset(),
		handout:  format.Name == pdfFormat && !options.Verbose,
	}
}

// title names the seller.
func (v view) title() string { return cmp.Or(v.card.Name, v.card.Target) }

// sawAnything reports whether enough was seen for the ladder to say something.
func (v view) sawAnything() bool { return v.card.Possible != 0 }

// page is the scorecard.
func (v view) page() *page.Page {
	if v.handout {
		return v.typesetPage(page.Section{Notes: []string{handoutNote}})
	}
	if v.typeset {
		return v.typesetPage(methodSection())
	}
	p := v.firstScreen()
	p.Cover = page.Filled(page.Section{Pairs: v.shortFacts()})
	p.Sections = v.sections()
	return p
}

// firstScreen is the same in every format.
func (v view) firstScreen() *page.Page {
	return &page.Page{Title: v.title(), Alerts: v.alerts(), Headline: v.card.Verdict, Answer: v.answer()}
}

// typesetPage is a first page that stands alone, everything behind it, and a closing section.
func (v view) typesetPage(closing page.Section) *page.Page {
	p := v.firstScreen()
	p.Kind = "Seller autonomy scorecard"
	p.Badge = v.badge()
	p.Cover = page.Filled(v.staircase(), v.examined())
	p.Sections = append(v.sections(), page.Filled(closing)...)
	if len(v.card.Products) > foldAfter && !v.handout { // so that it does not bury the rest
		p.Sections = append(p.Sections, v.everyProduct())
	}
	p.Contents = true
	p.Footer = "Evidence SHA-256 " + v.card.EvidenceSHA256
	p.Date = v.card.ObservedAt
	foldLong(p.Sections)
	return p
}

// sections returns what follows the answer.
func (v view) sections() []page.Section {
	if v.handout {
		return page.Filled(v.problem(), v.questions(), v.requests(), v.breaches(), v.warnings())
	}
	all := []page.Section{v.problem()}
	if v.sawAnything() {
		all = append(all, v.ladder())
		if !v.typeset { // there it is on the first page
			all = append(all, v.twoThingsGraded())
		}
		all = append(all, v.fields())
	}
	all = append(all, v.questions(), v.requests(), v.breaches(), v.warnings())
	all = append(all, v.products(), v.costs(), v.documents(), v.writtenTerms())
	if v.whole && (!v.typeset || len(v.card.Products) <= foldAfter) {
		all = append(all, v.everyProduct())
	}
	if v.detailed && v.sawAnything() {
		all = append(all, v.findings(rungs.Gate), v.findings(rungs.Safeguard))
	}
	all = append(all, v.negotiation(), v.findings(rungs.Hygiene), v.drift())
	if v.detailed {
		all = append(all, v.calls())
	}
	return page.Filled(all...)
}

// foldAfter is the number of rows or items past which a web page puts them in a box that scrolls.
const foldAfter = 40

func foldLong(sections []page.Section) {
	for i, section := range sections {
		count := len(section.Items)
		if section.Grid != nil {
			count += len(section.Grid.Rows)
		}
		if count > foldAfter {
			sections[i].Fold = fmt.Sprintf("All %d", count)
		}
	}
}

// shownOf returns how many of a list to show. It never leaves out just one.
func (v view) shownOf(count, most int) int {
	if v.whole || count <= most+1 {
		return count
	}
	return most
}

// seeMore returns the note that goes under a list that was cut short, if it was.
func (v view) seeMore(hidden int, noun string) []string {
	if hidden == 0 {
		return nil
	}
	return []string{v.say("See %s with %s.", wording.Count(hidden, "more "+noun), wording.SeeMore)}
}

// Minute writes a time for people, to the minute.
func Minute(moment time.Time) string { return moment.UTC().Format("2006-01-02 15:04 UTC") }

func madeBy(toolVersion string, rubric int) string {
	return fmt.Sprintf("rungcheck %s, rubric %d", toolVersion, rubric)
}

// rungLabel is a rung in a table.
func rungLabel(rung rungs.Rung) string {
	if rung == 0 {
		return "-"
	}
	return strconv.Itoa(int(rung))
}

func toneOf(outcome rungs.Outcome) page.Tone {
	switch outcome {
	case rungs.Met:
		return page.Good
	case rungs.Unknown:
		return page.Unsure
	case rungs.Unmet:
		return page.Bad
	}
	return ""
}

// statusInWords says in a few words why a seller has a rung, or has none.
func statusInWords(status rungs.Status) string {
	switch status {
	case rungs.AuthRequired:
		return "wants credentials"
	case rungs.NoProducts:
		return "showed no products"
	case rungs.NotASeller:
		return "not a seller"
	case rungs.ProtocolError:
		return "no usable reply"
	case plan.NotChecked:
		return "not checked"
	}
	return string(status)
}
