package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// WriteComparison renders several sellers, the best first.
func (f Format) WriteComparison(w io.Writer, cards []*rungs.Scorecard, options Options) error {
	options = f.adapt(options)
	ranked := rankCards(cards)
	switch f.Name {
	case jsonFormat:
		return writeRankedJSON(w, ranked, options)
	case csvFormat:
		return writeRankedCSV(w, ranked)
	case emailFormat:
		return writeNotes(w, slices.SortedStableFunc(slices.Values(cards), rungs.Compare)...)
	}
	return f.writePage(w, newComparison(ranked, f, options).page(), options)
}

func writeRankedJSON(w io.Writer, ranked []rankedCard, options Options) error {
	return buffered(w, func(out io.Writer) error {
		for _, seller := range ranked {
			if err := writeJSONLineFor(out, seller.card, options.Reader); err != nil {
				return err
			}
		}
		return nil
	})
}

// comparison is several sellers, in rank order.
type comparison struct {
	sellers []contender
	narrow  bool // for a terminal, which has no room for every column
	verbose bool
}

// contender is one seller in a comparison.
type contender struct {
	view
	rank  int
	label string // tells it from the others
}

func newComparison(ranked []rankedCard, format Format, options Options) comparison {
	c := comparison{narrow: format.Name == tableFormat, verbose: options.Verbose}
	namesakes := map[string]int{}
	for _, seller := range ranked {
		c.sellers = append(c.sellers, contender{view: newView(seller.card, format, options), rank: seller.rank})
		namesakes[shortName(seller.card)]++
	}
	for i := range c.sellers {
		seller := &c.sellers[i]
		seller.label = shortName(seller.card)
		if seller.label == "" {
			seller.label = addressLabel(seller.card)
		} else if namesakes[seller.label] > 1 {
			seller.label += " (" + addressLabel(seller.card) + ")"
		}
	}
	return c
}

const maxLabel = 60

func shortName(card *rungs.Scorecard) string { return wording.Clip(card.Name, maxLabel) }

func addressLabel(card *rungs.Scorecard) string {
	address := strings.TrimPrefix(strings.TrimPrefix(card.Target, "https://"), "http://")
	address = wording.Clip(address, 2*maxLabel)
	if buyer := describeBuyer(card.SeenAs.Identity); buyer != "" {
		return address + ", " + buyer
	}
	return address
}

func (c comparison) page() *page.Page {
	p := &page.Page{
		Title:    c.title(),
		Alerts:   c.alerts(),
		Headline: c.headline(),
		Sections: page.Filled(c.ranking(), c.cancellations(), c.fields(), c.eachSeller()),
	}
	for _, seller := range c.sellers {
		if seller.card.ObservedAt.After(p.Date) {
			p.Date = seller.card.ObservedAt
		}
		if c.verbose {
			p.Sections = append(p.Sections, page.Section{Title: seller.label + ", in full", Lead: seller.card.Verdict})
			p.Sections = append(p.Sections, seller.sections()...)
		}
	}
	return p
}

// leadingAlerts is how many alerts go above the headline. If there are more, each seller's entry has its own.
const leadingAlerts = 6

func (c comparison) allAlerts() (alerts []page.Item) {
	for _, seller := range c.sellers {
		for _, alert := range slices.Concat(seller.breachAlerts(), seller.dangerAlerts()) {
			alert.Text = seller.label + ". " + alert.Text
			alerts = append(alerts, alert)
		}
	}
	return alerts
}

func (c comparison) alerts() []page.Item {
	return firstAlerts(c.allAlerts(), leadingAlerts, eachSellerTitle)
}

// count returns how many different sellers the chosen entries are of. One may have several, as a plan's lines.
func (c comparison) count(chosen func(contender) bool) int {
	type caller struct {
		target string
		evidence.Identity
	}
	sellers := map[caller]bool{}
	for _, entry := range c.sellers {
		if chosen(entry) {
			sellers[caller{entry.card.Target, entry.card.SeenAs.Identity}] = true
		}
	}
	return len(sellers)
}

func (c comparison) title() string {
	sellers := c.count(func(contender) bool { return true })
	title := wording.Count(sellers, "seller") + " compared"
	if sellers < len(c.sellers) {
		title += ", in " + wording.Count(len(c.sellers), "line")
	}
	return title
}

func (c comparison) headline() string {
	isScored := func(entry contender) bool { return entry.card.Status == rungs.Scored }
	if c.count(isScored) == 0 {
		return "None of them could be scored."
	}
	first := c.count(func(entry contender) bool { return entry.rank == 1 })
	unscored := c.count(func(entry contender) bool { return !isScored(entry) })
	best := c.sellers[0]
	lead := best.label + " ranks first"
	if first > 1 {
		lead = fmt.Sprintf("%d sellers share first place", first)
	}
	headline := fmt.Sprintf("%s, at rung %d (%s).", lead, best.card.Ceiling, best.card.Ceiling.Name())
	if unscored > 0 {
		headline += fmt.Sprintf(" %d could not be scored.", unscored)
	}
	return headline
}

const eachSellerTitle = "Each seller"

func (c comparison) eachSeller() page.Section {
	section := page.Section{ID: "verdicts", Title: eachSellerTitle}
	sameBuy := c.sharedAssumptions() != ""
	alertsOverflow := len(c.allAlerts()) > leadingAlerts
	for _, seller := range c.sellers {
		var details []page.Pair
		if alertsOverflow {
			details = seller.alertPairs()
		}
		details = append(details, seller.documented())
		if !sameBuy {
			details = append(details, seller.mistake())
		} else if cost := seller.card.Cost; cost != nil {
			details = append(details, page.Pair{Label: "Stopping", Text: seller.sentence("%s", cost.Stopping())})
		}
		details = append(details, seller.nextStep(), seller.best(), seller.possible(), seller.scope())
		details = append(details, seller.provenance()...)
		section.Items = append(section.Items, page.Item{
			Number:  seller.rank,
			Title:   seller.label,
			Text:    seller.card.Verdict,
			Details: page.Stated(details...),
		})
	}
	if slices.ContainsFunc(c.sellers, contender.mayBeShownMore) {
		section.Notes = []string{mayBeShownMoreNote}
	}
	return section
}

func (s contender) alertPairs() (pairs []page.Pair) {
	for _, alert := range slices.Concat(s.breachAlerts(), s.dangerAlerts()) {
		pairs = append(pairs, page.Pair{Label: alert.Label, Text: alert.Text, Tone: alert.Tone})
	}
	return pairs
}

func (s contender) provenance() []page.Pair {
	pairs := []page.Pair{
		{Label: "Address", Text: s.card.Target, Literal: true},
		{Label: "Seen", Text: Minute(s.card.ObservedAt) + ", as " + s.card.SeenAs.Summary},
	}
	if !s.whole {
		return pairs
	}
	return append(pairs,
		page.Pair{Label: "Made by", Text: madeBy(s.card.ToolVersion, s.card.RubricVersion)},
		page.Pair{Label: "Evidence", Text: s.card.EvidenceSHA256, Literal: true},
	)
}
