package diff

import (
	"bytes"
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/rungs"
)

// compareMeasures notes what the buyer, or rungcheck, did differently.
func (c *comparison) compareMeasures() {
	note := func(topic Topic, differs bool, old, new Value) {
		if differs {
			c.add(Change{Kind: ChangedMeasure, Topic: topic, Old: old, New: new})
		}
	}
	old, new := c.old, c.new
	was, now := old.choices, new.choices
	note(OfRubric, c.rubricsDiffer(), Rubric(old.rubric), Rubric(new.rubric))
	note(OfCaller, old.Identity != new.Identity, Caller{old.Identity}, Caller{new.Identity})
	note(OfNamedProducts, !slices.Equal(was.Products, now.Products), Names(was.Products), Names(now.Products))
	note(OfBrief, was.Brief != now.Brief, Setting(was.Brief), Setting(now.Brief))
	note(OfYardstick, old.yardstick != new.yardstick && old.scored() && new.scored(),
		Setting(old.yardstick), Setting(new.yardstick))
	note(OfBudget, c.budgetsDiffer(), old.budget(), new.budget())
	note(OfGovernance, c.governanceDiffers(), Setting(old.governance), Setting(new.governance))
	note(OfAnswers, !old.hasAnswers && new.hasAnswers, NotGiven, Given)
}

// withKeyOf returns the snapshot as a caller with a key, if the other side found one in the
// same address. Release 0.1.0 took most keys in a path for no credentials.
func (s *Snapshot) withKeyOf(other *Snapshot) *Snapshot {
	if !s.anonymous || other.Credentials != evidence.KeyInURL || !identity.SameAddress(s.Target, other.Target) {
		return s
	}
	if s.Endpoint != "" && other.Endpoint != "" && !identity.SameAddress(s.Endpoint, other.Endpoint) {
		return s // it was sent on to an address without the key
	}
	keyed := *s
	keyed.anonymous = false
	keyed.Credentials = evidence.KeyInURL
	return &keyed
}

func (s *Snapshot) budget() Budget {
	if s.buy.Budget == nil {
		return Budget{}
	}
	return Budget{Amount: s.buy.Budget, Flight: s.buy.Flight, Unnoticed: s.buy.Unnoticed}
}

func (c *comparison) rubricsDiffer() bool { return c.old.rubric != c.new.rubric }

func (c *comparison) budgetsDiffer() bool {
	return !bytes.Equal(encode(c.old.budget()), encode(c.new.budget()))
}

func (c *comparison) governanceDiffers() bool {
	old, new := c.old.governance, c.new.governance
	if old == "" || new == "" {
		return old != new
	}
	return !identity.SameAddress(old, new)
}

// buyersDiffer reports whether the catalogues were asked for on behalf of different buyers.
func (c *comparison) buyersDiffer() bool {
	old, new := c.old.Identity, c.new.Identity
	old.Credentials = new.Credentials
	return old != new
}

// askedOtherwise reports whether the buyer's own choices may have brought other products.
func (c *comparison) askedOtherwise() bool {
	old, new := c.old, c.new
	if c.buyersDiffer() || !slices.Equal(old.choices.Products, new.choices.Products) {
		return true
	}
	bothCatalogues := old.scope == rungs.ScopeCatalogue && new.scope == rungs.ScopeCatalogue
	return old.choices.Brief != new.choices.Brief && !bothCatalogues
}
