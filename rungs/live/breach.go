package live

import (
	"slices"

	"rungcheck/rungs/terms"
)

// breaches returns where a buy's terms, or the product's own, are harsher than was promised.
func (p Product) breaches(t terms.Terms, buy terms.Buy, status terms.Status) []terms.Difference {
	var found []terms.Difference
	for _, promises := range p.written {
		found = append(found, t.Breaches(promises, buy)...)
		// Writing may supply a cancellation that a product's list omits, but not one that has gone from it.
		if _, advertised := p.Advertised.Action(terms.Cancel); advertised {
			found = append(found, lostCancel(t, promises, buy)...)
		}
	}
	found = append(found, t.Breaches(p.atSigning, buy)...)
	found = append(found, lostCancel(t, p.atSigning, buy)...)
	return slices.DeleteFunc(found, func(d terms.Difference) bool { return p.excuses(d, status) })
}

// cancelsDueOnBuy returns the breaches of a cancellation that writing supplied to the product, and that
// a buy omits. One that waits for the seller, and that the product's list omits too, may be asked for by
// other means. Any other has to be on the buy.
func (p Product) cancelsDueOnBuy(t terms.Terms, buy terms.Buy, status terms.Status) []terms.Difference {
	if _, advertised := p.Advertised.Action(terms.Cancel); advertised {
		return nil // breaches has them
	}
	var found []terms.Difference
	for _, promises := range p.written {
		promised, _ := terms.Terms{Actions: promises.Actions}.Action(terms.Cancel)
		if promised.Counts() && promised.Modes.Unaided() || p.Advertised.ActionsSeen.State != terms.Stated {
			found = append(found, lostCancel(t, promises, buy)...)
		}
	}
	return slices.DeleteFunc(found, func(d terms.Difference) bool { return p.excuses(d, status) })
}

// lostCancel returns the breach of a promised cancellation that a list of actions omits.
func lostCancel(t terms.Terms, promises terms.Promises, buy terms.Buy) []terms.Difference {
	promises, _ = promises.InForceAt(buy.At)
	promised, wasPromised := terms.Terms{Actions: promises.Actions}.Action(terms.Cancel)
	_, listed := t.Action(terms.Cancel)
	if !wasPromised || listed || t.ActionsSeen.State != terms.Stated {
		return nil
	}
	return terms.CompareActions(promised, terms.Action{})
}

// excuses reports whether a difference from a promise is no breach on a buy in this status.
func (p Product) excuses(d terms.Difference, status terms.Status) bool {
	if d.Aspect == terms.OfModes {
		return len(d.Now.Modes) == 1 && allowsFor(d.Was.Modes, d.Now.Modes[0])
	}
	if d.Action == "" || d.Now.State != terms.Absent {
		return false
	}
	advertised, listed := p.Advertised.ActionFor(d.Action)
	advertised.Name = d.Action
	if status != terms.Active && !expectedWhile(advertised, status) {
		return true
	}
	if len(d.Was.Actions) == 1 && status != terms.Active && !d.Was.Actions[0].Statuses.Allow(status) {
		return true
	}
	if d.Action == terms.Resume && status != terms.Paused {
		return !p.Listed || listed // nothing that is running can be resumed
	}
	// A limit that names no product says how far an action goes, and not that every product offers it.
	_, offeredElsewhere := p.offered.ActionFor(d.Action)
	return d.Aspect == terms.OfLimits && !d.Source.Named && !listed && offeredElsewhere
}

// expectedWhile reports whether a buy in this status should list an action that it has a right to.
func expectedWhile(action terms.Action, status terms.Status) bool {
	switch action.Name {
	case terms.Pause:
		return status == terms.Active && action.Statuses.Allow(status)
	case terms.Resume:
		return status == terms.Paused && action.Statuses.Allow(status)
	}
	return action.Statuses.Allow(status)
}

// allowsFor reports whether a mode is no stricter than one of those that were announced.
func allowsFor(announced terms.Modes, mode terms.Mode) bool {
	return slices.ContainsFunc(announced, func(other terms.Mode) bool {
		return terms.CompareModes(terms.Modes{other}, terms.Modes{mode}) != terms.Harsher
	})
}
