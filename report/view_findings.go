package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// How many are shown in a table that is not verbose.
const (
	briefBreaches = 10
	briefWarnings = 6
	briefDrifts   = 10
)

const breachesTitle = "Every broken promise"

// breaches gives what the alerts have no room for: every breach, with every product.
func (v view) breaches() page.Section {
	breaches := v.card.Breaches
	hasUnnamedProducts := func(breach rungs.Breach) bool { return len(breach.Products) > namedInARow }
	addsProducts := v.whole && slices.ContainsFunc(breaches, hasUnnamedProducts)
	if len(breaches) <= leadingBreaches && !addsProducts {
		return page.Section{}
	}
	shown := v.shownOf(len(breaches), briefBreaches)
	section := page.Section{ID: "breaches", Title: breachesTitle}
	section.Notes = v.seeMore(len(breaches)-shown, "broken promise")
	for _, breach := range breaches[:shown] {
		item := page.Item{Text: v.word(breach.Text)}
		if v.whole {
			item.Details = []page.Pair{{Label: "Products", Text: strings.Join(breach.Products, ", ")}}
		}
		section.Items = append(section.Items, item)
	}
	return section
}

func (v view) warnings() page.Section {
	items := v.warningItems(v.card.Warnings)
	shown := v.shownOf(len(items), briefWarnings)
	return page.Section{
		ID:    "warnings",
		Title: "Warnings",
		Items: items[:shown],
		Notes: v.seeMore(len(items)-shown, "warning"),
	}
}

// warningItems leaves out what the first screen has already said.
func (v view) warningItems(warnings []rungs.Warning) (items []page.Item) {
	for _, warning := range warnings {
		if !warning.Danger && warning.ID != rungs.WarningAnonymousView {
			items = append(items, page.Item{Text: v.word(warning.Text)})
		}
	}
	return items
}

func (v view) findings(kind rungs.Kind) page.Section {
	section := page.Section{ID: string(kind)}
	switch kind {
	case rungs.Gate:
		section.Title = "Gates: the conditions for each rung"
	case rungs.Safeguard:
		section.Title = "Safeguards, which never change the rung"
	case rungs.Hygiene:
		section.Title = "Hygiene, which never changes the rung"
	}
	for _, finding := range v.card.Checks {
		if finding.Rule().Kind == kind {
			section.Items = append(section.Items, v.finding(finding))
		}
	}
	return section
}

func (v view) finding(finding rungs.Finding) page.Item {
	item := page.Item{
		Label: finding.Outcome.InWords(),
		Tone:  toneOf(finding.Outcome),
		Title: finding.ID,
		Text:  v.word(finding.Detail, finding.Note),
	}
	if v.detailed {
		item.Details = page.Stated(page.Pair{Label: "Ask", Text: v.word(finding.Ask)})
		item.Proof = v.proof(finding.Evidence)
	}
	if !v.typeset {
		return item
	}
	rule := finding.Rule()
	item.Title = ruleTitle(rule)
	if rule.MetWhen != "" && v.card.Protocol != observe.AAMP { // it is worded for AdCP
		item.Details = append(item.Details, page.Pair{Label: "Met when", Text: rule.MetWhen})
	}
	return item
}

// proof says where in the evidence something was seen.
func (v view) proof(ref *evidence.Ref) []page.Pair {
	if ref == nil {
		return nil
	}
	if !v.typeset {
		return []page.Pair{{Label: "At", Text: describeRef(*ref), Literal: true}}
	}
	return page.Stated(
		page.Pair{Label: "Exchange", Text: v.describeExchange(ref.Exchange)},
		page.Pair{Label: "Pointer", Text: ref.Pointer, Literal: true},
		page.Pair{Label: "Excerpt", Text: ref.Excerpt.String(), Literal: true},
	)
}

func describeRef(ref evidence.Ref) string {
	return strings.TrimSpace("exchange " + strconv.Itoa(ref.Exchange) + " " + ref.Pointer)
}

