package terms

import (
	"time"

	"github.com/shopspring/decimal"
)

// The buy that is assumed where nothing else is given.
const (
	DefaultFlightDays    = 30
	DefaultUnnoticedDays = 3
)

// Buy is the buy on which a mistake is priced. It spends evenly over its flight.
type Buy struct {
	Budget    *Money    // nil prices the mistake as a share alone
	Flight    Period    // above zero
	Elapsed   Period    // of the flight, when the mistake is made
	Unnoticed Period    // from the mistake until someone notices it
	At        time.Time // when the terms were seen
}

// DefaultBuy returns the buy that is assumed where nothing else is given.
func DefaultBuy(at time.Time) Buy {
	return Buy{Flight: NewPeriod(DefaultFlightDays, Days), Unnoticed: NewPeriod(DefaultUnnoticedDays, Days), At: at}
}

// Gap is what keeps the cost of a mistake from being known.
type Gap string

// The gaps.
const (
	NoPolicy      Gap = "no_policy"
	OtherCurrency Gap = "other_currency" // the fee is not in the buy's currency
	NoList        Gap = "no_actions"
	NoCancel      Gap = "no_cancel"
	NoStopTime    Gap = "no_time_to_stop"
	NoBudget      Gap = "no_budget" // a fixed fee is no share of a budget that was not given
)

// Cost is what is gone if the agent makes a bad buy and the buyer leaves by the
// cheapest way. With no budget, its amounts are those of a budget of 100.
type Cost struct {
	Currency       Currency
	SpentUnnoticed decimal.Decimal
	Remaining      decimal.Decimal // unspent when the mistake is noticed
	// The two ways out, each without what was spent unnoticed. They are nil if not known.
	WithNotice    *decimal.Decimal
	WithoutNotice *decimal.Decimal
	Total         decimal.Decimal // the most that it can be, if there is a Gap
	Share         Rate            // Total as a part of the budget
	Gap           Gap
	Stop          Stop
}

// Known reports whether Total is the cost, and not only the most that it can be.
func (c Cost) Known() bool { return c.Gap == "" }

// pacing does the sums of one buy. It holds every amount multiplied by the seconds
// in the flight, so that nothing is divided, and so rounded, until the end.
type pacing struct {
	budget          decimal.Decimal
	flight          decimal.Decimal
	unnoticed, left int64 // seconds
}

func (b Buy) pacing() pacing {
	p := pacing{budget: decimal.NewFromInt(100), flight: decimal.NewFromInt(b.Flight.Seconds())}
	if b.Budget != nil {
		p.budget = b.Budget.Amount
	}
	ahead := max(b.Flight.Seconds()-b.Elapsed.Seconds(), 0)
	p.unnoticed = min(b.Unnoticed.Seconds(), ahead)
	p.left = ahead - p.unnoticed
	return p
}

func (p pacing) spendOver(seconds int64) decimal.Decimal {
	return p.budget.Mul(decimal.NewFromInt(seconds))
}

// spendDuring returns what is delivered during a wait, which the end of the flight cuts short.
func (p pacing) spendDuring(wait Period) decimal.Decimal {
	return p.spendOver(min(wait.Seconds(), p.left))
}

// feeAfter returns the fee on what remains after a wait.
func (p pacing) feeAfter(wait Period, fee Fee) decimal.Decimal {
	remaining := p.spendOver(p.left).Sub(p.spendDuring(wait))
	if share, ok := fee.Share(); ok {
		return remaining.Mul(share.Fraction())
	}
	if remaining.IsZero() {
		return decimal.Zero
	}
	return fee.Amount.Amount.Mul(p.flight)
}

func (p pacing) rounded(amount decimal.Decimal) decimal.Decimal { return amount.DivRound(p.flight, 2) }

// currencyOf returns the currency of a buy under these terms, as far as it is known.
func (t Terms) currencyOf(buy Buy) Currency {
	var named Currency
	if buy.Budget != nil {
		named = buy.Budget.Currency
	}
	return named.Among(t.Currencies)
}

// FeeInCurrencyOf reports whether a fee can be set against a buy under these terms.
// A share always can, and a sum if it is in the buy's currency.
func (t Terms) FeeInCurrencyOf(buy Buy, fee Fee) bool {
	if _, isShare := fee.Share(); isShare {
		return true
	}
	feeCurrency := fee.Amount.Currency
	buyCurrency := t.currencyOf(buy)
	switch {
	case feeCurrency == "":
		return buyCurrency.canBeOneOf(t.Currencies)
	case buyCurrency == "":
		return feeCurrency.canBeOneOf(t.Currencies)
	}
	return feeCurrency.CanBe(buyCurrency)
}

