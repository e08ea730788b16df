package diff

import (
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// offer is what one side says of a product.
type offer struct {
	published terms.Terms
	promises  terms.Promises // those in force at the time of the probe
	buy       terms.Buy
}

// buyAt returns the one buy on which both sides are priced, at the time of a side's probe.
func (c *comparison) buyAt(side *Snapshot) terms.Buy {
	buy := c.new.buy
	if buy.Budget == nil {
		buy = c.old.buy
	}
	buy.At = side.ObservedAt
	return buy
}

func (c *comparison) offerOf(side *Snapshot, g *group, promises terms.Promises) offer {
	inForce, _ := promises.InForceAt(side.ObservedAt)
	return offer{published: g.published.unpack(), promises: inForce, buy: c.buyAt(side)}
}

// comparePair reports every change in the terms of a pair. It returns those in what
// is published, which are what can move a rung.
func (c *comparison) comparePair(pair *pair) []Change {
	var published, others []Change
	samePublished := pair.old.published == pair.new.published && pair.old.stop == pair.new.stop
	mayDiffer := !samePublished || c.bothInPart() && len(pair.new.unquoted) > 0
	if mayDiffer || c.old.written != nil || c.new.written != nil {
		was := c.offerOf(c.old, pair.old, pair.old.promises.unpack())
		now := c.offerOf(c.new, pair.new, c.promisesNow(pair))
		unknown := c.alignRubrics(&was, &now, pair)
		published = c.comparePublished(was, now)
		others = slices.Concat(c.newBreaches(was, now, published), c.compareWritten(was, now), unknown)
		others = append(others, c.compareCosts(was, now, slices.Concat(published, others))...)
	}
	published = append(published, c.compareGates(pair, published)...)
	for _, change := range slices.Concat(published, others) {
		c.add(change, pair.products...)
	}
	return published
}

// kindOf returns the kind of a change in a term that was seen both times.
func kindOf(order terms.Order) Kind {
	if order == terms.Milder {
		return Better
	}
	return Worse
}

func changeOf(topic Topic, d terms.Difference) Change {
	return Change{
		Kind:      kindOf(d.Order),
		Topic:     topic,
		Aspect:    d.Aspect,
		Action:    d.Action,
		Old:       Term{d.Was},
		New:       Term{d.Now},
		Source:    d.Source,
		Unordered: d.Order == terms.Unordered,
	}
}

func (c *comparison) comparePublished(was, now offer) []Change {
	var changes []Change
	for _, difference := range terms.Compare(was.published, now.published) {
		change := changeOf(OfTerm, difference)
		change.Kind = c.publishedKind(difference, was, now)
		change.Unordered = change.Unordered && change.Kind == Worse
		changes = append(changes, change)
	}
	return changes
}

// publishedKind says whose doing a difference in the published terms is.
func (c *comparison) publishedKind(d terms.Difference, was, now offer) Kind {
	switch {
	case c.fall().hides(d, d.Now):
		return LostVisibility
	case c.rise().hides(d, d.Was):
		return GainedVisibility
	case d.Was.State == terms.Absent && d.Now.State == terms.Stated && was.promised(d):
		return GainedVisibility // the buyer had it in writing; if it is now harsher, that is a breach
	case d.Aspect == terms.OfAction && d.Order == terms.Milder && now.addsUnknownLimits(d.Action):
		return Worse
	}
	return kindOf(d.Order)
}

// hides reports whether the lower side's value for a term may only be out of its sight.
func (m move) hides(d terms.Difference, lower terms.Value) bool {
	switch {
	case lower.State == terms.NotSeen:
		return true
	case lower.State != terms.Absent:
		return false
	case d.Aspect == terms.OfLimits && m.lower.limitsHidden:
		return true
	}
	return m.lacksCredentials()
}

// addsUnknownLimits reports whether an action has limits that cannot be known. The
// agent cannot tell when it is past them, so such an action costs a rung.
func (o offer) addsUnknownLimits(name string) bool {
	action, _ := o.published.Action(name)
	return action.NeedsLimits() || action.LimitsInvalid()
}

// compareCosts reports a change in the cost of a mistake, which takes its kind from the
// changes behind it. It can also rise by itself, as when the last day to cancel passes.
func (c *comparison) compareCosts(was, now offer, changes []Change) []Change {
	if c.old.written == nil {
		was.promises = now.promises // writing that the buyer has only now given is no change of cost
	}
	old, new := was.cost(), now.cost()
	change := Change{Topic: OfCost, Old: Cost{old}, New: Cost{new}}
	kind, explained := mostPressing(changes, Worse, LostVisibility, Better, ChangedMeasure)
	switch {
	case dearer(new, old) && explained && kind != Better:
		change.Kind = kind
	case dearer(new, old):
		change.Kind = Worse
	case dearer(old, new) && kind == Better:
		change.Kind = Better
	default:
		return nil
	}
	return []Change{change}
}

// cost returns the cost of a mistake under the terms that the buyer can rely on.
func (o offer) cost() rungs.Cost { return rungs.CostOf(o.published.With(o.promises, o.buy), o.buy) }

// dearer compares the figures of two costs, whether each is known or only the most that it can be.
func dearer(cost, other rungs.Cost) bool {
	cost.Known = other.Known
	return cost.HigherThan(other)
}
