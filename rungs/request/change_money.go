package request

import (
	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
)

// budgetMove is one budget, of the buy or of a package, before and after.
type budgetMove struct {
	pkg           *live.Package // nil for the buy's total
	before, after decimal.Decimal
}

// budgetMoves are the budgets that one request sets. They are judged together, so that
// a change cannot pass by being split.
type budgetMoves []budgetMove

func (m budgetMoves) sums() (raised, cut decimal.Decimal) {
	for _, move := range m {
		difference := move.after.Sub(move.before)
		if difference.IsPositive() {
			raised = raised.Add(difference)
		} else {
			cut = cut.Sub(difference)
		}
	}
	return raised, cut
}

func (m budgetMoves) action() string {
	raised, cut := m.sums()
	switch raised.Cmp(cut) {
	case 1:
		return adcp.IncreaseBudget
	case -1:
		return adcp.DecreaseBudget
	}
	return adcp.ReallocateBudget
}

// percentPlaces is how many decimal places a percentage is worked out to: more than
// a limit can have, so that rounding it up never changes how the two compare.
const percentPlaces = 44

// percent returns the largest change as a part of its own budget, or nil if a budget of nothing is raised.
func (m budgetMoves) percent() *decimal.Decimal {
	largest := decimal.Zero
	for _, move := range m {
		difference := move.after.Sub(move.before).Abs()
		if difference.IsZero() {
			continue
		}
		if move.before.IsZero() {
			return nil
		}
		percent, remainder := difference.Shift(2).QuoRem(move.before, percentPlaces)
		if !remainder.IsZero() {
			percent = percent.Add(decimal.New(1, -percentPlaces))
		}
		largest = decimal.Max(largest, percent)
	}
	return &largest
}

// measureMoney names and sizes the changes to the budget, and holds the money that the
// request adds or moves to the buyer's own limits.
func (c *change) measureMoney() {
	moves, unread := c.readBudgets()
	raised, _ := moves.sums()
	added := totalOf(c.added)
	var result *decimal.Decimal
	if c.buy.Budget != nil && len(unread) == 0 {
		result = new(c.totalAfter(moves))
	}

	var spending *Action
	if len(c.added) > 0 {
		spending = c.action(adcp.AddPackages)
	}
	if len(moves)+len(unread) > 0 {
		action := c.takeBudgets(moves, unread)
		c.steps[action].result = result
		if raised.IsPositive() {
			spending = action
		}
	}
	if result != nil && c.total == nil && !result.Equal(*c.buy.Budget) {
		c.Changes = append(c.Changes, Change{
			Field: "total_budget", Before: shownNumber(c.buy.Budget), After: result.String(), IsAmount: true,
		})
	}
	if spending != nil {
		start, end := c.buy.Flight()
		if _, newEnd := c.newFlight(); !end.IsZero() && end.Before(c.buy.At) && !newEnd.After(c.buy.At) {
			c.object(spending, NotUnderstood, "the buy's flight has ended")
		}
		c.checkSpend(spending, spend{added: raised.Add(added), total: result, shares: c.shares(moves), start: start})
	}
}

// readBudgets returns the budgets that the request sets, and apart from them those that cannot be measured.
func (c *change) readBudgets() (moves budgetMoves, unread []packageField) {
	read := func(f packageField, before *decimal.Decimal, after terms.Money, ok bool) {
		if !ok || before == nil || after.Currency != c.buy.Currency {
			c.show(f.field, shownNumber(before))
			unread = append(unread, f)
			return
		}
		moves = append(moves, budgetMove{pkg: f.pkg, before: *before, after: after.Amount})
		c.Changes = append(c.Changes, Change{
			Field: f.key, Package: f.of, Before: shownNumber(before), After: after.Amount.String(), IsAmount: true,
		})
	}
	for _, f := range c.budgets {
		amount, ok := readAmount(f.value)
		read(f, f.pkg.Budget, terms.Money{Amount: amount, Currency: f.pkg.Currency}, ok)
	}
	if c.total == nil {
		return moves, unread
	}
	after, ok := readMoney(c.total.value)
	total := packageField{field: *c.total}
	switch {
	case len(c.budgets)+len(c.added) == 0:
		read(total, c.buy.Budget, after, ok)
	case ok && after.Currency == c.buy.Currency && c.buy.Budget != nil && after.Amount.Equal(c.totalAfter(moves)):
		c.total = nil // beside packages, AdCP has it only repeat their sum
	default:
		read(total, c.buy.Budget, after, false)
	}
	return moves, unread
}

// totalAfter returns what a buy whose budget is known comes to, with some moves and the new packages.
func (c *change) totalAfter(moves budgetMoves) decimal.Decimal {
	raised, cut := moves.sums()
	return c.buy.Budget.Add(raised).Sub(cut).Add(totalOf(c.added))
}

func (c *change) takeBudgets(moves budgetMoves, unread []packageField) *Action {
	name := moves.action()
	if len(unread) > 0 {
		name = adcp.IncreaseBudget // as it may be; to remove a cap is one
	}
	action := c.action(name)
	for _, move := range moves {
		c.take(name, move.pkg)
	}
	for _, f := range unread {
		c.take(name, f.pkg)
		c.unsized = action
		c.object(action, NotUnderstood, "the size of the change to %s cannot be worked out: "+
			"it needs the present budget, and a plain amount in the buy's currency (%s) that agrees with any others",
			f, c.buy.Currency)
	}
	raised, cut := moves.sums()
	switch {
	case len(unread) > 0:
		return action
	case name != adcp.ReallocateBudget && raised.IsPositive() && cut.IsPositive():
		c.object(action, NotUnderstood, "the request also moves money between packages; send the two changes apart")
	}
	c.steps[action].percent = moves.percent()
	action.Size.Amount = new(decimal.Max(raised, cut))
	action.Size.Percent = roundedUp(moves.percent())
	return action
}

// roundedUp shortens a percentage for showing. One that is over a limit stays over it.
func roundedUp(percent *decimal.Decimal) *decimal.Decimal {
	const places = 4
	if percent == nil {
		return nil
	}
	return new(percent.RoundCeil(places))
}

// shares returns each package's product and budget after the request.
func (c *change) shares(moves budgetMoves) []share {
	changed := map[*live.Package]*decimal.Decimal{}
	for _, move := range moves {
		changed[move.pkg] = &move.after
	}
	var shares []share
	for i := range c.buy.Packages {
		pkg := &c.buy.Packages[i]
		after := pkg.Budget
		if c.total != nil {
			after = nil // the seller decides how a new total is shared
		} else if changed[pkg] != nil {
			after = changed[pkg]
		}
		if !pkg.Canceled {
			shares = append(shares, share{product: pkg.Product, budget: after})
		}
	}
	for _, added := range c.added {
		shares = append(shares, added.share)
	}
	return shares
}
