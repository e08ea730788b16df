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

// rankedCard is a seller's place among others. Sellers that tie share a rank.
type rankedCard struct {
	Rank int
	Card *rungs.Scorecard
}

func rankCards(cards []*rungs.Scorecard) []rankedCard {
	ranked := make([]rankedCard, len(cards))
	for i, card := range slices.SortedStableFunc(slices.Values(cards), rungs.Compare) {
		ranked[i] = rankedCard{i + 1, card}
		if i > 0 && rungs.Compare(ranked[i-1].Card, card) == 0 {
			ranked[i].Rank = ranked[i-1].Rank
		}
	}
	return ranked
}

// WriteComparison renders several sellers, the best first.
func (f Format) WriteComparison(w io.Writer, cards []*rungs.Scorecard, options Options) error {
	options = f.adapt(options)
	ranked := rankCards(cards)
	switch f.Name {
	case jsonFormat:
		return buffered(w, func(out io.Writer) error { return compareJSON(out, ranked, options) })
	case csvFormat:
		return compareCSV(w, ranked)
	case emailFormat:
		return writeNotes(w, slices.SortedStableFunc(slices.Values(cards), rungs.Compare)...)
	}
	return f.writePage(w, newComparison(ranked, f, options).page(), options)
}

func compareJSON(w io.Writer, ranked []rankedCard, options Options) error {
	for _, r := range ranked {
		if err := WriteJSONLineFor(w, r.Card, options.Reader); err != nil {
			return err
		}
	}
	return nil
}

// comparison is the view of several sellers, in rank order.
type comparison []contender

type contender struct {
	view
	place  int
	narrow bool
	rank   string
	label  string // its name, or its address if another seller gives the same name
}

const maxLabel = 60

func newComparison(ranked []rankedCard, format Format, options Options) comparison {
	c, named := make(comparison, len(ranked)), map[string]int{}
	for i, r := range ranked {
		c[i] = contender{view: view{Scorecard: r.Card, options: options, verbose: options.Verbose}, rank: strconv.Itoa(r.Rank), place: r.Rank, narrow: format.Name == tableFormat}
		c[i].label = wording.Clip(c[i].Name, maxLabel)
		named[c[i].label]++
	}
	for i, seller := range c {
		address := strings.TrimPrefix(strings.TrimPrefix(seller.Target, "https://"), "http://")
		c[i].label = cond(seller.Name == "" || named[seller.label] > 1, wording.Clip(address, 2*maxLabel), seller.label)
	}
	return c
}

// page lays the comparison out. A terminal is too narrow for one wide table, or for the fields' full names.
func (c comparison) page() *page.Page {
	narrow := len(c) > 0 && c[0].narrow
	p := &page.Page{Title: rungs.Count(len(c), "seller") + " compared", Headline: c.headline()}
	p.Sections = []page.Section{c.ranking(narrow), cond(narrow, c.cancellations(), page.Section{}), c.fields(narrow), c.verdicts(narrow)}
	for _, seller := range c {
		if seller.ObservedAt.After(p.Date) {
			p.Date = seller.ObservedAt
		}
		if seller.verbose {
			p.Sections = append(append(p.Sections, page.Section{Title: seller.label + ", in full", Lead: seller.Verdict}), seller.sections()...)
		}
	}
	p.Sections = slices.DeleteFunc(p.Sections, page.Section.IsEmpty)
	return p
}

func (c comparison) headline() string {
	first, unscored := 0, 0
	for _, seller := range c {
		first += cond(seller.rank == "1", 1, 0)
		unscored += cond(seller.Status != rungs.Scored, 1, 0)
	}
	if unscored == len(c) {
		return "None of them could be scored."
	}
	lead := cond(first == 1, c[0].label+" ranks first", fmt.Sprintf("%d sellers share first place", first))
	return fmt.Sprintf("%s, at rung %d (%s).", lead, c[0].Ceiling, c[0].Ceiling.Name()) + cond(unscored > 0, fmt.Sprintf(" %d could not be scored.", unscored), "")
}

func (c comparison) ranking(narrow bool) page.Section {
	g := &page.Grid{Head: []string{"#", "Seller", "Status", "Ceiling", "Capped by", "Worst cancellation"}, Flexible: []int{1, 4, 5}}
	if narrow {
		g = &page.Grid{Head: []string{"#", "Seller", "Ceiling", "Capped by"}, Flexible: []int{1, 3}}
	}
	s := page.Section{ID: "ranking", Grid: g, Notes: []string{"Ranked by ceiling, then by the rung that is possible, then by gates met. Sellers that tie share a rank."}}
	if slices.ContainsFunc(c, func(seller contender) bool { return seller.Documented > seller.Ceiling }) {
		s.Notes = append(s.Notes, "A rung in brackets rests on written answers, and does not count in the ranking.")
	}
	for _, seller := range c {
		scored := seller.Status == rungs.Scored
		row, status := page.Cells(seller.rank, seller.label), page.Cell{Text: statusLabel(seller.Status), Tone: cond(scored, "", page.Unsure)}
		switch {
		case !narrow:
			row = append(append(row, status), page.Cells(seller.ceiling(), seller.caps(), cond(scored, seller.WorstTerm(), "not seen"))...)
		case scored:
			row = append(row, page.Cells(seller.ceiling(), seller.caps())...)
		default:
			row = append(row, page.Cell{Text: "not scored", Tone: page.Unsure}, status)
		}
		g.Add(row...)
	}
	return s
}

