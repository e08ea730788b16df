package terms

import (
	"time"

	"github.com/shopspring/decimal"
)

var today = time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC)

func days(count int64) Period { return NewPeriod(count, Days) }

func money(amount int64, currency Currency) Money { return Money{decimal.NewFromInt(amount), currency} }

func percentFee(percent int64) Fee {
	return Fee{Type: FeePercent, Rate: Percent(decimal.NewFromInt(percent))}
}

func fixedFee(amount int64, currency Currency) Fee {
	return Fee{Type: FeeFixed, Amount: money(amount, currency)}
}

func limit(bound Bound, value, unit string) Limit {
	parsed, ok := ParseLimit(bound, value, unit)
	if !ok {
		panic("the test's limit is not valid: " + value)
	}
	return parsed
}

func action(name string, mode Mode, limits ...Limit) Action {
	return Action{Name: name, Modes: Modes{mode}, Limits: limits}
}

func (a Action) within(wait Period) Action {
	a.CompletionMax = wait
	return a
}

func (a Action) only(statuses ...Status) Action {
	a.Statuses = statuses
	return a
}

// listing returns guaranteed terms in US dollars with these actions and a 14-day, 25% policy.
func listing(actions ...Action) Terms {
	t := Terms{Delivery: guaranteed, Currencies: []Currency{"USD"}, Actions: actions,
		ActionsSeen: Presence{State: Stated}}
	if len(actions) == 0 {
		t.ActionsSeen.State = Absent
	}
	return t.charging(days(14), percentFee(25))
}

// full returns the terms of a seller on which everything is self-serve.
func full() Terms {
	return listing(action(Pause, SelfServe), action(Cancel, SelfServe), action("decrease_budget", SelfServe))
}

func (t Terms) charging(notice Period, fee Fee) Terms {
	t.Policy = &Policy{Notice: notice, Fee: fee}
	t.PolicySeen = Presence{State: Stated}
	return t
}

func (t Terms) policyIs(state State) Terms {
	t.Policy = nil
	t.PolicySeen = Presence{State: state}
	return t
}

func (t Terms) listIs(state State) Terms {
	t.Actions = nil
	t.ActionsSeen = Presence{State: state}
	return t
}

func (t Terms) notGuaranteed() Terms {
	t.Delivery = NonGuaranteed
	return t
}

func buyOf(amount int64, currency Currency) Buy {
	buy := DefaultBuy(today)
	buy.Budget = new(money(amount, currency))
	return buy
}
