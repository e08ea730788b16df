package request

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

// measurePackages sizes the packages that the request adds and removes.
func (c *change) measurePackages() {
	count := len(c.added) - len(c.removed)
	for _, pkg := range c.buy.Packages {
		if !pkg.Canceled {
			count++
		}
	}
	if len(c.removed) > 0 {
		action := c.action(adcp.RemovePackages)
		action.Size.Packages = len(c.removed)
		c.steps[action].count = count
	}
	if len(c.added) == 0 {
		return
	}
	action := c.take(adcp.AddPackages, nil)
	action.Size = Size{Packages: len(c.added), Amount: new(totalOf(c.added))}
	c.steps[action].count = count
	start, end := c.newFlight()
	c.checkPurchases(action, c.added, start, end)
	// To add another product is to buy it, on its own terms.
	isInBuy := func(p purchase) bool { return slices.Contains(c.buy.Products, p.product) }
	others := slices.DeleteFunc(slices.Clone(c.added), isInBuy)
	c.placeProducts(action, others, c.newBuy(totalOf(others), start, end))
}

// checkRight holds an action to the buy's list, and to the limits for each product that it touches.
func (c *change) checkRight(action *Action) {
	defer c.checkUndo(action)
	if c.buy.ActionsSeen.State != terms.Stated {
		// The buy is on hold already. Only an older list, which has no modes, can say more.
		if _, offered := c.buy.ValidActions.ActionFor(action.Name); !offered && len(c.buy.ValidActions.Actions) > 0 {
			c.notOffered(action)
		}
		action.Answer = action.Answer.and(Ask)
		return
	}
	right, offered := c.rightFor(action.Name)
	if !offered {
		c.notOffered(action)
		return
	}
	action.Mode = right.Modes[0]
	taken := c.steps[action]
	for _, pkg := range taken.packages {
		if len(right.Packages) > 0 && !slices.Contains(right.Packages, pkg.ID) {
			c.object(action, NotOffered, "the buy does not offer it for the package %s", pkg.ID)
		}
	}
	switch {
	case isIrreversible(action.Name):
	case taken.wholeBuy && len(right.Packages) > 0:
		c.object(action, NeedsPerson, "the buy offers it only for some packages")
	case c.isControl() && right.Task != "" && right.Task != adcp.ControlMediaBuy:
		c.object(action, NeedsPerson, "the seller takes it through another call, %s", right.Task)
	case action.Name == adcp.ReallocateBudget && right.Name == "update_packages":
		c.object(action, NeedsPerson,
			"the buy lists only update_packages, and sellers differ on whether that covers it")
	}
	c.checkParts(action, right)
}

func (c *change) notOffered(action *Action) {
	if action == c.unsized {
		return // it may really be another action
	}
	c.object(action, NotOffered, "the buy does not offer it now")
}

// rightFor returns the entry of the buy's list that governs an action. Of two coarse
// entries that cover it, that is the one of its own kind.
func (c *change) rightFor(name string) (read.Right, bool) {
	if right, listed := c.buy.Right(name); listed {
		return right, true
	}
	if right, listed := c.buy.Right("update_budget"); listed && name == adcp.ReallocateBudget {
		return right, true
	}
	coarse, _ := c.buy.Parts[0].Relied.ActionFor(name)
	return c.buy.Right(coarse.Name)
}

func (c *change) checkParts(action *Action, right read.Right) {
	taken := c.steps[action]
	touched := map[string]bool{}
	for _, pkg := range taken.packages {
		touched[pkg.Product] = true
	}
	var limits terms.Limits
	var obstacle wording.Message
	for _, part := range c.buy.Parts {
		if !taken.wholeBuy && !touched[part.ID] {
			continue
		}
		entry := c.buy.Entry(part, right, action.Name)
		limits = append(limits, entry.Limits...)
		if obstacle.IsZero() {
			obstacle = c.buy.Obstacle(entry, part)
		}
	}
	if isIrreversible(action.Name) {
		return
	}
	if !obstacle.IsZero() {
		c.object(action, NeedsPerson, "%s", obstacle)
	}
	for _, limit := range terms.Limits(nil).Tightened(limits) {
		if limit.Bound != terms.InWords && action != c.unsized {
			c.apply(action, c.measure(limit, action, taken))
		}
	}
}

func isIrreversible(name string) bool { return name == terms.Cancel || name == adcp.RemovePackages }

// checkUndo sends every cancellation to a person, with its price.
func (c *change) checkUndo(action *Action) {
	if !isIrreversible(action.Name) {
		return
	}
	price := c.buy.Leaving
	if action.Name == adcp.RemovePackages {
		price = c.buy.LeavingPackages(c.removed)
	}
	action.Price = &price
	c.object(action, Irreversible, "it cannot be undone, and %s", describePrice(price, c.Currency))
}

func describePrice(price live.Leaving, currency terms.Currency) wording.Message {
	switch {
	case price.Cost == nil:
		return wording.Say("its price is not known, because %s", price.CostGap)
	case price.CancelNow == nil:
		return wording.Say("may cost %s, because %s", price.InWords(currency), price.CostGap)
	}
	now := terms.Money{Amount: *price.CancelNow, Currency: currency}
	if price.Cost.LessThan(now.Amount) {
		return wording.Say("costs %s today; with notice, or by letting it run, leaving costs %s", now,
			price.InWords(currency))
	}
	return wording.Say("costs %s today", now)
}
