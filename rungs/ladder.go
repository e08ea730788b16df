package rungs

import (
	"fmt"
	"slices"
	"strings"
)

// Top is the highest rung.
const Top Rung = 5

var rungTexts = [Top + 1]struct{ name, may, undo string }{
	1: {"Read", "read catalogues and delivery", "correct a report"},
	2: {"Propose", "assemble a buy and stop before spend", "discard the draft"},
	3: {"Envelope", "change a live buy within stated limits", "change it back"},
	4: {"Post-hoc", "commit spend, reviewed afterwards", "cancel, at a known price"},
	5: {"Unattended", "reallocate up to the plan total", "none below the cap"},
}

// Name returns the rung's name, such as "Envelope".
func (r Rung) Name() string { return rungTexts[min(max(r, 0), Top)].name }

// May says what the buying agent may do on the rung.
func (r Rung) May() string { return rungTexts[min(max(r, 0), Top)].may }

// Undo says how a mistake on the rung is put right.
func (r Rung) Undo() string { return rungTexts[min(max(r, 0), Top)].undo }

// neededFor reports whether a rung needs this gate. Rung 2 never blocks rung 3,
// because a buyer can always hold a write on its own side.
func (r *Rule) neededFor(rung Rung) bool {
	return slices.ContainsFunc(r.Rungs, func(own Rung) bool { return own == rung || own >= 3 && own < rung })
}

// blockers returns the findings that stand before a rung, the unmet ones first.
func blockers(findings []Finding, rung Rung) (blocking []Finding) {
	for _, outcome := range []Outcome{Unmet, Unknown} {
		for _, f := range findings {
			if f.Outcome == outcome && f.Rule().neededFor(rung) {
				blocking = append(blocking, f)
			}
		}
	}
	return blocking
}

// shut holds the rungs that some gate closes, by what is known and by what is possible.
type shut struct{ now, always [Top + 1]bool }

// with returns s with the rungs that these gates close.
func (s shut) with(gates []Finding) shut {
	for i := range gates {
		gate := &gates[i]
		if gate.Outcome.Passes() {
			continue
		}
		for rung, rule := Rung(2), gate.Rule(); rung <= Top; rung++ {
			if rule.neededFor(rung) {
				s.now[rung], s.always[rung] = true, s.always[rung] || gate.Outcome == Unmet
			}
		}
	}
	return s
}

// climb returns the highest rung whose gates all pass, and the highest if every
// unknown turned out met.
func (s shut) climb() (ceiling, possible Rung) {
	for rung := Rung(1); rung <= Top; rung++ {
		if !s.now[rung] {
			ceiling = rung
		}
		if !s.always[rung] {
			possible = rung
		}
	}
	return ceiling, possible
}

// Step is one row of the ceiling table.
type Step struct {
	Rung     Rung     `json:"rung"`
	Name     string   `json:"name"`
	May      string   `json:"may"`
	Undo     string   `json:"undo"`
	Outcome  Outcome  `json:"outcome"`  // for the whole scope
	Products int      `json:"products"` // how many reach it
	Evidence string   `json:"evidence"`
	Note     string   `json:"note,omitzero"`
	Needs    []string `json:"needs"` // every gate that stands before it
	Asks     []string `json:"asks"`  // what to ask for, beyond the rungs below
}

func ladder(card *Scorecard) []Step {
	steps := make([]Step, Top)
	asked := map[string]bool{}
	for rung := Rung(1); rung <= Top; rung++ {
		step := &steps[rung-1]
		*step = Step{Rung: rung, Name: rung.Name(), May: rung.May(), Undo: rung.Undo(), Outcome: Met}
		for _, group := range card.Groups {
			if group.Ceiling >= rung {
				step.Products += group.Count
			}
		}
		blocking := blockers(card.Checks, rung)
		for _, f := range blocking {
			step.Needs = append(step.Needs, f.ID)
			// With no catalogue, the products' gates wait for it; there is nothing else to ask.
			if waits := card.Ceiling == 0 && f.Outcome == Unknown && rung > 1; rung > card.Ceiling && !asked[f.Ask] && !waits {
				asked[f.Ask], step.Asks = true, append(step.Asks, f.Ask)
			}
		}
		if len(blocking) > 0 {
			step.Outcome = blocking[0].Outcome
		}
		step.Evidence = stepEvidence(card, rung, blocking)
	}
	if steps[1].Note = "A buy booked paused is already a commitment."; steps[1].Outcome != Met {
		steps[1].Note = "Never blocks rung 3: you can hold a write on your own side."
	}
	return steps
}