func (v view) describeExchange(number int) string {
	if number < 1 || number > len(v.card.Calls) {
		return strconv.Itoa(number)
	}
	call := v.card.Calls[number-1]
	if call.Status == 0 {
		return fmt.Sprintf("%d: %s, no reply", number, call.Call)
	}
	return fmt.Sprintf("%d: %s, HTTP %d", number, call.Call, call.Status)
}

// documents shows what the buyer's written answers add.
func (v view) documents() page.Section {
	documents := v.card.Documents
	if documents == nil {
		return page.Section{}
	}
	section := page.Section{ID: "documents", Title: "From your answers, not from the seller's agent"}
	if plan := documents.Plan.String(); plan != "" {
		section.Lead = "Your plan: " + plan + "."
	}
	for _, finding := range documents.Gained(v.card) {
		section.Items = append(section.Items, v.finding(finding))
	}
	for _, item := range v.warningItems(documents.Warnings) {
		item.Label = "warning"
		item.Tone = page.Unsure
		section.Items = append(section.Items, item)
	}
	if section.IsEmpty() {
		section.Lead = "The answers settle nothing yet."
	}
	return section
}

func (v view) negotiation() page.Section {
	negotiation := v.card.Negotiation
	if negotiation == nil {
		return page.Section{}
	}
	section := page.Section{ID: "negotiation", Title: "Negotiation", Lead: negotiation.Summary}
	if v.card.Protocol != observe.AAMP && !v.detailed {
		return section
	}
	for _, fact := range negotiation.Facts {
		section.Pairs = append(section.Pairs, page.Pair{Label: fact.Label, Text: fact.Value + ": " + fact.Detail})
	}
	if len(negotiation.Tiers) == 0 {
		return section
	}
	section.Grid = &page.Grid{Head: []string{"Reference tier", "Rounds", "Per round", "In total", "Share of gap"}}
	section.Notes = []string{negotiation.TiersNote}
	percent := func(n int) string { return strconv.Itoa(n) + "%" }
	for _, tier := range negotiation.Tiers {
		rounds := strconv.Itoa(tier.Rounds)
		row := page.Cells(tier.Name, rounds, percent(tier.PerRound), percent(tier.Total), percent(tier.GapShare))
		section.Grid.Add(row...)
	}
	return section
}

func (v view) drift() page.Section {
	check := v.card.Schemas
	if check == nil {
		return page.Section{}
	}
	section := page.Section{ID: "drift", Title: "Drift from the official schemas"}
	if len(check.Checked) == 0 {
		section.Lead = "No reply could be validated against " + check.Bundle + "."
	} else {
		found := wording.Count(len(check.Drifts)+check.Omitted, "drift")
		section.Lead = fmt.Sprintf("%s against %s: %s.", strings.Join(check.Checked, " and "), check.Bundle, found)
	}
	shown := v.shownOf(len(check.Drifts), briefDrifts)
	section.Notes = v.seeMore(len(check.Drifts)-shown, "drift")
	for _, drift := range check.Drifts[:shown] {
		item := page.Item{Text: v.say("%s: %s.", drift.Tool, drift.Problem)}
		if drift.Count > 1 {
			item.Text = v.say("%s: %s (%d times).", drift.Tool, drift.Problem, drift.Count)
		}
		if v.detailed {
			item.Proof = v.proof(&evidence.Ref{Exchange: drift.Exchange, Pointer: drift.Pointer})
		}
		section.Items = append(section.Items, item)
	}
	return section
}

func (v view) calls() page.Section {
	grid := &page.Grid{Head: []string{"Exchange", "Call", "HTTP", "Bytes", "Fault"}, Flexible: []int{1}}
	for _, call := range v.card.Calls {
		name := call.Call
		if call.Role != "" {
			name += " (" + string(call.Role) + ")"
		}
		exchange := strconv.Itoa(call.Exchange)
		grid.Add(page.Cells(exchange, name, strconv.Itoa(call.Status), strconv.Itoa(call.Bytes), call.Fault)...)
	}
	grid.DropEmptyColumns()
	return page.Section{ID: "calls", Title: "Calls made", Grid: grid}
}
