package terms

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/probe/adcp"
)

// Bound names a limit, as AdCP's constraints do.
type Bound string

// The bounds.
const (
	MaxDeltaPercent   Bound = "max_delta_percent"
	MaxDeltaAmount    Bound = "max_delta_amount"
	MinResultAmount   Bound = "min_result_amount"
	MaxResultAmount   Bound = "max_result_amount"
	MaxChange         Bound = "max_change"
	MinimumNotice     Bound = "minimum_notice"
	EarliestResult    Bound = "earliest_result"
	LatestResult      Bound = "latest_result"
	MaxAdditions      Bound = "max_additions"
	MaxRemovals       Bound = "max_removals"
	MaxResultCount    Bound = "max_result_count"
	EarliestEffective Bound = "earliest_effective_at"
	LatestEffective   Bound = "latest_effective_at"
	InWords           Bound = "limit" // written text, for an action that AdCP has no bounds for
)

// BoundsOf lists the bounds that an action of this kind can carry.
func BoundsOf(kind adcp.ActionKind) []Bound {
	switch kind {
	case adcp.BudgetAction:
		return []Bound{MaxDeltaPercent, MaxDeltaAmount, MinResultAmount, MaxResultAmount}
	case adcp.FlightAction:
		return []Bound{MaxChange, MinimumNotice, EarliestResult, LatestResult}
	case adcp.PackageAction:
		return []Bound{MaxAdditions, MaxRemovals, MaxResultCount}
	case adcp.TimingAction:
		return []Bound{MinimumNotice, EarliestEffective, LatestEffective}
	case adcp.DeliveryAction:
		return []Bound{InWords}
	}
	return nil
}

// changeBounds lists the bounds on the size of one change. Each bounds the action by itself.
func changeBounds(action string) []Bound {
	spec, _ := adcp.FindAction(action)
	switch {
	case spec.Kind == adcp.BudgetAction:
		return []Bound{MaxDeltaPercent, MaxDeltaAmount}
	case spec.Kind == adcp.FlightAction:
		return []Bound{MaxChange}
	case spec.Kind == adcp.PackageAction && spec.Direction == adcp.Up:
		return []Bound{MaxAdditions}
	case spec.Kind == adcp.PackageAction:
		return []Bound{MaxRemovals}
	case spec.Kind == adcp.DeliveryAction:
		return []Bound{InWords}
	}
	return nil
}

// resultBounds returns the bounds on how high and how low a change can leave the buy.
func resultBounds(kind adcp.ActionKind) (upper, lower Bound) {
	switch kind {
	case adcp.BudgetAction:
		return MaxResultAmount, MinResultAmount
	case adcp.FlightAction:
		return LatestResult, EarliestResult
	case adcp.PackageAction:
		return MaxResultCount, ""
	}
	return "", ""
}

// Measure is what a bound is counted in, and so which field of a Limit holds it.
type Measure int

// The measures.
const (
	ByText Measure = iota
	ByRate
	ByMoney
	ByPeriod
	ByMoment
	ByCount
)

// Measure returns what the bound is counted in.
func (b Bound) Measure() Measure {
	switch b {
	case MaxDeltaPercent:
		return ByRate
	case MaxDeltaAmount, MinResultAmount, MaxResultAmount:
		return ByMoney
	case MaxChange, MinimumNotice:
		return ByPeriod
	case EarliestResult, LatestResult, EarliestEffective, LatestEffective:
		return ByMoment
	case MaxAdditions, MaxRemovals, MaxResultCount:
		return ByCount
	}
	return ByText
}

// IsFloor reports whether a greater value leaves the buyer less room.
func (b Bound) IsFloor() bool {
	return b == MinResultAmount || b == MinimumNotice || b == EarliestResult || b == EarliestEffective
}

// Limit is one bound on an action. Only the field for its bound's Measure is set.
type Limit struct {
	Bound  Bound
	Rate   Rate
	Money  Money
	Period Period
	Moment time.Time
	Count  int64
	Text   string
	Source *Source
}

