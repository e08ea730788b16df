package report

import (
	"cmp"
	"fmt"
	"slices"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// maxPublishedRows bounds the table of a large catalogue. No written term is ever left out.
const maxPublishedRows = 60

// The subjects of the rows that are not about one action.
const (
	cancellationSubject = "cost of cancelling"
	changesSubject      = "changes to a live buy"
	safeguardsSubject   = "safeguards"
)

// scheduledTerm is one statement, from one source.
type scheduledTerm struct {
	subject, text string
	source        string // empty for the seller's agent
	isGap         bool   // the text says why there is no term
}

// termRow is a term, and the groups of products that have it.
type termRow struct {
	scheduledTerm
	groups []int
}

// termTable gathers the terms of all the groups, each once.
type termTable struct {
	card      *rungs.Scorecard
	products  [][]string // the ids in each group
	rows      []*termRow
	known     map[scheduledTerm]*termRow
	published int  // how many of the rows are the agent's
	cut       bool // some of those were left out
}

func newTermTable(card *rungs.Scorecard) *termTable {
	products := make([][]string, len(card.Groups))
	for _, product := range card.Products {
		products[product.Group] = append(products[product.Group], product.ID)
	}
	return &termTable{card: card, products: products, known: map[scheduledTerm]*termRow{}}
}

func (s Schedule) terms() page.Section {
	table := newTermTable(s.Card)
	for i, group := range s.Card.Groups {
		table.addWritten(i, group.Promises)
	}
	table.addWrittenSafeguards()
	for i, group := range s.Card.Groups {
		table.addPublished(i, group)
	}
	table.addPublishedSafeguards()
	section := page.Section{ID: "schedule-terms", Title: "Terms", Grid: table.grid()}
	if !section.Grid.HasRows() {
		return page.Section{}
	}
	note := `"Published" means stated by the seller's agent when it was recorded.`
	if s.Card.Documents != nil {
		note += " Where a term is both published and written, the rung and the cost use the harsher. " +
			"A month in a document is given as 30 days."
	}
	section.Notes = []string{note}
	if table.cut {
		section.Notes = append(section.Notes, "The products differ in more ways than a schedule can hold. "+
			"Every written term is above, and every published one is on "+inExhibit+".")
	}
	return section
}

func (t *termTable) add(term scheduledTerm, group int) {
	row := t.known[term]
	if row == nil {
		if term.source == "" && t.published == maxPublishedRows {
			t.cut = true
			return
		}
		if term.source == "" {
			t.published++
		}
		row = &termRow{scheduledTerm: term}
		t.known[term] = row
		t.rows = append(t.rows, row)
	}
	if len(row.groups) == 0 || row.groups[len(row.groups)-1] != group {
		row.groups = append(row.groups, group)
	}
}

func (t *termTable) addWritten(group int, promises terms.Promises) {
	if policy := promises.Policy; policy != nil {
		t.add(t.written(cancellationSubject, policyForCounsel(policy), policy.Source), group)
	}
	for _, floor := range promises.Floors {
		t.add(t.written(cancellationSubject, floorForCounsel(floor), floor.Source), group)
	}
	for _, action := range promises.Actions {
		t.add(t.written(action.Meaning(), actionForCounsel(action), action.Source), group)
	}
	for _, tolerance := range promises.Tolerances {
		subject := terms.Action{Name: tolerance.Action}.Meaning()
		text := "Limit without approval: " + tolerance.Limits.String()
		t.add(t.written(subject, text, tolerance.Source()), group)
	}
}

// addPublished adds a group's published terms. A gap that writing fills is no term.
func (t *termTable) addPublished(position int, group *rungs.Group) {
	relied := group.Relied()
	switch {
	case group.Policy != nil:
		t.add(scheduledTerm{subject: cancellationSubject, text: policyForCounsel(group.Policy)}, position)
	case relied.Policy == nil:
		t.add(gapIn(cancellationSubject, group.PolicySeen), position)
	}
	if len(relied.Actions) == 0 {
		t.add(gapIn(changesSubject, group.ActionsSeen), position)
	}
	for _, action := range group.Actions {
		text := actionForCounsel(action)
		if action.NeedsLimits() && len(action.Limits) == 0 && !action.LimitsInvalid() {
			text += "; the limits are not published"
		}
		t.add(scheduledTerm{subject: action.Meaning(), text: text}, position)
	}
	if _, listed := group.ReliedTerms().Action(terms.Cancel); !listed && len(relied.Actions) > 0 {
		t.add(scheduledTerm{subject: terms.Cancel, text: "Not offered", isGap: true}, position)
	}
}

// writtenSafeguards returns what the seller says that it supports on every buy, such as booking on hold.
func (t *termTable) writtenSafeguards() map[string]answers.Field {
	if t.card.Documents == nil || t.card.Documents.Answers == nil {
		return nil
	}
	return t.card.Documents.Answers.Fields
}

func (t *termTable) addWrittenSafeguards() {
	for _, id := range rungs.ConfirmableFields() {
		if field, written := t.writtenSafeguards()[id]; written {
			text := safeguardsForCounsel(field.Supported, rungs.FindRule(id))
			t.addForAll(t.written(safeguardsSubject, text, field.Source))
		}
	}
}

// addPublishedSafeguards adds the gates above rung 1 that the seller as a whole meets,
// and those that it fails although it has written of them.
func (t *termTable) addPublishedSafeguards() {
	var met, denied []*rungs.Rule
	for _, finding := range t.card.Checks {
		rule := finding.Rule()
		if rule.Kind != rungs.Gate || rule.PerProduct() || rule.Whom() != rungs.TheSeller || rule.NeededFor(1) {
			continue
		}
		_, written := t.writtenSafeguards()[rule.ID]
		if finding.Outcome == rungs.Met {
			met = append(met, rule)
		} else if finding.Outcome == rungs.Unmet && written {
			denied = append(denied, rule)
		}
	}
	if len(denied) > 0 {
		t.addForAll(scheduledTerm{subject: safeguardsSubject, text: safeguardsForCounsel(false, denied...)})
	}
	if len(met) > 0 {
		t.addForAll(scheduledTerm{subject: safeguardsSubject, text: safeguardsForCounsel(true, met...)})
	}
}

func (t *termTable) addForAll(term scheduledTerm) {
	for group := range t.card.Groups {
		t.add(term, group)
	}
}

// written returns a term that cites its document, with the date and any last day.
func (t *termTable) written(subject, text string, source *terms.Source) scheduledTerm {
	cited := fmt.Sprintf("In writing: %s, %s", source.Document, source.Date.InWords())
	if source.ExpiredAt(t.card.ObservedAt) {
		cited += "; expired on " + source.Expires.InWords() + ", so not counted"
	} else if source.Expires != "" {
		cited += "; until " + source.Expires.InWords()
	}
	return scheduledTerm{subject: subject, text: text, source: cited}
}

func gapIn(subject string, presence terms.Presence) scheduledTerm {
	return scheduledTerm{subject: subject, text: gapForCounsel(presence), isGap: presence.State != terms.Invalid}
}

// ordered puts cancelling first, and keeps the rows of a subject together. The written
// terms were added first, so they are on the first page.
func (t *termTable) ordered() []*termRow {
	rank := map[string]int{cancellationSubject: 0}
	for _, row := range t.rows {
		if _, ranked := rank[row.subject]; !ranked {
			rank[row.subject] = len(rank)
		}
	}
	bySubject := func(a, b *termRow) int { return rank[a.subject] - rank[b.subject] }
	return slices.SortedStableFunc(slices.Values(t.rows), bySubject)
}

// grid gives one line to the subjects that differ in nothing else, such as all the
// changes that need no approval.
func (t *termTable) grid() *page.Grid {
	const maxJoinedBytes = 24 // more subjects on a line would take the other columns' room
	type alike struct{ text, source, groups string }
	grid := &page.Grid{Head: []string{"Term", "What applies", "Products", "Source"}, Flexible: []int{0, 1, 2, 3}}
	lines := map[alike][]page.Cell{}
	for _, row := range t.ordered() {
		key := alike{row.text, row.source, fmt.Sprint(row.groups)}
		if line := lines[key]; line != nil && len(line[0].Text) < maxJoinedBytes {
			line[0].Text += "; " + row.subject
			continue
		}
		source := cmp.Or(row.source, "Published")
		if row.isGap {
			source = "None"
		}
		lines[key] = page.Cells(wording.Capitalise(row.subject), row.text, t.productsOf(row), source)
		grid.Add(lines[key]...)
	}
	return grid
}

// productsOf names the products that have a term.
func (t *termTable) productsOf(row *termRow) string {
	const mostNamed = 8
	if len(row.groups) == len(t.card.Groups) {
		return "All"
	}
	var ids []string
	for _, group := range row.groups {
		ids = append(ids, t.products[group]...)
	}
	if row.source != "" {
		return wording.List(ids, maxScheduledProducts)
	}
	return wording.List(ids, mostNamed)
}
