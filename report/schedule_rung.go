package report

import (
	"fmt"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

const scheduledBreachesTitle = "Breaches"

func (s Schedule) alerts() (alerts []page.Item) {
	alert := func(label, text string) {
		alerts = append(alerts, page.Item{Label: label, Tone: page.Bad, Text: text})
	}
	if count := len(s.Card.Breaches); count > 0 {
		alert("In breach", fmt.Sprintf("The seller publishes %s more harshly than it agreed in writing. See %q.",
			wording.Count(count, "term"), scheduledBreachesTitle))
	}
	if s.Card.Sandbox {
		alert("Simulated", "The seller's agent marks these products as test data. Its real terms may differ.")
	}
	for _, finding := range s.Card.Checks {
		if len(finding.Tools) > 0 {
			alert("Danger", "The seller's agent labels as harmless a request that can spend money or change a buy.")
		}
	}
	return alerts
}

func (s Schedule) badge() *page.Badge {
	rung := s.Card.ReliedRung()
	if rung == 0 {
		return &page.Badge{Caption: "No rung"}
	}
	return &page.Badge{Label: "Rung", Figure: rungLabel(rung), Caption: rung.Name()}
}

func (s Schedule) headline() string {
	rung := s.Card.ReliedRung()
	if rung == 0 {
		return fmt.Sprintf("No terms could be recorded from the seller's agent (%s). "+
			"That is no finding against its terms.", statusInWords(s.Card.Status))
	}
	return fmt.Sprintf("These terms support rung %d of %d: the buyer's software agent may %s.",
		rung, rungs.Top, rung.May())
}

func (s Schedule) summary() []page.Pair {
	card := s.Card
	if card.Cost == nil {
		return nil
	}
	cost := wording.Capitalise(card.Cost.String()) + "."
	if card.ReliedRung() == proposeRung {
		cost += " A buy that is booked on hold is already binding."
	}
	return page.Stated(
		page.Pair{Label: "However", Text: s.hold(), Tone: page.Bad},
		page.Pair{Label: "This rests on", Text: s.basis()},
		page.Pair{Label: "A mistake costs", Text: cost},
	)
}

// hold says why the buyer's agent may do less than the rung allows, if that is so.
func (s Schedule) hold() string {
	switch {
	case len(s.Card.Breaches) > 0:
		return "Until the seller keeps to its written terms, a person must approve every buy and change."
	case !s.Card.Autonomy.Hold.IsZero():
		return "A person must approve every real buy and change."
	}
	return ""
}

// basis says how much of the rung is owed to the written terms.
func (s Schedule) basis() string {
	card := s.Card
	switch {
	case card.Documents == nil:
		return "The terms that the seller's agent publishes."
	case card.Documented == card.Ceiling:
		return "The published and the written terms."
	}
	return fmt.Sprintf("The published and the written terms. The published alone support rung %d (%s).",
		card.Ceiling, card.Ceiling.Name())
}

func (s Schedule) rungAndCost() page.Section {
	card := s.Card
	if card.Cost == nil {
		return page.Section{}
	}
	section := page.Section{ID: "schedule-rung", Title: "The rung, and the cost of a mistake", Pairs: page.Stated(
		page.Pair{Label: "Buyer's agent may", Text: permissionsForCounsel(card.Autonomy.Alone)},
		page.Pair{Label: "Only a person may", Text: permissionsForCounsel(card.Autonomy.NeedsPerson)},
		page.Pair{Label: fmt.Sprintf("Rung %d needs", card.ReliedRung()+1), Text: s.nextRungNeeds()},
		page.Pair{Label: "A mistake costs", Text: s.cost()},
	)}
	note := "The rungs run from 1, where the buyer's agent only reads, to 5, where it moves money unattended. " +
		"A mistake is a bad buy that the buyer leaves by the cheapest way."
	if len(card.Groups) > 1 {
		note += " Where products differ, the lowest rung and the highest cost are given."
	}
	section.Notes = []string{note}
	return section
}

// permissionsForCounsel words permissions without addressing the buyer, as the scorecard does.
func permissionsForCounsel(permissions []rungs.Permission) string {
	clauses := make([]wording.Message, len(permissions))
	for i, permission := range permissions {
		clauses[i] = permission.Text
		if permission.Unlimited {
			meaning := wording.Verbatim(terms.Action{Name: permission.Action}.Meaning())
			clauses[i] = wording.Say("%s (the seller sets no upper limit)", meaning)
		}
	}
	return wording.Sentence(wording.Join("; ", clauses...)).String()
}

// nextRungNeeds names the conditions that stand before the next rung, if there are any.
func (s Schedule) nextRungNeeds() string {
	checks := s.Card.Checks
	if s.Card.Documents != nil {
		checks = s.Card.Documents.Checks
	}
	var needs []wording.Message
	for _, finding := range checks {
		rule := finding.Rule()
		if finding.Outcome.Passes() || !rule.NeededFor(s.Card.ReliedRung()+1) {
			continue
		}
		state := finding.Outcome.InWords()
		if rule.Whom() != rungs.TheSeller {
			state = "a matter for the buyer"
		}
		needs = append(needs, wording.Say(rule.Noun()+" (%s)", state))
	}
	return wording.Sentence(wording.Join("; ", needs...)).String()
}

func (s Schedule) cost() string {
	cost := s.Card.Cost
	figure := wording.Say("%s", cost.Figure())
	if !cost.Known {
		figure = wording.Say("up to %s, because %s", cost.Figure(), cost.WhyUnknown())
	}
	return wording.Join(" ", wording.Sentence(figure), wording.Sentence(cost.Stopping()), s.Card.Assumptions()).String()
}

func (s Schedule) breaches() page.Section {
	section := page.Section{ID: "schedule-breaches", Title: scheduledBreachesTitle}
	breaches := s.Card.Breaches
	for _, breach := range breaches[:min(len(breaches), maxPublishedRows)] {
		section.Items = append(section.Items, page.Item{Number: len(section.Items) + 1, Text: breach.Text.String()})
	}
	if more := len(breaches) - len(section.Items); more > 0 {
		section.Notes = []string{fmt.Sprintf("The other %d are on %s.", more, inExhibit)}
	}
	return section
}
