package terms

import (
	"cmp"
	"math"
)

// Order says how a term stands against an earlier one, for the buyer.
type Order string

// The orders.
const (
	Same      Order = "same"
	Milder    Order = "milder"
	Harsher   Order = "harsher"
	Unordered Order = "unordered" // it is harsher in some ways, or for some buys, and milder in others
)

// And returns the order of two changes taken together.
func (o Order) And(other Order) Order {
	switch {
	case o == Same:
		return other
	case other == Same || other == o:
		return o
	}
	return Unordered
}

// orderOfBurden turns a comparison of a new burden with the old one into an order.
func orderOfBurden(comparison int) Order {
	switch {
	case comparison > 0:
		return Harsher
	case comparison < 0:
		return Milder
	}
	return Same
}

// orderOfHaving returns the order of a change in whether the buyer has something.
func orderOfHaving(had, has bool) Order {
	switch {
	case had == has:
		return Same
	case had:
		return Harsher
	}
	return Milder
}

// CompareModes goes by the strictest mode, which is all that the buyer can count on,
// and then by the freest.
func CompareModes(was, now Modes) Order {
	wasFreest, wasStrictest := was.strictnessRange()
	nowFreest, nowStrictest := now.strictnessRange()
	return orderOfBurden(cmp.Or(cmp.Compare(nowStrictest, wasStrictest), cmp.Compare(nowFreest, wasFreest)))
}

func (m Modes) strictnessRange() (freest, strictest int) {
	freest = math.MaxInt
	for _, mode := range m {
		freest = min(freest, mode.strictness())
		strictest = max(strictest, mode.strictness())
	}
	return freest, strictest
}

// compareStatuses finds an action harsher when it is allowed in fewer statuses.
func compareStatuses(was, now Statuses) Order {
	order := Same
	if !now.allowAll(was) {
		order = order.And(Harsher)
	}
	if !was.allowAll(now) {
		order = order.And(Milder)
	}
	return order
}

// CompareWaits orders two promised times, or two notice periods. No promise is the harshest.
func CompareWaits(was, now Period) Order {
	if was.IsZero() || now.IsZero() {
		return orderOfHaving(!was.IsZero(), !now.IsZero())
	}
	return orderOfBurden(now.Compare(was))
}

// compareLimits finds a limit harsher when it leaves less room. Limits with different
// bounds, currencies or words have no order.
func compareLimits(was, now Limit) Order {
	growth, ordered := compareSizes(now, was)
	switch {
	case !ordered:
		return Unordered
	case was.Bound.IsFloor():
		return orderOfBurden(growth)
	}
	return orderOfBurden(-growth)
}

func compareSizes(a, b Limit) (int, bool) {
	if a.Bound != b.Bound {
		return 0, false
	}
	switch a.Bound.Measure() {
	case ByRate:
		return a.Rate.Compare(b.Rate), true
	case ByMoney:
		return a.Money.Compare(b.Money)
	case ByPeriod:
		return a.Period.Compare(b.Period), true
	case ByMoment:
		return a.Moment.Compare(b.Moment), true
	case ByCount:
		return cmp.Compare(a.Count, b.Count), true
	}
	return 0, a.Text == b.Text
}

// CompareFees orders two fees for any buy. A sum and a share between nothing and
// everything have no order, nor have sums in two currencies.
func CompareFees(was, now Fee) Order {
	wasShare, wasIsShare := was.Share()
	nowShare, nowIsShare := now.Share()
	switch {
	case wasIsShare && nowIsShare:
		return orderOfBurden(nowShare.Compare(wasShare))
	case was.Nothing() || now.WholeBudget():
		return Harsher
	case now.Nothing() || was.WholeBudget():
		return Milder
	case wasIsShare || nowIsShare:
		return Unordered
	}
	comparison, ordered := now.Amount.Compare(was.Amount)
	if !ordered {
		return Unordered
	}
	return orderOfBurden(comparison)
}
