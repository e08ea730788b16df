package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// planView is a plan as one reader is to see it, in one format.
type planView struct {
	Plan
	Options
	format Format
	ranked []*plan.Line
	labels map[*plan.Line]string // each tells its line from the others

	readsBuys bool // the live buys of some line were asked for
}

func newPlanView(p Plan, format Format, options Options) planView {
	v := planView{Plan: p, Options: options, format: format, ranked: p.ByRisk(), labels: map[*plan.Line]string{}}
	namesakes := map[string]int{}
	for _, line := range p.Lines {
		namesakes[wording.Clip(line.Name, maxLabel)]++
		v.readsBuys = v.readsBuys || line.Live != nil
	}
	for _, line := range p.Lines {
		name := wording.Clip(line.Name, maxLabel)
		switch {
		case name == "":
			name = fmt.Sprintf("Line %d", line.Number)
		case namesakes[name] > 1:
			name = fmt.Sprintf("%s (line %d)", name, line.Number)
		}
		v.labels[line] = name
	}
	return v
}

func (v planView) whole() bool { return v.format.whole(v.Options) }

// names lists lines in a sentence: all of them, or the first few in a terminal.
func (v planView) names(lines []*plan.Line) string {
	const mostNamed = 5
	labels := make([]string, len(lines))
	for i, line := range lines {
		labels[i] = v.labels[line]
	}
	if v.whole() {
		return wording.List(labels, len(labels))
	}
	return wording.List(labels, mostNamed)
}

func (v planView) page() *page.Page {
	p := &page.Page{
		Kind:     "Media plan: what is at risk",
		Title:    cmp.Or(v.Title, "Media plan"),
		Alerts:   v.alerts(),
		Headline: v.headline(),
		Answer:   v.answer(),
		Date:     v.Last,
	}
	p.Footer = p.Title
	p.Sections = append(v.charts(), page.Filled(v.ranking(), v.eachLine(), v.governance(), v.basis())...)
	return p
}

// alerts returns the broken promises, then what got worse, then the dangers.
func (v planView) alerts() []page.Item {
	var breaches, worse, dangers []page.Item
	// A seller's lines often share an alert, which is then given once.
	type said struct {
		seller *plan.Seller
		text   string
	}
	seen := map[said]bool{}
	add := func(to *[]page.Item, line *plan.Line, alerts []page.Item) {
		for _, alert := range alerts {
			if !seen[said{line.Seller, alert.Text}] {
				seen[said{line.Seller, alert.Text}] = true
				alert.Text = v.labels[line] + ". " + alert.Text
				*to = append(*to, alert)
			}
		}
	}
	for _, line := range v.ranked {
		if line.Card == nil {
			continue
		}
		card := newView(line.Card, v.format, v.Options)
		add(&breaches, line, card.breachAlerts())
		add(&breaches, line, v.unsettledAlerts(line))
		_, mismatches := v.buyAlerts(liveBuys(line)) // their breaches are among the card's
		add(&worse, line, mismatches)
		add(&worse, line, v.worseAlert(line))
		add(&dangers, line, card.dangerAlerts())
	}
	// Each kind is cut by itself, so that old breaches never hide what is new.
	first := func(alerts []page.Item) []page.Item { return firstAlerts(alerts, leadingAlerts, eachLineTitle) }
	return slices.Concat(first(breaches), first(worse), first(dangers))
}

const unsettledLabel = "Broken when last seen"

func (v planView) unsettledAlerts(line *plan.Line) []page.Item {
	var alerts []page.Item
	for _, text := range v.breachTexts(line.Unsettled) {
		alerts = append(alerts, page.Item{Label: unsettledLabel, Tone: page.Bad, Text: text})
	}
	return alerts
}

// worseAlert gives a line's most pressing change.
func (v planView) worseAlert(line *plan.Line) []page.Item {
	changes := line.Worse()
	if len(changes) == 0 {
		return nil
	}
	label, tone := worseLabel(line)
	text := DescribeChange(changes[0])
	if len(changes) > 1 {
		text += fmt.Sprintf(" See %s under %q.", wording.Count(len(changes)-1, "more change"), eachLineTitle)
	}
	return []page.Item{{Label: label, Tone: tone, Text: text}}
}