func stepEvidence(card *Scorecard, rung Rung, blocking []Finding) string {
	if rung == 1 {
		return card.Check(catalogueGate.ID).Detail
	}
	label := func(f Finding) string {
		switch {
		case f.Outcome == Unknown:
			return "Not seen"
		case f.Reason == ReasonNotInAAMP:
			return "Not in AAMP"
		case f.Outcome == Met:
			return "Seen"
		case f.Reason == ReasonAbsent || f.Reason == ReasonNotInRelease:
			return "Not shown"
		}
		return "Falls short"
	}
	own := slices.DeleteFunc(slices.Clone(blocking), func(f Finding) bool { return !slices.Contains(f.Rule().Rungs, rung) })
	inherited := len(own) < len(blocking)
	if len(own) == 0 {
		own = slices.DeleteFunc(slices.Clone(card.Checks), func(f Finding) bool { return f.Outcome != Met || !slices.Contains(f.Rule().Rungs, rung) })
	}
	var labels, sentences []string
	titles := map[string][]string{}
	for _, f := range own {
		if titles[label(f)] == nil {
			labels = append(labels, label(f))
		}
		titles[label(f)] = append(titles[label(f)], strings.ToLower(f.Rule().Title))
	}
	for _, name := range labels {
		sentences = append(sentences, name+": "+strings.Join(titles[name], ", ")+".")
	}
	if inherited {
		sentences = append(sentences, fmt.Sprintf("Needs rung %d first.", rung-1))
	}
	return strings.Join(sentences, " ")
}

// Dials shows apart what the agent may write, and when a person must look.
type Dials struct {
	Write       Rung    `json:"write"` // 1, 2, 3 or 5
	WriteText   string  `json:"write_text"`
	Review      Outcome `json:"review"` // met when review may wait until after the spend
	ReviewText  string  `json:"review_text"`
	PricedExits int     `json:"priced_exits"` // products that can be stopped and left at a known price
}

func dials(card *Scorecard) Dials {
	d := Dials{Write: card.Ceiling, Review: worst([]Finding{card.Check(exitGate.ID), card.Check(cancellationGate.ID)}).Outcome}
	if d.Write == 4 {
		d.Write = 3
	}
	priced := 0
	for _, group := range card.Groups {
		if FindingIn(group.Checks, cancellationGate.ID).Outcome == Met {
			if priced += group.Count; FindingIn(group.Checks, exitGate.ID).Outcome == Met {
				d.PricedExits += group.Count
			}
		}
	}
	total := Count(len(card.Products), "product")
	d.WriteText = [Top + 1]string{
		0: "Not known without a catalogue.", 1: "Nothing: it may only read.", 2: "A buy that is held before delivery.",
		3: "Changes to a live buy, within stated limits.", 5: "Reallocations, up to the plan total.",
	}[d.Write]
	switch {
	case card.Ceiling == 0:
		d.ReviewText = "Before any spend: no terms were seen."
	case d.Review == Met && card.Ceiling < 4:
		d.ReviewText = "Before any spend, until rung 3 is verified. There is already a way to stop, at a known price (" + card.WorstTerm() + ")."
	case d.Review == Met:
		d.ReviewText = "Review can wait until after the spend: there is a way to stop, at a known price (" + card.WorstTerm() + ")."
	case d.PricedExits > 0:
		d.ReviewText = fmt.Sprintf("Before any spend, though %d of %s can be stopped at a known price.", d.PricedExits, total)
	case priced > 0:
		d.ReviewText = fmt.Sprintf("Before any spend: cancelling has a price on %d of %s, but no way to stop was seen.", priced, total)
	default:
		d.ReviewText = "Before any spend: no undo below the whole budget was seen."
	}
	return d
}
