// Package plan sums up a media plan from the scorecards of its lines: what is at risk,
// which request would lower that most, and what to tell a governance agent. It finds
// facts, and package report words them. It has no network and no clock.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
)

// Assessment is a whole plan, as last checked.
type Assessment struct {
	Title  string
	Lines  []*Line // in the plan's order
	Totals []Total // one for each currency, in the order in which the plan first has them
	// First and Last are when the sellers were checked. They are zero if none has been.
	First, Last time.Time
}

// Total is what is at risk in one currency.
type Total struct {
	Currency terms.Currency
	Budget   decimal.Decimal
	Cost     decimal.Decimal
	Known    bool // every cost in it is known; if not, it is the most that they can be
	// Incomplete says that a line which has no budget is, or may be, in this currency.
	Incomplete bool
	Lines      []*Line  // those with a budget, the most at risk first
	Request    *Request // the one that would take most off; nil if none would
}

// Money returns an amount in the total's currency.
func (t Total) Money(amount decimal.Decimal) terms.Money {
	return terms.Money{Amount: amount, Currency: t.Currency}
}

// Assess sums the lines up. It settles the currency of those that give only a sign, or none.
func Assess(title string, lines []*Line) *Assessment {
	a := &Assessment{Title: title, Lines: lines}
	settleCurrencies(lines)
	for _, line := range lines {
		a.addTime(line)
		a.addRisk(line)
	}
	unbudgeted := a.Unbudgeted()
	for i := range a.Totals {
		total := &a.Totals[i]
		slices.SortStableFunc(total.Lines, func(a, b *Line) int { return b.Risk().Amount.Cmp(a.Risk().Amount) })
		mayBelong := func(line *Line) bool { return line.Currency.CanBe(total.Currency) }
		total.Incomplete = slices.ContainsFunc(unbudgeted, mayBelong)
		total.Request = bestRequest(total.Lines)
	}
	return a
}

func (a *Assessment) addTime(line *Line) {
	if line.Card == nil {
		return
	}
	seen := line.Card.ObservedAt
	if a.First.IsZero() || seen.Before(a.First) {
		a.First = seen
	}
	if seen.After(a.Last) {
		a.Last = seen
	}
}

func (a *Assessment) addRisk(line *Line) {
	risk := line.Risk()
	if risk == nil {
		return
	}
	i := slices.IndexFunc(a.Totals, func(t Total) bool { return t.Currency == line.Currency })
	if i < 0 {
		i = len(a.Totals)
		a.Totals = append(a.Totals, Total{Currency: line.Currency, Known: true})
	}
	total := &a.Totals[i]
	total.Budget = total.Budget.Add(line.Budget.Decimal)
	total.Cost = total.Cost.Add(risk.Amount)
	total.Known = total.Known && risk.Known
	total.Lines = append(total.Lines, line)
}

// settleCurrencies reads a sign, or a blank, as the one currency that it can be: among
// those of the line's products or, where those were not seen, among the plan's.
func settleCurrencies(lines []*Line) {
	var unseen []*Line
	for _, line := range lines {
		offered := line.offeredCurrencies()
		line.Currency = line.Currency.Among(offered)
		if line.Budget.Valid && len(offered) == 0 {
			unseen = append(unseen, line)
		}
	}
	// A blank could also be a sign, so the signs go first.
	for _, vague := range []terms.Currency{terms.SomeDollar, terms.YenOrYuan, ""} {
		settled := vague.Among(currenciesBeside(vague, lines))
		for _, line := range unseen {
			if line.Currency == vague {
				line.Currency = settled
			}
		}
	}
}

func currenciesBeside(vague terms.Currency, lines []*Line) []terms.Currency {
	var named []terms.Currency
	for _, line := range lines {
		if line.Currency != "" && line.Currency != vague && !slices.Contains(named, line.Currency) {
			named = append(named, line.Currency)
		}
	}
	return named
}

func (l *Line) offeredCurrencies() []terms.Currency {
	if l.Card == nil {
		return nil
	}
	var offered []terms.Currency
	for _, group := range l.Card.Groups {
		offered = append(offered, group.Currencies...)
	}
	slices.Sort(offered)
	return slices.Compact(offered)
}

// Where returns the lines that keep accepts, in the plan's order.
func (a *Assessment) Where(keep func(*Line) bool) []*Line {
	return slices.DeleteFunc(slices.Clone(a.Lines), func(line *Line) bool { return !keep(line) })
}

// Unbudgeted returns the lines that no total holds.
func (a *Assessment) Unbudgeted() []*Line {
	return a.Where(func(line *Line) bool { return !line.Budget.Valid })
}

// Lagging returns the lines whose seller was last seen more than a day before the plan's latest check.
func (a *Assessment) Lagging() []*Line {
	return a.Where(func(line *Line) bool { return line.Card != nil && a.Last.Sub(line.Card.ObservedAt) > typed.Day })
}

// Repeated returns the lines that have the same seller, products, budget and flight as an earlier one.
func (a *Assessment) Repeated() []*Line {
	type buy struct {
		seller *Seller
		terms  string
	}
	seen := map[buy]bool{}
	var repeated []*Line
	for _, line := range a.Lines {
		if line.Seller == nil || !line.Budget.Valid {
			continue
		}
		products := slices.Sorted(slices.Values(line.Products))
		key := buy{line.Seller, fmt.Sprintln(products, line.Budget.Decimal, line.Currency, line.Start, line.Days())}
		if seen[key] {
			repeated = append(repeated, line)
		}
		seen[key] = true
	}
	return repeated
}

// ByRisk returns every line, with the most money at risk first. Amounts in two currencies
// have no order, so the currencies follow one another, and lines with no budget come last.
func (a *Assessment) ByRisk() []*Line {
	var lines []*Line
	for _, total := range a.Totals {
		lines = append(lines, total.Lines...)
	}
	unbudgeted := a.Unbudgeted()
	slices.SortStableFunc(unbudgeted, func(a, b *Line) int { return cmp.Compare(a.Rung(), b.Rung()) })
	return append(lines, unbudgeted...)
}

// Sellers lists each seller once, in the plan's order.
func (a *Assessment) Sellers() []*Seller {
	var sellers []*Seller
	listed := map[*Seller]bool{nil: true}
	for _, line := range a.Lines {
		if !listed[line.Seller] {
			listed[line.Seller] = true
			sellers = append(sellers, line.Seller)
		}
	}
	return sellers
}

// Result says how a run ends that requires a rung of every line, or none.
func (a *Assessment) Result(required rungs.Rung) rungs.Result {
	all := rungs.Passed
	for _, line := range a.Lines {
		result, _ := line.Result(required)
		all = all.And(result)
	}
	return all
}
