package diff

import (
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// carriesWriting reports whether the old side's written terms apply to the new, which has none.
func (c *comparison) carriesWriting() bool { return c.old.written != nil && c.new.written == nil }

func (c *comparison) promisesNow(pair *pair) terms.Promises {
	// A signed term for one product stays with it when the seller gives it a new id.
	renamed := c.old.signed && pair.old.named && !pair.new.named
	if c.carriesWriting() || renamed {
		return pair.old.promises.unpack()
	}
	return pair.new.promises.unpack()
}

// promised reports whether the term in which a difference lies was given in writing.
func (o offer) promised(d terms.Difference) bool {
	switch d.Aspect {
	case terms.OfPolicy:
		return o.promises.Policy != nil
	case terms.OfList:
		return len(o.promises.Actions) > 0
	case terms.OfLimits:
		return slices.ContainsFunc(o.promises.Tolerances, func(t terms.Tolerance) bool { return t.Action == d.Action })
	}
	return slices.ContainsFunc(o.promises.Actions, func(a terms.Action) bool { return a.Name == d.Action })
}

// breaches returns the published terms that are harsher than the promises, or may be for some buys.
func (o offer) breaches() []Change {
	var changes []Change
	for _, difference := range o.published.Against(o.promises, o.buy) {
		silent := difference.Order == terms.Unordered && difference.Now.State != terms.Stated
		if !silent {
			changes = append(changes, changeOf(OfBreach, difference))
		}
	}
	return changes
}

// newBreaches returns the breaches that the old side did not have, or had more mildly.
func (c *comparison) newBreaches(was, now offer, published []Change) []Change {
	known := slices.Concat(was.breaches(), c.unstoredBreaches(was, now))
	var fresh []Change
	for _, breach := range now.breaches() {
		sameTerm := func(other Change) bool { return other.Aspect == breach.Aspect && other.Action == breach.Action }
		sameBreach := func(other Change) bool { return sameTerm(other) && other.Unordered == breach.Unordered }
		deepened := func(other Change) bool { return sameTerm(other) && other.Kind == Worse }
		if !slices.ContainsFunc(known, sameBreach) || slices.ContainsFunc(published, deepened) {
			fresh = append(fresh, breach)
		} else if !breach.Unordered {
			c.stillInBreach = true
		}
	}
	return fresh
}

// newOffer is the terms of some products that have no old ones to be compared with.
type newOffer struct {
	offer
	products []string
}

// offersAmong gives new products the written terms that apply to them. Without any, it returns nothing.
func (c *comparison) offersAmong(products []product) []newOffer {
	if c.old.written == nil && c.new.written == nil {
		return nil
	}
	type alike struct {
		group *group
		named string // the product's id, if it has written terms of its own on the old side
	}
	keys, members := groupBy(products, func(p product) alike {
		if c.carriesWriting() && c.old.written.names(p.id) {
			return alike{p.group, p.id}
		}
		return alike{group: p.group}
	})
	offers := make([]newOffer, len(keys))
	for i, key := range keys {
		promises := key.group.promises.unpack()
		if c.carriesWriting() {
			promises = c.old.written.promisesFor(key.named)
		}
		offers[i] = newOffer{offer: c.offerOf(c.new, key.group, promises), products: idsOf(members[key])}
	}
	return offers
}

// findBreachesAmong reports the breaches on new products.
func (c *comparison) findBreachesAmong(products []product) {
	for _, now := range c.offersAmong(products) {
		for _, breach := range now.breaches() {
			c.add(breach, now.products...)
		}
	}
}

func (w *written) names(productID string) bool { return w.answers != nil && w.answers.Names(productID) }

func (w *written) promisesFor(productID string) terms.Promises {
	if w.names(productID) {
		return w.answers.For(productID)
	}
	return w.general
}

// compareWrittenFields reports a tool field that was confirmed in writing and is now seen to be missing.
func (c *comparison) compareWrittenFields() {
	if c.old.written == nil {
		return
	}
	for _, id := range c.old.written.fields {
		if now, _ := c.new.findings.find(id); now.Outcome == rungs.Unmet {
			promised := Finding{ID: id, Outcome: rungs.Met, Reason: rungs.ReasonDocumented}
			c.add(Change{Kind: Worse, Topic: OfBreach, Rule: id, Old: promised, New: now})
		}
	}
}

// compareWritten reports the changes in the written terms themselves.
func (c *comparison) compareWritten(was, now offer) []Change {
	if c.old.written == nil {
		return nil
	}
	var changes []Change
	for _, difference := range comparePromises(was.promises, now.promises) {
		change := changeOf(OfWrittenTerm, difference)
		added := difference.Was.State == terms.Absent && !was.promised(difference)
		removed := difference.Now.State == terms.Absent && !now.promised(difference)
		if removed && change.Source.ExpiredAt(now.buy.At) {
			change.New = Expired
		}
		switch {
		case added && c.lacksPromises():
			continue // rubric 1 stored no promise that a published term overrode
		case added, removed && now.publishes(difference):
			change.Kind = ChangedMeasure // the buyer's file has more or less in it, and the buyer has lost nothing
			change.Unordered = false
		case removed:
			change.Kind = Worse
		}
		changes = append(changes, change)
	}
	return changes
}

// comparePromises returns the differences between two sets of written terms.
func comparePromises(was, now terms.Promises) []terms.Difference {
	differences := terms.Compare(asTerms(was), asTerms(now))
	for _, tolerance := range was.Tolerances {
		current := limitsOn(tolerance.Action, now)
		for _, difference := range compareTolerances(tolerance.Action, tolerance.Limits, current) {
			difference.Source = tolerance.Source()
			differences = append(differences, difference)
		}
	}
	for _, tolerance := range now.Tolerances {
		if limitsOn(tolerance.Action, was) == nil {
			differences = append(differences, compareTolerances(tolerance.Action, nil, tolerance.Limits)...)
		}
	}
	return differences
}

// asTerms returns the promised actions and policy as if they were all that a product had.
func asTerms(promises terms.Promises) terms.Terms {
	t := terms.Terms{
		Actions:     promises.Actions,
		ActionsSeen: terms.Presence{State: terms.Stated},
		Policy:      promises.Policy,
		PolicySeen:  terms.Presence{State: terms.Absent},
	}
	if t.Policy != nil {
		t.PolicySeen.State = terms.Stated
	}
	return t
}

func limitsOn(action string, promises terms.Promises) terms.Limits {
	for _, tolerance := range promises.Tolerances {
		if tolerance.Action == action {
			return tolerance.Limits
		}
	}
	return nil
}

func compareTolerances(action string, was, now terms.Limits) []terms.Difference {
	within := func(limits terms.Limits) terms.Action {
		return terms.Action{Name: action, Modes: terms.Modes{terms.Conditional}, Limits: limits}
	}
	return terms.CompareActions(within(was), within(now))
}

// publishes reports whether the seller publishes a term of its own where a written one differs.
func (o offer) publishes(d terms.Difference) bool {
	action, listed := o.published.ActionFor(d.Action)
	switch d.Aspect {
	case terms.OfPolicy:
		return o.published.Policy != nil
	case terms.OfLimits:
		return listed && !action.NeedsLimits()
	}
	return listed
}