// ParseLimit reads a limit from a plain value, and its currency or unit of time.
func ParseLimit(bound Bound, value, unit string) (Limit, bool) {
	limit := Limit{Bound: bound}
	ok := true
	switch bound.Measure() {
	case ByRate:
		percent, isNumber := ParseNumber(value)
		limit.Rate = Percent(percent)
		ok = isNumber
	case ByMoney:
		limit.Money.Amount, ok = ParseNumber(value)
		limit.Money.Currency = Currency(unit)
	case ByPeriod:
		limit.Period, ok = ParsePeriod(value, Unit(unit))
	case ByMoment:
		limit.Moment, ok = ParseMoment(value)
	case ByCount:
		limit.Count, ok = parseCount(value)
	case ByText:
		limit.Text = value
	}
	return limit, ok
}

// ParseMoment reads RFC 3339, which unlike package time allows small letters and a leap second.
func ParseMoment(text string) (time.Time, bool) {
	moment, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(text), ":59:60", ":59:59", 1))
	return moment, err == nil
}

// parts returns what ParseLimit takes.
func (l Limit) parts() (value, unit string) {
	switch l.Bound.Measure() {
	case ByRate:
		return l.Rate.Percent().String(), ""
	case ByMoney:
		return l.Money.Amount.String(), string(l.Money.Currency)
	case ByPeriod:
		return strconv.FormatInt(l.Period.Count(), 10), string(l.Period.Unit())
	case ByMoment:
		return l.Moment.Format(time.RFC3339Nano), ""
	case ByCount:
		return strconv.FormatInt(l.Count, 10), ""
	}
	return l.Text, ""
}

// String describes the limit: "up to 10%", "after notice of 2 days".
func (l Limit) String() string {
	day := DayOf(l.Moment).InWords
	switch l.Bound {
	case MaxDeltaPercent:
		return "up to " + l.Rate.String()
	case MaxDeltaAmount:
		return "up to " + l.Money.String()
	case MinResultAmount:
		return "to no less than " + l.Money.String()
	case MaxResultAmount:
		return "to no more than " + l.Money.String()
	case MaxChange:
		return "up to " + l.Period.String()
	case MinimumNotice:
		return "after notice of " + l.Period.String()
	case EarliestResult:
		return "to no earlier than " + day()
	case LatestResult:
		return "to no later than " + day()
	case MaxAdditions:
		return "up to " + strconv.FormatInt(l.Count, 10) + " added"
	case MaxRemovals:
		return "up to " + strconv.FormatInt(l.Count, 10) + " removed"
	case MaxResultCount:
		return "to no more than " + strconv.FormatInt(l.Count, 10) + " packages"
	case EarliestEffective:
		return "from " + day()
	case LatestEffective:
		return "until " + day()
	}
	return l.Text
}

// Limits are the bounds on one action. All of them apply.
type Limits []Limit

// Find returns the limit with this bound.
func (l Limits) Find(bound Bound) (Limit, bool) {
	i := slices.IndexFunc(l, func(limit Limit) bool { return limit.Bound == bound })
	if i < 0 {
		return Limit{}, false
	}
	return l[i], true
}

// Has reports whether there is a limit with this bound.
func (l Limits) Has(bound Bound) bool {
	_, found := l.Find(bound)
	return found
}

func (l Limits) String() string {
	texts := make([]string, len(l))
	for i, limit := range l {
		texts[i] = limit.String()
	}
	return strings.Join(texts, ", ")
}

// maxLimits bounds the limits that are kept for one action, where products give
// them in many currencies or wordings.
const maxLimits = 12

// Tightened adds more limits, in place. Of two that have an order, it keeps the harsher.
func (l Limits) Tightened(more Limits) Limits {
	for _, limit := range more {
		i := slices.IndexFunc(l, func(k Limit) bool {
			return compareLimits(k, limit) != Unordered
		})
		switch {
		case i < 0 && len(l) < maxLimits:
			l = append(l, limit)
		case i >= 0 && compareLimits(l[i], limit) == Harsher:
			l[i] = limit
		}
	}
	return l
}
