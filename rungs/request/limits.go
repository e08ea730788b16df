package request

import (
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// The units of a limit, beside currencies.
const (
	UnitPercent  = "percent"
	UnitSeconds  = "seconds"
	UnitPackages = "packages"
	UnitTime     = "unix_time"
)

// apply adds a limit to an action, and asks for a person if the request passes it.
func (j *judge) apply(action *Action, limit Limit) {
	action.Limits = append(action.Limits, limit)
	if !limit.Within {
		j.object(action, OverLimit, "%s", limit.Text)
	}
}

// measure sets one of the seller's limits against an action. A limit includes its edge.
func (c *change) measure(limit terms.Limit, action *Action, taken *step) Limit {
	measured := Limit{Name: string(limit.Bound), Origin: string(terms.Published)}
	if limit.Source != nil {
		measured.Origin = string(limit.Source.Origin)
	}
	measured.Allowed, measured.Unit = c.valueOf(limit)
	measured.Asked = c.asked(limit, action, taken)
	if measured.Asked == nil {
		measured.Text = wording.Say("the change cannot be measured against the limit in %s (%s)", limit.Source, limit)
		return measured
	}
	comparison := measured.Asked.Cmp(measured.Allowed)
	if limit.Bound.IsFloor() {
		comparison = -comparison
	}
	measured.Within = comparison <= 0
	if measured.Unit == UnitPercent {
		measured.Asked = roundedUp(measured.Asked)
	}
	measured.Text = wording.Say("%s is %s the limit in %s (%s)",
		c.describeAsked(limit.Bound, *measured.Asked), withinOrPast(measured.Within), limit.Source, limit)
	return measured
}

func withinOrPast(within bool) string {
	if within {
		return "within"
	}
	return "past"
}

func (c *change) valueOf(limit terms.Limit) (decimal.Decimal, string) {
	switch limit.Bound.Measure() {
	case terms.ByRate:
		return limit.Rate.Percent(), UnitPercent
	case terms.ByMoney:
		return limit.Money.Amount, string(limit.Money.Currency.Among([]terms.Currency{c.Currency}))
	case terms.ByMoment:
		return unixTime(limit.Moment), UnitTime
	case terms.ByCount:
		return decimal.NewFromInt(limit.Count), UnitPackages
	}
	start, end := c.buy.Flight()
	if limit.Period.Unit() == terms.Campaign && limit.Bound == terms.MaxChange {
		return between(start, end), UnitSeconds
	}
	return decimal.NewFromInt(limit.Period.Seconds()), UnitSeconds
}

func unixTime(moment time.Time) decimal.Decimal { return between(time.Unix(0, 0), moment) }

// asked returns what the request asks in a limit's own unit, or nil if that is not known.
func (c *change) asked(limit terms.Limit, action *Action, taken *step) *decimal.Decimal {
	if limit.Bound.Measure() == terms.ByMoney && (c.Currency == "" || !limit.Money.Currency.CanBe(c.Currency)) {
		return nil
	}
	switch limit.Bound {
	case terms.MaxDeltaPercent:
		return taken.percent
	case terms.MaxDeltaAmount:
		return action.Size.Amount
	case terms.MinResultAmount, terms.MaxResultAmount:
		if taken.result == nil {
			return nil
		}
		return new(harder(limit.Bound, *c.buy.Budget, *taken.result))
	case terms.MaxAdditions, terms.MaxRemovals:
		return new(decimal.NewFromInt(int64(action.Size.Packages)))
	case terms.MaxResultCount:
		return new(decimal.NewFromInt(int64(taken.count)))
	case terms.EarliestEffective, terms.LatestEffective:
		return new(unixTime(c.buy.At))
	case terms.MinimumNotice:
		if action.Name == terms.Pause || action.Name == terms.Resume {
			return &decimal.Zero // it is to take effect at once
		}
	}
	return c.furthest(limit.Bound, taken.moves)
}

// furthest measures each date that moves, and returns the one that tries the limit most.
func (c *change) furthest(bound terms.Bound, moves []dateMove) *decimal.Decimal {
	var worst *decimal.Decimal
	for _, move := range moves {
		value := harder(bound, unixTime(move.before), unixTime(move.after))
		switch bound {
		case terms.MaxChange:
			value = between(move.before, move.after).Abs()
		case terms.MinimumNotice:
			// The change is first felt on the earlier of the two dates.
			value = decimal.Min(between(c.buy.At, move.before), between(c.buy.At, move.after))
			value = decimal.Max(value, decimal.Zero)
		}
		if worst != nil {
			value = harder(bound, *worst, value)
		}
		worst = &value
	}
	return worst
}

// harder returns whichever of two values tries a limit more. A bound on the result is tried by
// the present value too: if a buy starts outside it, a larger change must not be the one that passes.
func harder(bound terms.Bound, a, b decimal.Decimal) decimal.Decimal {
	if bound.IsFloor() {
		return decimal.Min(a, b)
	}
	return decimal.Max(a, b)
}

func (c *change) describeAsked(bound terms.Bound, asked decimal.Decimal) wording.Message {
	moment := time.Unix(asked.IntPart(), 0).UTC().Format("2 January 2006, 15:04:05 UTC")
	switch bound {
	case terms.MaxDeltaPercent:
		return wording.Say("a change of %s", terms.Percent(asked))
	case terms.MaxDeltaAmount:
		return wording.Say("a change of %s", c.money(asked))
	case terms.MinResultAmount, terms.MaxResultAmount:
		return wording.Say("a total of %s", c.money(asked))
	case terms.MaxChange:
		return wording.Say("a move of %s", periodOf(asked))
	case terms.MinimumNotice:
		return wording.Say("notice of %s", periodOf(asked))
	case terms.EarliestResult, terms.LatestResult:
		return wording.Say("a date of %s", moment)
	case terms.EarliestEffective, terms.LatestEffective:
		return wording.Say("the present time, %s,", moment)
	}
	return wording.Verbatim(wording.Count(int(asked.IntPart()), "package"))
}

func (j *judge) money(amount decimal.Decimal) string {
	return terms.Money{Amount: amount, Currency: j.Currency}.Exact()
}