func (t Terms) gapIn(buy Buy, stop Stop) Gap {
	switch {
	case t.Policy == nil:
		return NoPolicy
	case !t.FeeInCurrencyOf(buy, t.Policy.Fee):
		return OtherCurrency
	case t.ActionsSeen.Missing():
		return NoList
	case t.NeedsCancel() && !stop.CancelOffered:
		return NoCancel
	case !stop.Promised():
		return NoStopTime
	case !buy.canPrice(t.Policy.Fee):
		return NoBudget
	}
	return ""
}

func (b Buy) canPrice(fee Fee) bool {
	_, isShare := fee.Share()
	return isShare || b.Budget != nil
}

// CostOf works out the cost of a mistake on a buy under these terms.
func (t Terms) CostOf(buy Buy) Cost {
	p := buy.pacing()
	stop := t.StopAt(buy.At)
	spent := p.spendOver(p.unnoticed)
	leaving := p.spendOver(p.left)
	cost := Cost{
		Currency:       t.currencyOf(buy),
		SpentUnnoticed: p.rounded(spent),
		Remaining:      p.rounded(leaving),
		Gap:            t.gapIn(buy, stop),
		Stop:           stop,
	}

	wait := stop.Time
	if t.NeedsCancel() {
		wait = Longer(wait, stop.CancelNotice)
	}
	switch {
	case cost.Gap == NoBudget:
		// The fee cannot be priced, but giving notice can, and the cost is no more than that.
		leaving = p.spendDuring(Longer(wait, t.Policy.Notice))
	case cost.Gap == "" || (cost.Gap == NoList && buy.canPrice(t.Policy.Fee)):
		withNotice, withoutNotice := p.waysOut(t.Policy, wait)
		cost.WithNotice = new(p.rounded(withNotice))
		cost.WithoutNotice = new(p.rounded(withoutNotice))
		if cost.Known() {
			leaving = decimal.Min(leaving, withNotice, withoutNotice)
		}
		if cost.Currency == "" {
			cost.Currency = t.Policy.Fee.Amount.Currency
		}
	}

	total := spent.Add(leaving)
	cost.Total = p.rounded(total)
	if p.budget.IsPositive() {
		cost.Share = Fraction(total.DivRound(p.budget.Mul(p.flight), 4))
	}
	return cost
}

func (p pacing) waysOut(policy *Policy, wait Period) (withNotice, withoutNotice decimal.Decimal) {
	withoutNotice = p.spendDuring(wait).Add(p.feeAfter(wait, policy.Fee))
	if policy.Notice.Unit() == Campaign {
		return withoutNotice, withoutNotice // that notice can never be given
	}
	return p.spendDuring(Longer(wait, policy.Notice)), withoutNotice
}

// compareFeesOn orders two fees for one buy under these terms. A budget puts a sum
// and a share in order, which CompareFees cannot.
func (t Terms) compareFeesOn(buy Buy, was, now Fee) Order {
	order := CompareFees(was, now)
	if order != Unordered || buy.Budget == nil || !t.FeeInCurrencyOf(buy, was) || !t.FeeInCurrencyOf(buy, now) {
		return order
	}
	p := buy.pacing()
	wait := t.StopAt(buy.At).Time
	return orderOfBurden(p.feeAfter(wait, now).Cmp(p.feeAfter(wait, was)))
}

// HarsherPolicy returns the longer notice and the higher fee of two policies, for one
// buy under these terms. Its source is other's if that supplied either.
func (t Terms) HarsherPolicy(buy Buy, policy, other *Policy) *Policy {
	harsher := *policy
	if CompareWaits(policy.Notice, other.Notice) == Harsher {
		harsher.Notice = other.Notice
		harsher.Source = other.Source
	}
	order := t.compareFeesOn(buy, policy.Fee, other.Fee)
	// Of two fees with no order, the one that cannot be priced may be the higher.
	unpriced := !buy.canPrice(other.Fee) || !t.FeeInCurrencyOf(buy, other.Fee)
	if order == Harsher || (order == Unordered && unpriced && t.FeeInCurrencyOf(buy, policy.Fee)) {
		harsher.Fee = other.Fee
		harsher.Source = other.Source
	}
	return &harsher
}
