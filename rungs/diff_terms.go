package rungs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// The ids of changes to a cancellation policy.
const (
	changeFee    = "cancellation_fee"
	changeNotice = "notice_period"
)

// bearsOn reports whether a difference in a product's terms can move one of its gates.
func (d Difference) bearsOn(gate string) bool {
	ofPolicy := d.ID == cancellationGate.ID || d.ID == changeFee
	return d.ID != changeNotice && ofPolicy == (gate == cancellationGate.ID)
}

// compareTerms returns the differences between two products' terms.
func (c *comparison) compareTerms(old, new *offerTerms) []Difference {
	differences := slices.Concat(c.compareActionLists(old, new), c.comparePolicies(old, new))
	// A gate can also move with no change in the terms, as when the budget is another,
	// or take the product's rung with it against all the changes that there are.
	for _, handle := range new.checks {
		now := handle.Value()
		was := old.checks.find(now.id)
		if was.id == "" || was.level() == now.level() {
			continue
		}
		f := c.fall(was.level() > now.level())
		from, to := ends(f, old, new)
		rungFell := to.ceiling < from.ceiling
		if !slices.ContainsFunc(differences, func(d Difference) bool { return d.bearsOn(now.id) && (!rungFell || !f.improves(d)) }) {
			differences = append(differences, c.compareMarks(was, now))
		}
	}
	return differences
}

// compareField returns the difference of a field that only one side has.
func (c *comparison) compareField(id string, old, new *offerTerms, went bool, shown string) Difference {
	f := c.fall(went)
	_, to := ends(f, old.checks.find(id), new.checks.find(id))
	kind := f.vanished()
	if to.blind {
		kind = LostSight
	} else if to.reason == ReasonInvalid {
		kind = Worse
	}
	d := markDifference(f.forwards(kind), old.checks.find(id), new.checks.find(id))
	d.Old, d.New = oldAndNew(f, shown, to.String())
	if !went || to.reason == ReasonAbsent && kind == Worse {
		d.Note = ""
	}
	return d
}

func (c *comparison) comparePolicies(old, new *offerTerms) (differences []Difference) {
	was, now := old.policy, new.policy
	if was == nil && now == nil {
		return nil
	}
	if was == nil || now == nil {
		stated := cmp.Or(was, now)
		d := c.compareField(cancellationGate.ID, old, new, now == nil, stated.String())
		if stated.WholeBudget() && (d.Kind == Worse || d.Kind == Better) {
			d.Kind, d.Unordered = Worse, true // neither silence nor the whole budget is a way out
		}
		return []Difference{d}
	}
	if d, differs := shifted(compareFees(old, new)); differs {
		d.ID, d.Subject, d.Old, d.New = changeFee, "Cancellation fee", old.fee(), new.fee()
		d.Note = choose(d.Unordered, "Which costs more depends on the buy; work it out for yours.", "")
		differences = append(differences, d)
	}
	if d, differs := shifted(signs(now.NoticeSeconds().Cmp(was.NoticeSeconds()))); differs {
		d.ID, d.Subject, d.Old, d.New = changeNotice, "Notice to cancel", was.notice(), now.notice()
		differences = append(differences, d)
	}
	return differences
}

// signs reads the result of comparing a new burden with an old one.
func signs(comparison int) (harsher, milder bool) { return comparison > 0, comparison < 0 }

// compareFees orders two fees. A fixed fee and a rate have no order, nor have fixed
// fees with no currency in common.
func compareFees(old, new *offerTerms) (harsher, milder bool) {
	const nothing, something, wholeBudget = 0, 1, 2
	size := func(p *Policy) decimal.Decimal { return exact(choose(p.Fee == FeeFixed, p.Amount, p.Rate)) }
	tier := func(p *Policy) int {
		switch priced := p.Fee == FeeFixed || p.Fee == FeePercent; {
		case p.Fee == FeeFull:
			return wholeBudget
		case p.Fee == FeeNone, priced && size(p).IsZero():
			return nothing
		}
		return something
	}
	shareCurrency := slices.Equal(old.currencies, new.currencies) || len(without(old.currencies, new.currencies)) < len(old.currencies)
	was, now := old.policy, new.policy
	switch {
	case tier(was) != something || tier(now) != something:
		return signs(tier(now) - tier(was))
	case was.Fee != now.Fee || !shareCurrency:
		return true, true
	}
	return signs(size(now).Cmp(size(was)))
}

func (t *offerTerms) fee() string {
	p := *t.policy
	if p.Fee == FeeFixed {
		return Money(exact(p.Amount), strings.Join(t.currencies, " or "))
	}
	p.NoticeUnit = wholeCampaign
	return strings.TrimPrefix(p.String(), "always ")
}

func (p *Policy) notice() string {
	if p.NoticeUnit == wholeCampaign {
		return "the whole campaign"
	}
	return quantity(p.NoticeInterval, strings.TrimSuffix(p.NoticeUnit, "s"))
}