func (v planView) headline() string {
	if len(v.Lines) == 0 {
		return "The plan has no lines yet."
	}
	if len(v.Totals) == 0 {
		return "There is no total, because no line has a budget that can be read."
	}
	parts := make([]string, len(v.Totals))
	for i, total := range v.Totals {
		parts[i] = totalInWords(total)
	}
	atRisk := strings.Join(parts, ", and ")
	if missing := len(v.Unbudgeted()); missing > 0 {
		const format = "Incomplete: %s at risk, and more on %s with no budget."
		return fmt.Sprintf(format, atRisk, wording.Count(missing, "line"))
	}
	return "At risk: " + atRisk + "."
}

func totalInWords(total plan.Total) string {
	risk := plan.Risk{Money: total.Money(total.Cost), Known: total.Known}
	text := fmt.Sprintf("%s of %s", riskInWords(risk), total.Money(total.Budget))
	if total.Currency == "" {
		return text + " in no stated currency"
	}
	return text
}

func riskInWords(risk plan.Risk) string {
	if !risk.Known {
		return "up to " + risk.String()
	}
	return risk.String()
}

func (v planView) answer() []page.Pair {
	var pairs []page.Pair
	add := func(label string, lines []*plan.Line, why string) {
		if len(lines) > 0 {
			pairs = append(pairs, page.Pair{Label: label, Text: v.names(lines) + ". " + why})
		}
	}
	pairs = append(pairs, v.askFirst())
	add("Counted in full", v.Where(countsInFull), "The terms are not known, so the whole budget is at risk.")
	add("Not checked again", v.Lagging(), "What is shown is from an earlier check than the rest.")
	add("Not in the total", v.Unbudgeted(), "Give a budget to complete it.")
	add("Counted as nothing", v.Where(countsAsNothing), "The flight has ended. If it has not, correct its dates.")
	add("Listed twice", v.Repeated(), "An earlier line is the same, and both are counted.")
	return page.Stated(pairs...)
}

func countsInFull(line *plan.Line) bool { return line.Budget.Valid && line.Doubt() != "" }

func countsAsNothing(line *plan.Line) bool {
	return line.Budget.Valid && line.Doubt() == "" && line.Ended()
}

// askFirst gives the best request in each currency, since two currencies have no order.
func (v planView) askFirst() page.Pair {
	pair := page.Pair{Label: "Ask first"}
	for _, total := range v.Totals {
		if total.Request != nil {
			pair.Bullets = append(pair.Bullets, requestInWords(total))
		}
		if line := total.LargestInDoubt(); line != nil {
			const format = "Seeing the terms for %s could take off the most: until then, all its %s counts."
			pair.Bullets = append(pair.Bullets, fmt.Sprintf(format, v.labels[line], budgetOf(line)))
		}
	}
	switch {
	case len(pair.Bullets) == 1:
		return page.Pair{Label: pair.Label, Text: pair.Bullets[0]}
	case len(pair.Bullets) == 0 && slices.ContainsFunc(v.Lines, hasKnownTerms):
		pair.Text = "Nothing stands out: the usual ways to cancel would lower no cost that is known."
	}
	return pair
}

func hasKnownTerms(line *plan.Line) bool { return line.Budget.Valid && line.Doubt() == "" }

func requestInWords(total plan.Total) string {
	request := total.Request
	return fmt.Sprintf("%s, to %s. That would take %s off the total.",
		wording.Clip(request.Seller.Name, maxLabel), concessionInWords(request.Concession), total.Money(request.Saves))
}

// concessionInWords follows "to".
func concessionInWords(concession plan.Concession) string {
	const cancel = "let your agent cancel a live buy at once"
	switch {
	case concession.Policy == nil:
		return cancel
	case concession.Cancel:
		return fmt.Sprintf("%s, for %s", cancel, concession.Policy)
	}
	return fmt.Sprintf("set the price of cancelling at %s", concession.Policy)
}

