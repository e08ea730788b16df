package rungs

import (
	"github.com/shopspring/decimal"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Cost is what is gone if the agent makes a bad buy and the buyer leaves by the cheapest way.
type Cost struct {
	Share  terms.Rate   `json:"share"`           // of the budget
	Amount *terms.Money `json:"amount,omitzero"` // only with a budget
	// Known is false where Share and Amount are only the most that it can be, for the reason in Gap.
	Known bool       `json:"known"`
	Gap   terms.Gap  `json:"gap,omitzero"`
	Stop  terms.Stop `json:"stop"`
	// Listed reports whether there is a list of actions, without which Stop says nothing.
	Listed bool `json:"listed"`
}

// CostOf returns the cost of a mistake on a buy under these terms.
func CostOf(t terms.Terms, buy terms.Buy) Cost { return summariseCost(t, buy, t.CostOf(buy)) }

func summariseCost(t terms.Terms, buy terms.Buy, worked terms.Cost) Cost {
	cost := Cost{
		Share:  worked.Share,
		Known:  worked.Known(),
		Gap:    worked.Gap,
		Stop:   worked.Stop,
		Listed: t.ActionsSeen.State == terms.Stated,
	}
	if buy.Budget != nil {
		cost.Amount = &terms.Money{Amount: worked.Total, Currency: worked.Currency}
	}
	return cost
}

// String gives the figure: "29,250 USD", "up to 90,000 USD" or "32.5% of the budget".
func (c Cost) String() string {
	if !c.Known {
		return "up to " + c.Figure()
	}
	return c.Figure()
}

// Figure gives the amount or the share, without saying whether it is known.
func (c Cost) Figure() string {
	switch {
	case c.Amount != nil:
		return c.Amount.String()
	case !c.Known && c.Share.Fraction().Equal(decimal.NewFromInt(1)):
		return "the whole budget"
	}
	return c.Share.String() + " of the budget"
}

// WhyUnknown is a clause that follows "because". It says nothing if the cost is known.
func (c Cost) WhyUnknown() wording.Message {
	switch c.Gap {
	case terms.NoPolicy:
		return say("the price of cancelling is not known")
	case terms.OtherCurrency:
		return say("the cancellation fee is in another currency, and is not converted")
	case terms.NoList:
		return say("nothing says that a live buy can be cancelled")
	case terms.NoCancel:
		return say("a live buy cannot be cancelled")
	case terms.NoStopTime:
		return say("no time is promised for stopping")
	case terms.NoBudget:
		return say("a fixed fee cannot be weighed without %s", wording.Budget)
	}
	return wording.Message{}
}

// Stopping is a clause that says how long it takes to stop a live buy.
func (c Cost) Stopping() wording.Message {
	switch {
	case !c.Listed:
		return say("how long stopping takes is not known")
	case !c.Stop.Offered:
		return say("a live buy cannot be stopped")
	case !c.Stop.Promised():
		return say("stopping %s", timeTaken(c.Stop.Time))
	}
	takes := timeTaken(c.Stop.Time)
	switch {
	case !c.Stop.CancelOffered:
		return say("pausing %s", takes)
	case terms.CompareWaits(c.Stop.Time, c.Stop.CancelTime) == terms.Harsher:
		return say("pausing %s, but cancelling %s", takes, timeTaken(c.Stop.CancelTime))
	}
	return say("stopping %s", takes)
}

func timeTaken(promised terms.Period) wording.Message {
	switch {
	case promised.IsZero():
		return say("waits for the seller, with no promised time")
	case promised.Equal(terms.NoTime):
		return say("takes effect at once")
	}
	return say("takes up to %s", promised)
}

// HigherThan ranks costs by amount or share, and then an unknown above a known one.
func (c Cost) HigherThan(other Cost) bool {
	comparison := c.Share.Compare(other.Share)
	if c.Amount != nil && other.Amount != nil {
		comparison = c.Amount.Amount.Cmp(other.Amount.Amount) // both are parts of one budget
	}
	if comparison != 0 {
		return comparison > 0
	}
	return !c.Known && other.Known
}

func (c Cost) slowerThan(other Cost) bool {
	if c.Stop.Offered != other.Stop.Offered {
		return other.Stop.Offered
	}
	return terms.CompareWaits(other.Stop.Time, c.Stop.Time) == terms.Harsher
}

func (c Cost) slowerToCancelThan(other Cost) bool {
	if c.Stop.CancelOffered != other.Stop.CancelOffered {
		return other.Stop.CancelOffered
	}
	return terms.CompareWaits(other.Stop.CancelTime, c.Stop.CancelTime) == terms.Harsher
}

// priceMistakes gives each group its cost, and the card the highest cost with the slowest stop.
func priceMistakes(card *Scorecard) {
	buy := card.Buy()
	var highest, slowest, slowestToCancel Cost
	for i, group := range card.Groups {
		relied := group.ReliedTerms()
		worked := relied.CostOf(buy)
		group.Cost = summariseCost(relied, buy, worked)
		if buy.Budget != nil && group.Undo == nil {
			group.Undo = undoOf(relied, buy, worked)
		}
		if i == 0 || group.Cost.HigherThan(highest) {
			highest = group.Cost
		}
		if i == 0 || group.Cost.slowerThan(slowest) {
			slowest = group.Cost
		}
		if i == 0 || group.Cost.slowerToCancelThan(slowestToCancel) {
			slowestToCancel = group.Cost
		}
	}
	if len(card.Groups) > 0 {
		highest.Stop = slowest.Stop
		highest.Stop.CancelOffered = slowestToCancel.Stop.CancelOffered
		highest.Stop.CancelNotice = slowestToCancel.Stop.CancelNotice
		highest.Stop.CancelTime = slowestToCancel.Stop.CancelTime
		highest.Listed = slowest.Listed
		card.Cost = &highest
	}
}
