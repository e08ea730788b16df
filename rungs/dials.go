package rungs

import (
	"fmt"

	"rungcheck/wording"
)

// Dials shows apart what the agent may write, and when a person must look.
type Dials struct {
	Write       Rung    `json:"write"` // 1, 2, 3 or 5
	WriteText   string  `json:"write_text"`
	Review      Outcome `json:"review"` // met when review may wait until after the spend
	ReviewText  string  `json:"review_text"`
	PricedExits int     `json:"priced_exits"` // products that can be stopped and left at a known price
}

func dialsOf(card *Scorecard) Dials {
	dials := Dials{Write: card.Ceiling, Review: worst(card.Check(exitGate.ID), card.Check(cancellationGate.ID)).Outcome}
	if dials.Write == 4 {
		dials.Write = 3 // rung 4 is about review, and lets the agent write nothing more
	}
	priced := 0
	for _, group := range card.Groups {
		if FindingIn(group.Checks, cancellationGate.ID).Outcome != Met {
			continue
		}
		priced += group.Count
		if FindingIn(group.Checks, exitGate.ID).Outcome == Met {
			dials.PricedExits += group.Count
		}
	}
	dials.WriteText = writeText(card, dials.Write)
	dials.ReviewText = reviewText(card, dials, priced)
	return dials
}

func writeText(card *Scorecard, write Rung) string {
	switch {
	case write == 0:
		return "Not known without a catalogue."
	case write == 1:
		return "Nothing: it may only read."
	case write == 2:
		return "A buy that it books on hold. " + wording.Sentence(holdIsBinding(card)).String()
	case write == Top:
		return "Reallocations, up to the plan total."
	case raisesSpendWithoutLimit(card):
		return "Changes to a live buy. On raising spend " + noSellerLimit + "."
	}
	return "Changes to a live buy, within stated limits."
}

func reviewText(card *Scorecard, dials Dials, priced int) string {
	total := wording.Count(len(card.Products), "product")
	wayOut := "a way to stop, at a known price (" + card.WorstTerm() + ")."
	switch {
	case card.Ceiling == 0:
		return "Before any spend: no terms were seen."
	case !card.Autonomy.Hold.IsZero():
		return "Before any spend. " + card.Autonomy.Hold.String()
	case dials.Review == Met && card.Ceiling < 4:
		return "Before any spend, until rung 3 is verified. There is already " + wayOut
	case dials.Review == Met:
		return "Review can wait until after the spend: there is " + wayOut
	case dials.PricedExits > 0:
		return fmt.Sprintf("Before any spend, though %d of %s can be stopped at a known price.", dials.PricedExits,
			total)
	case priced > 0:
		return fmt.Sprintf("Before any spend: cancelling has a price on %d of %s, but no quick way to stop.", priced,
			total)
	}
	return "Before any spend: no way out below the whole budget was seen."
}
