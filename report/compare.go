package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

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
			if err := WriteJSONLineFor(out, seller.card, options.Reader); err != nil {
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
		Title:    wording.Count(len(c.sellers), "seller") + " compared",
		Headline: c.headline(),
		Sections: page.Filled(c.ranking(), c.cancellations(), c.fields(), c.eachSeller()),
	}
	for _, seller := range c.sellers {
		for _, alert := range seller.alerts() {
			alert.Text = seller.label + ". " + alert.Text
			p.Alerts = append(p.Alerts, alert)
		}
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

func (c comparison) headline() string {
	var first, unscored int
	for _, seller := range c.sellers {
		if seller.rank == 1 {
			first++
		}
		if seller.card.Status != rungs.Scored {
			unscored++
		}
	}
	if unscored == len(c.sellers) {
		return "None of them could be scored."
	}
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

func (c comparison) ranking() page.Section {
	grid := &page.Grid{
		Head:     []string{"#", "Seller", "Rung", "A mistake costs", "Held back by"},
		Flexible: []int{1, 2, 3, 4, 5},
	}
	if !c.narrow {
		grid.Head = append(grid.Head, "Worst cancellation")
	}
	for _, seller := range c.sellers {
		row := []page.Cell{seller.rankCell(), seller.nameCell(), seller.rungCell()}
		row = append(row, page.Cells(seller.cost(), heldBackBy(seller.card))...)
		if !c.narrow {
			row = append(row, page.Cell{Text: seller.worstCancellation()})
		}
		grid.Add(row...)
	}
	return page.Section{ID: "ranking", Grid: grid, Notes: c.rankingNotes()}
}

func (c comparison) rankingNotes() (notes []string) {
	if assumptions := c.sharedAssumptions(); assumptions != "" {
		notes = append(notes, assumptions)
	} else if slices.ContainsFunc(c.sellers, func(s contender) bool { return s.card.Cost != nil }) {
		notes = append(notes, `The costs are for different buys, which are given under "Each seller".`)
	}
	if slices.ContainsFunc(c.sellers, func(s contender) bool { return s.card.Ceiling == proposeRung }) {
		notes = append(notes, "At rung 2, a buy on hold is already binding: a mistake in it costs what is shown.")
	}
	if slices.ContainsFunc(c.sellers, contender.differsInWriting) {
		notes = append(notes, "A rung in brackets rests on written answers, and does not count in the ranking.")
	}
	return append(notes, "Ranked by rung, then by the rung that is possible, then by the cost of a mistake, "+
		"then by conditions met. Sellers that tie share a rank.")
}

// sharedAssumptions describes the buy on which every mistake is priced. If the sellers
// were priced on different buys it is empty, and each seller's entry says which.
func (c comparison) sharedAssumptions() string {
	var first *contender
	for i, seller := range c.sellers {
		switch {
		case seller.card.Cost == nil:
		case first == nil:
			first = &c.sellers[i]
		case !sameBudget(first.card, seller.card):
			return ""
		}
	}
	if first == nil {
		return ""
	}
	return first.say("About the costs: %s.", wording.Clause(first.card.Assumptions()))
}

func sameBudget(a, b *rungs.Scorecard) bool {
	if a.Options.Budget == nil || b.Options.Budget == nil {
		return a.Options.Budget == b.Options.Budget
	}
	return *a.Options.Budget == *b.Options.Budget
}

func (s contender) rankCell() page.Cell { return page.Cell{Text: strconv.Itoa(s.rank)} }

func (s contender) nameCell() page.Cell {
	labels := alertLabels(s.card)
	if len(labels) == 0 {
		return page.Cell{Text: s.label}
	}
	return page.Cell{Text: s.label + " - " + strings.ToUpper(strings.Join(labels, ", ")), Tone: page.Bad}
}

func (s contender) differsInWriting() bool {
	return s.card.Documented != 0 && s.card.Documented != s.card.Ceiling
}

func (s contender) rungCell() page.Cell {
	if s.card.Status != rungs.Scored {
		return page.Cell{Text: "not scored", Tone: page.Unsure}
	}
	if s.differsInWriting() {
		return page.Cell{Text: fmt.Sprintf("%d (%d)", s.card.Ceiling, s.card.Documented)}
	}
	return page.Cell{Text: rungLabel(s.card.Ceiling)}
}

func (s contender) cost() string {
	if s.card.Cost == nil {
		return "-"
	}
	return s.card.Cost.String()
}

func (s contender) worstCancellation() string {
	if s.card.Status != rungs.Scored {
		return "-"
	}
	return s.card.WorstTerm()
}

// cancellations holds the column that a narrow ranking lacks.
func (c comparison) cancellations() page.Section {
	grid := &page.Grid{Head: []string{"#", "Seller", "Worst cancellation"}, Flexible: []int{1, 2}}
	for _, seller := range c.sellers {
		if c.narrow && seller.card.Status == rungs.Scored {
			grid.Add(seller.rankCell(), page.Cell{Text: seller.label}, page.Cell{Text: seller.worstCancellation()})
		}
	}
	return page.Section{ID: "cancellations", Grid: grid}
}

// fields says, for each of the six fields, which sellers show how much of it.
func (c comparison) fields() page.Section {
	section := page.Section{ID: "fields", Title: "The six fields"}
	if len(c.sellers) == 0 {
		return section
	}
	fields := c.sellers[0].card.Fields
	section.Grid = &page.Grid{Head: []string{"Seller"}, Flexible: []int{0}}
	for i, field := range fields {
		section.Grid.Head = append(section.Grid.Head, c.fieldHeading(field))
		section.Grid.Flexible = append(section.Grid.Flexible, i+1)
	}
	for _, seller := range c.sellers {
		row := page.Cells(seller.label)
		for _, field := range fields {
			own := fieldNamed(seller.card, field.Name)
			row = append(row, page.Cell{Text: cmp.Or(own.Seen, "-"), Tone: toneOf(own.Outcome)})
		}
		section.Grid.Add(row...)
	}
	section.Notes = []string{"What could not be seen is no failing of the seller's."}
	return section
}

// fieldHeading breaks a field's name into words where it must wrap.
func (c comparison) fieldHeading(field rungs.Field) string {
	if !c.narrow {
		return field.Name
	}
	if field.Name == "readOnlyHint" {
		return "readOnly Hint"
	}
	return strings.ReplaceAll(field.Name, "_", "_ ")
}

func (c comparison) eachSeller() page.Section {
	section := page.Section{ID: "verdicts", Title: "Each seller"}
	shared := c.sharedAssumptions() != ""
	for _, seller := range c.sellers {
		card := seller.card
		details := []page.Pair{seller.documented()}
		if card.Cost != nil && !shared {
			details = append(details, page.Pair{Label: "Cost", Text: seller.word(card.Assumptions())})
		}
		if card.Cost != nil {
			details = append(details, page.Pair{Label: "Stopping", Text: seller.sentence("%s", card.Cost.Stopping())})
		}
		details = append(details,
			seller.nextStep(),
			seller.best(),
			seller.possible(),
			seller.scope(),
			page.Pair{Label: "Address", Text: card.Target, Literal: true},
			page.Pair{Label: "Seen", Text: Minute(card.ObservedAt) + ", as " + card.SeenAs.Summary},
		)
		if !c.narrow {
			details = append(details,
				page.Pair{Label: "Made by", Text: madeBy(card.ToolVersion, card.RubricVersion)},
				page.Pair{Label: "Evidence", Text: card.EvidenceSHA256, Literal: true},
			)
		}
		item := page.Item{Number: seller.rank, Title: seller.label, Text: card.Verdict, Details: page.Stated(details...)}
		section.Items = append(section.Items, item)
	}
	if slices.ContainsFunc(c.sellers, contender.mayBeShownMore) {
		section.Notes = []string{mayBeShownMoreNote}
	}
	return section
}
