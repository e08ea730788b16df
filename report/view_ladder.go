package report

import (
	"fmt"
	"slices"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// proposeRung is the rung at which an agent books a buy on hold.
const proposeRung rungs.Rung = 2

// bindingNote goes wherever rung 2 is stated, since "on hold" sounds free and is not.
func bindingNote(card *rungs.Scorecard) string {
	if card.Cost == nil {
		return "A buy on hold is already binding."
	}
	return fmt.Sprintf("A buy on hold is already binding: a mistake costs %s.", card.Cost)
}

func rungName(rung rungs.Rung) string { return fmt.Sprintf("%d %s", rung, rung.Name()) }

// stepStatus returns how a rung stands, as a cell of the table and as a state of the picture.
func (v view) stepStatus(step rungs.Step) (page.Cell, page.StairState) {
	cell := page.Cell{Text: step.Outcome.InWords(), Tone: toneOf(step.Outcome)}
	switch {
	case step.Outcome == rungs.Met:
		return cell, page.Verified
	case v.isDocumented(step):
		return page.Cell{Text: "in writing only", Tone: page.Unsure}, page.Documented
	case step.Outcome == rungs.Unknown:
		return cell, page.Unseen
	}
	return cell, page.Unmet
}

// isDocumented reports whether the buyer's answers settle all that a rung needs.
func (v view) isDocumented(step rungs.Step) bool {
	if v.card.Documents == nil || step.Rung > v.card.Documented {
		return false
	}
	fails := func(gate string) bool { return !rungs.FindingIn(v.card.Documents.Checks, gate).Outcome.Passes() }
	return !slices.ContainsFunc(step.Needs, fails)
}

// ladder is the ceiling table.
func (v view) ladder() page.Section {
	grid := &page.Grid{Head: []string{"Rung", "Your agent may", "Status", "Why"}, Flexible: []int{1, 2, 3}}
	for _, step := range v.card.Ladder {
		status, _ := v.stepStatus(step)
		why := v.word(step.Evidence, step.Note)
		grid.Add(page.Cell{Text: rungName(step.Rung)}, page.Cell{Text: step.May}, status, page.Cell{Text: why})
	}
	return page.Section{ID: "ladder", Title: "The ceiling", Grid: grid}
}

// staircase is the ceiling as a picture, on a document's first page.
func (v view) staircase() page.Section {
	if !v.sawAnything() {
		return page.Section{}
	}
	section := page.Section{ID: "rungs", Title: "The five rungs", Pairs: v.twoThingsGraded().Pairs}
	section.Pairs = append(section.Pairs, page.Stated(v.best(), v.possible())...)
	for _, step := range v.card.Ladder {
		status, state := v.stepStatus(step)
		stair := page.Stair{Name: rungName(step.Rung), State: state, Status: status.Text, Text: step.May}
		stair.Note = "Undo: " + step.Undo + "."
		if step.Rung == proposeRung {
			stair.Note = bindingNote(v.card)
		}
		switch step.Rung {
		case v.card.Ceiling:
			stair.Flag = "Ceiling"
		case v.card.Documented:
			stair.Flag = "In writing"
		}
		section.Stairs = append(section.Stairs, stair)
	}
	return section
}

// twoThingsGraded shows apart what the agent may write and when a person looks, so that
// a way out at a known price is seen even on a seller at rung 1.
func (v view) twoThingsGraded() page.Section {
	if v.card.Status != rungs.Scored {
		return page.Section{}
	}
	return page.Section{Title: "The rungs grade two things", Pairs: []page.Pair{
		{Label: "What your agent may change", Text: v.card.Dials.WriteText},
		{Label: "When a person must check", Text: v.card.Dials.ReviewText},
	}}
}

func (v view) best() page.Pair {
	card := v.card
	if card.Best <= card.Ceiling {
		return page.Pair{}
	}
	text := v.say("Rung %d, on %d of %s. Score only those that you would buy, with %s.",
		card.Best, card.BestCount, wording.Count(len(card.Products), "product"), wording.Products)
	if len(card.Options.Products) > 0 {
		text = v.say("Rung %d, on %d of the %d that you named.", card.Best, card.BestCount, len(card.Products))
	}
	return page.Pair{Label: "Best products", Text: text}
}

func (v view) possible() page.Pair {
	if v.card.Possible <= v.card.Ceiling {
		return page.Pair{}
	}
	text := fmt.Sprintf("Rung %d, if all that could not be seen turns out well.", v.card.Possible)
	return page.Pair{Label: "Possible", Text: text}
}

// fields is the table of the six fields.
func (v view) fields() page.Section {
	grid := &page.Grid{Head: []string{"Field", "What it is for", "This seller"}, Flexible: []int{1}}
	var newer []string // than the seller's release
	for _, field := range v.card.Fields {
		seen := page.Cell{Text: field.Seen, Tone: toneOf(field.Outcome)}
		grid.Add(page.Cell{Text: field.Name}, page.Cell{Text: field.Meaning}, seen)
		if !field.InRelease {
			newer = append(newer, field.Name)
		}
	}
	section := page.Section{ID: "fields", Title: "The six fields", Grid: grid}
	protocol := "AAMP"
	if v.card.Release.Yardstick != "" {
		protocol = "AdCP " + v.card.Release.Yardstick
		section.Title += ", against " + protocol
	}
	if len(newer) > 0 {
		section.Notes = []string{fmt.Sprintf("%s has no place for %s.", protocol, wording.List(newer, len(newer)))}
	}
	return section
}