// charts draws each currency's lines to its own scale.
func (v planView) charts() []page.Section {
	if !v.format.isTypeset() {
		return nil
	}
	var sections []page.Section
	for _, total := range v.Totals {
		section := page.Section{Title: wording.Capitalise(totalInWords(total)) + " at risk", Bars: v.bars(total)}
		sections = append(sections, section)
	}
	if len(sections) > 0 {
		sections[len(sections)-1].Notes = []string{"Each bar is a line's budget. " +
			"The dark part is the cost of a mistake; where it is amber and says \"up to\", that is the most it can be."}
	}
	return sections
}

func (v planView) bars(total plan.Total) []page.Bar {
	const mostBars = 30 // the table has every line
	lines := total.Lines[:min(len(total.Lines), mostBars)]
	largest := slices.MaxFunc(lines, func(a, b *plan.Line) int { return a.Budget.Decimal.Cmp(b.Budget.Decimal) })
	scale := largest.Budget.Decimal
	var bars []page.Bar
	for _, line := range lines {
		risk := line.Risk()
		bar := page.Bar{Label: v.labels[line], Text: riskInWords(*risk)}
		if !risk.Known {
			bar.Tone = page.Unsure
		}
		if scale.IsPositive() {
			bar.Whole = line.Budget.Decimal.Div(scale).InexactFloat64()
			bar.Part = risk.Amount.Div(scale).InexactFloat64()
		}
		bars = append(bars, bar)
	}
	if rest := len(total.Lines) - len(lines); rest > 0 {
		bars = append(bars, page.Bar{Label: wording.Count(rest, "more line"), Text: "in the table"})
	}
	return bars
}

func (v planView) ranking() page.Section {
	grid := &page.Grid{Head: []string{"Seller", "Rung", "Budget", "At risk", "Note"}, Flexible: []int{0, 4}}
	for _, line := range v.ranked {
		budget := "none"
		atRisk := "unknown"
		if risk := line.Risk(); risk != nil {
			budget = budgetOf(line).String()
			atRisk = riskInWords(*risk)
		}
		grid.Add(append(page.Cells(v.labels[line], rungLabel(line.Rung()), budget, atRisk), lineNote(line))...)
	}
	section := page.Section{ID: "lines", Title: "Most at risk first", Grid: grid}
	section.Notes = []string{"The rung is the one to give your agent."}
	if held := v.Where(isHeld); len(held) > 0 {
		section.Notes[0] += " Held at rung 1 for now, whatever the terms allow: " + v.names(held) + "."
	}
	if raised := v.Where(restsOnWriting); len(raised) > 0 {
		section.Notes[0] += " Higher than you can verify, on the strength of written answers: " + v.names(raised) + "."
	}
	if slices.ContainsFunc(v.Lines, func(line *plan.Line) bool { return line.Rung() == proposeRung }) {
		section.Notes = append(section.Notes, "At rung 2, a buy on hold is already binding: it costs what is shown.")
	}
	return section
}

// isHeld reports whether a line's terms would allow more than its agent is given.
func isHeld(line *plan.Line) bool {
	return line.Status() == rungs.Scored && line.Rung() < line.Autonomy().Rung
}

func restsOnWriting(line *plan.Line) bool {
	return line.Status() == rungs.Scored && line.Rung() > line.Card.Ceiling
}

func (v planView) basis() page.Section {
	if v.Last.IsZero() {
		return page.Section{}
	}
	checked := "Checked on " + Minute(v.Last)
	if v.Last.Sub(v.First) > time.Hour {
		checked = fmt.Sprintf("Checked between %s and %s", Minute(v.First), Minute(v.Last))
	}
	return page.Section{Notes: []string{checked + ", without buying anything. What is at risk is the cost of one " +
		"mistake on every line: what is spent until someone notices, and the cheapest way out. " +
		"Currencies are never converted. A seller may behave otherwise than it declares."}}
}
