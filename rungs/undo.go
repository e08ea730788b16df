package rungs

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/evidence"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// The buy that is assumed when only a budget is given.
const (
	DefaultFlightDays    = terms.DefaultFlightDays
	DefaultElapsedDays   = 0
	DefaultUnnoticedDays = terms.DefaultUnnoticedDays
	maxFlightDays        = 3660
)

// NewBudget reads an amount as people write it, with the default flight.
func NewBudget(text string) (*evidence.Budget, error) {
	amount, currency, err := typed.Amount(text)
	if err != nil {
		return nil, wording.Errorf("the budget %s", err)
	}
	return &evidence.Budget{
		Amount:        amount.String(),
		Currency:      currency,
		FlightDays:    DefaultFlightDays,
		ElapsedDays:   DefaultElapsedDays,
		UnnoticedDays: DefaultUnnoticedDays,
	}, nil
}

// readBuy returns the buy that a budget describes, or the default one for no budget.
func readBuy(budget *evidence.Budget, at time.Time) (terms.Buy, error) {
	buy := terms.DefaultBuy(at)
	if budget == nil {
		return buy, nil
	}
	amount, ok := terms.ParseNumber(budget.Amount)
	switch {
	case !ok || !amount.IsPositive():
		return buy, wording.Errorf("the budget must be an amount above zero")
	case budget.FlightDays < 1 || budget.FlightDays > maxFlightDays:
		return buy, wording.Errorf("the flight must last from 1 to %d days", maxFlightDays)
	case budget.ElapsedDays < 0 || budget.ElapsedDays >= budget.FlightDays:
		const format = "the days elapsed must be from 0 to %d, within the %d-day flight"
		return buy, wording.Errorf(format, budget.FlightDays-1, budget.FlightDays)
	case budget.UnnoticedDays < 0:
		return buy, wording.Errorf("the days that a mistake goes unnoticed cannot be negative")
	}
	buy.Budget = &terms.Money{Amount: amount, Currency: terms.Currency(budget.Currency)}
	buy.Flight = terms.NewPeriod(int64(budget.FlightDays), terms.Days)
	buy.Elapsed = terms.NewPeriod(int64(budget.ElapsedDays), terms.Days)
	buy.Unnoticed = terms.NewPeriod(int64(budget.UnnoticedDays), terms.Days)
	return buy, nil
}

// Buy returns the buy on which the scorecard prices a mistake.
func (c *Scorecard) Buy() terms.Buy {
	buy, _ := readBuy(c.Options.Budget, c.ObservedAt) // Score and ReadScorecards refuse a bad budget
	return buy
}

// Assumptions says on what buy a mistake is priced.
func (c *Scorecard) Assumptions() wording.Message {
	buy := c.Buy()
	if buy.Budget == nil {
		return sentence("this is for a buy spent evenly over %s, with the mistake noticed after %s", buy.Flight,
			buy.Unnoticed)
	}
	text := sentence("this is for %s spent evenly over %s, with the mistake noticed after %s",
		buy.Budget, buy.Flight, buy.Unnoticed)
	if buy.Elapsed.Count() > 0 {
		text = wording.Join(" ", text, sentence("it is made %s into the flight", buy.Elapsed))
	}
	if buy.Budget.Currency == "" {
		text = wording.Join(" ", text, sentence("the budget is read in each product's own currency"))
	}
	return text
}

// UndoBasis is the buy for which the undo is priced.
type UndoBasis struct {
	evidence.Budget
	Assumptions string `json:"assumptions"`
}

// Undo shows how the cost of a mistake on one group comes about. Amounts are exact
// decimals, rounded to two places; one that is not known is null, never zero.
type Undo struct {
	Currency       string  `json:"currency"`
	Cost           string  `json:"cost"`
	CostKnown      bool    `json:"cost_known"` // if not, Cost is the most that it can be
	SpentUnnoticed string  `json:"spent_unnoticed"`
	Remaining      string  `json:"remaining"`      // unspent when the mistake is noticed
	WithNotice     *string `json:"with_notice"`    // delivered while notice runs
	WithoutNotice  *string `json:"without_notice"` // delivered until it stops, and the fee
	Basis          string  `json:"basis"`          // what the terms rest on: wire, documented or unknown
	Note           string  `json:"note,omitzero"`
}

// Documented reports whether the undo rests on written answers.
func (u *Undo) Documented() bool { return u.Basis == basisDocumented }

// Show writes one of the undo's amounts for a reader.
func (u *Undo) Show(amount *string) string {
	if amount == nil {
		return "unknown"
	}
	number, ok := terms.ParseNumber(*amount)
	if !ok {
		return *amount
	}
	return terms.Money{Amount: number, Currency: terms.Currency(u.Currency)}.String()
}

func undoOf(t terms.Terms, buy terms.Buy, cost terms.Cost) *Undo {
	return &Undo{
		Currency:       string(cost.Currency),
		Cost:           cost.Total.StringFixed(2),
		CostKnown:      cost.Known(),
		SpentUnnoticed: cost.SpentUnnoticed.StringFixed(2),
		Remaining:      cost.Remaining.StringFixed(2),
		WithNotice:     inCents(cost.WithNotice),
		WithoutNotice:  inCents(cost.WithoutNotice),
		Basis:          basisOf(t),
		Note:           undoNote(t, buy, cost).String(),
	}
}

func inCents(amount *decimal.Decimal) *string {
	if amount == nil {
		return nil
	}
	return new(amount.StringFixed(2))
}

// What an undo's terms rest on.
const (
	basisWire       = "wire" // what the seller publishes
	basisDocumented = "documented"
	basisUnknown    = "unknown"
)

func basisOf(t terms.Terms) string {
	writtenStop := func(a terms.Action) bool { return isStop(a) && a.Source.Is(terms.Written) }
	switch {
	case t.Policy == nil:
		return basisUnknown
	case t.Policy.Source.Is(terms.Written) || slices.ContainsFunc(t.Actions, writtenStop):
		return basisDocumented
	}
	return basisWire
}

func undoNote(t terms.Terms, buy terms.Buy, cost terms.Cost) wording.Message {
	switch {
	case cost.Gap == terms.NoList:
		return sentence("the two ways out assume that the buy can be cancelled at once, which nothing promises")
	case !cost.Known():
		return sentence("leaving may cost all that is left, because %s", Cost{Gap: cost.Gap}.WhyUnknown())
	case cost.Remaining.IsZero():
		return sentence("the flight is over before anyone notices")
	case t.Policy.Notice.Unit() == terms.Campaign:
		return sentence("the notice period is the whole campaign, so the fee always applies")
	case buy.Elapsed.Plus(buy.Unnoticed).Plus(t.Policy.Notice).Compare(buy.Flight) > 0:
		return sentence("the notice outlasts the flight, so giving it saves nothing")
	}
	return wording.Message{}
}