func (c comparison) cancellations() page.Section {
	g := &page.Grid{Head: []string{"#", "Seller", "Worst cancellation"}, Flexible: []int{1, 2}}
	for _, seller := range c {
		if seller.Status == rungs.Scored {
			g.Add(page.Cells(seller.rank, seller.label, seller.WorstTerm())...)
		}
	}
	return page.Section{ID: "cancellations", Grid: g}
}

func (s contender) ceiling() string {
	return rungLabel(s.Ceiling) + cond(s.Documented > s.Ceiling, fmt.Sprintf(" (%d)", s.Documented), "")
}

// caps names the first gates that stand before the next rung.
func (s contender) caps() string {
	const shown = 2
	var titles []string
	for _, id := range s.CappedBy[:min(len(s.CappedBy), shown)] {
		finding := s.Check(id)
		titles = append(titles, strings.ToLower(finding.Rule().Title)+cond(finding.Outcome == rungs.Unknown, " (not seen)", ""))
	}
	if more := len(s.CappedBy) - shown; more > 0 {
		titles = append(titles, fmt.Sprintf("%d more", more))
	}
	return cmp.Or(strings.Join(titles, ", "), cond(s.Ceiling == rungs.Top, "nothing", "-"))
}

func (c comparison) fieldNames() (names []string) {
	if len(c) > 0 {
		for _, field := range c[0].Fields {
			names = append(names, field.Name)
		}
	}
	return names
}

var shortFieldNames = map[string]string{"readOnlyHint": "readOnly", "allowed_actions": "actions", "cancellation_policy": "cancel"}

func (c comparison) fields(narrow bool) page.Section {
	g, names := &page.Grid{Head: []string{"#", "Seller"}, Flexible: []int{1}}, c.fieldNames()
	for _, name := range names {
		g.Head = append(g.Head, cond(narrow, cmp.Or(shortFieldNames[name], name), name))
	}
	for _, seller := range c {
		row := page.Cells(seller.rank, seller.label)
		for _, name := range names {
			field := fieldNamed(seller.Scorecard, name)
			row = append(row, page.Cell{Text: cond(narrow, seller.fieldInAWord(field), field.Seen), Tone: tone(field.Outcome)})
		}
		g.Add(row...)
	}
	const unseen = "it could not be looked for, which is no failing of the seller's."
	return page.Section{ID: "fields", Title: "The six fields", Grid: g, Notes: []string{cond(narrow,
		"The first three are readOnlyHint, allowed_actions and cancellation_policy. Some: met on some products. Unseen: "+unseen,
		"Not shown: the seller's answer was read, and lacks it. Not seen, or hidden: "+unseen,
	)}}
}

func (s contender) fieldInAWord(field rungs.Field) string {
	switch counts := s.Check(field.Check).Counts; {
	case field.Outcome == rungs.Met:
		return "yes"
	case counts != nil && counts.Met > 0:
		return "some"
	case field.Outcome == rungs.Unmet:
		return "no"
	}
	return "unseen"
}

func fieldNamed(card *rungs.Scorecard, name string) rungs.Field {
	if i := slices.IndexFunc(card.Fields, func(f rungs.Field) bool { return f.Name == name }); i >= 0 {
		return card.Fields[i]
	}
	return rungs.Field{}
}

func (c comparison) verdicts(narrow bool) page.Section {
	s := page.Section{ID: "verdicts", Title: "Each seller"}
	for _, seller := range c {
		s.Items = append(s.Items, page.Item{Number: seller.place, Text: seller.label + ". " + seller.Verdict, Details: slices.Concat(
			page.Stated(page.Pair{Label: "DANGER", Text: seller.danger()}),
			seller.asides(),
			page.Stated(
				page.Pair{Label: "Scope", Text: cond(seller.Status == rungs.Scored, seller.ScopeNote, "")},
				page.Pair{Label: "Address", Text: seller.Target, Literal: true},
				page.Pair{Label: "Seen", Text: seller.When() + ", as " + seller.SeenAs.Summary},
				page.Pair{Label: "Made by", Text: cond(!narrow, seller.MadeBy(), "")},
				page.Pair{Label: "Evidence", Text: cond(!narrow, seller.EvidenceSHA256, ""), Literal: true},
			),
		)})
	}
	return s
}
