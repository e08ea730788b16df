package rungs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// The buy that is assumed when only a budget is given.
const (
	DefaultFlightDays    = 30
	DefaultElapsedDays   = 0
	DefaultUnnoticedDays = 3
	maxFlightDays        = 3660
)

// NewBudget reads an amount as people write it, with the default flight.
func NewBudget(text string) (*evidence.Budget, error) {
	amount, currency, err := ParseAmount(text)
	if err != nil {
		return nil, fmt.Errorf("the budget %q %w", wording.Clip(text, 40), err)
	}
	return &evidence.Budget{
		Amount: amount.String(), Currency: currency,
		FlightDays: DefaultFlightDays, ElapsedDays: DefaultElapsedDays, UnnoticedDays: DefaultUnnoticedDays,
	}, nil
}

type budget struct {
	evidence.Budget
	amount decimal.Decimal
}

func readBudget(given *evidence.Budget) (*budget, error) {
	if given == nil {
		return nil, nil
	}
	amount, ok := Number(given.Amount)
	switch {
	case !ok || amount.Sign() <= 0:
		return nil, errors.New("the budget must be an amount above zero")
	case given.FlightDays < 1 || given.FlightDays > maxFlightDays:
		return nil, fmt.Errorf("the flight must last from 1 to %d days", maxFlightDays)
	case given.ElapsedDays < 0 || given.ElapsedDays >= given.FlightDays:
		return nil, fmt.Errorf("the days elapsed must be from 0 to %d, within the %d-day flight", given.FlightDays-1, given.FlightDays)
	case given.UnnoticedDays < 0:
		return nil, errors.New("the days that a mistake goes unnoticed cannot be negative")
	}
	return &budget{*given, amount}, nil
}

// sharesCurrency reports whether a fixed fee can be set against the budget. The
// fee is in the buy's currency, and a budget without one is taken to be so too.
func (b *budget) sharesCurrency(p *Policy, offered []string) bool {
	if p.Currency != "" {
		offered = []string{p.Currency}
	}
	return b.Currency == "" || len(offered) == 0 || slices.Contains(offered, b.Currency)
}

// UndoBasis is the buy for which the undo is priced.
type UndoBasis struct {
	evidence.Budget
	Assumptions string `json:"assumptions"`
}

// Undo is what a mistake costs on one group of products. Amounts are exact decimals,
// rounded to two places; one that is not known is null, never zero.
type Undo struct {
	Currency       string  `json:"currency"`
	SpentUnnoticed string  `json:"spent_unnoticed"`
	Remaining      string  `json:"remaining"`      // unspent when the mistake is noticed
	WithNotice     *string `json:"with_notice"`    // delivered while notice runs, or the fee if it cannot be met
	WithoutNotice  *string `json:"without_notice"` // the fee
	Basis          string  `json:"basis"`          // wire, documented or unknown
	Note           string  `json:"note,omitzero"`
}

func (f *facts) priceUndo(card *Scorecard) {
	b := f.budget
	if b == nil {
		return
	}
	card.Undo = &UndoBasis{Budget: b.Budget, Assumptions: fmt.Sprintf(
		"A budget of %s, paced evenly over %s. A mistake is made after %s and noticed %s later. "+
			"With notice, delivery runs on until the notice ends; without it, the fee is due.",
		Money(b.amount, b.Currency), Count(b.FlightDays, "day"), Count(b.ElapsedDays, "day"), Count(b.UnnoticedDays, "day"))}
	if b.Currency == "" {
		card.Undo.Assumptions += " The budget is read in each product's own currency."
	}
	for _, group := range card.Groups {
		policy, basis := group.Policy, "wire"
		if policy == nil && group.Documented != nil {
			policy, basis = group.Documented.Policy, "documented"
		}
		group.Undo = b.undo(policy, basis, group.Currencies)
	}
}

func (b *budget) undo(p *Policy, basis string, offered []string) *Undo {
	days := func(n int) decimal.Decimal { return decimal.NewFromInt(int64(n) * secondsPerDay) }
	// spend divides last, so that the result is rounded only once.
	spend := func(seconds decimal.Decimal) *string {
		return new(b.amount.Mul(seconds).DivRound(days(b.FlightDays), 2).StringFixed(2))
	}
	unnoticed := min(b.UnnoticedDays, b.FlightDays-b.ElapsedDays)
	left := days(b.FlightDays - b.ElapsedDays - unnoticed)
	u := &Undo{Currency: b.Currency, SpentUnnoticed: *spend(days(unnoticed)), Remaining: *spend(left), Basis: basis}
	if u.Currency == "" && len(offered) == 1 {
		u.Currency = offered[0]
	}
	if p == nil {
		u.Basis, u.Note = "unknown", "No valid cancellation terms, so leaving may cost all that is left."
		return u
	}

	switch {
	case left.IsZero():
		u.WithoutNotice, u.Note = spend(left), "The flight is over before anyone notices."
	case p.Fee == FeeNone:
		u.WithoutNotice = spend(decimal.Zero)
	case p.Fee == FeePercent:
		u.WithoutNotice = spend(left.Mul(exact(p.Rate)))
	case p.Fee == FeeFull:
		u.WithoutNotice = spend(left)
	case b.sharesCurrency(p, offered) && (u.Currency == "" || p.Currency == "" || u.Currency == p.Currency):
		u.WithoutNotice, u.Currency = new(exact(p.Amount).StringFixed(2)), cmp.Or(u.Currency, p.Currency)
	default:
		u.Note = "The fee of " + Money(exact(p.Amount), p.Currency) + " is in another currency, and is not converted."
	}
	switch notice := p.NoticeSeconds(); {
	case p.NoticeUnit == wholeCampaign:
		u.WithNotice, u.Note = u.WithoutNotice, cmp.Or(u.Note, "The notice period is the whole campaign, so the fee always applies.")
	case notice.GreaterThan(left):
		u.WithNotice, u.Note = spend(left), cmp.Or(u.Note, "The notice outlasts the flight, so giving it saves nothing.")
	default:
		u.WithNotice = spend(notice)
	}
	return u
}

// Show writes one of the undo's amounts for a reader.
func (u *Undo) Show(amount *string) string {
	if amount == nil {
		return "unknown"
	}
	return Money(exact(*amount), u.Currency)
}
