package diff

import (
	"cmp"
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// ranking sorts groups from the harshest. It only chooses which terms to lay side by
// side; package terms says whether one is harsher than the other.
type ranking struct {
	buy  terms.Buy
	keys map[*group]sortKey // kept, since each needs the terms unpacked
}

// sortKey is what a group is sorted by.
type sortKey struct {
	cost    terms.Rate
	policy  *terms.Policy
	actions int
}

func (c *comparison) newRanking() *ranking {
	return &ranking{buy: c.buyAt(c.new), keys: map[*group]sortKey{}}
}

func publishedTerms(p product) packed[terms.Terms] { return p.group.published }

func (r *ranking) keyOf(g *group) sortKey {
	key, known := r.keys[g]
	if !known {
		published := g.published.unpack()
		cost := rungs.CostOf(published, r.buy)
		key = sortKey{cost: cost.Share, policy: published.Policy, actions: len(published.Actions)}
		r.keys[g] = key
	}
	return key
}

func (r *ranking) harsherFirst(a, b *group) int {
	first := r.keyOf(a)
	second := r.keyOf(b)
	return cmp.Or(
		second.cost.Compare(first.cost),
		harsherPolicyFirst(first.policy, second.policy),
		cmp.Compare(a.ceiling, b.ceiling),
		cmp.Compare(first.actions, second.actions),
	)
}

// harsherPolicyFirst takes no policy for the harshest, and goes by the fee before the notice.
func harsherPolicyFirst(a, b *terms.Policy) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return -1
	case b == nil:
		return 1
	}
	return cmp.Or(harsherFirst(terms.CompareFees(b.Fee, a.Fee)), harsherFirst(terms.CompareWaits(b.Notice, a.Notice)))
}

// harshest returns the harshest terms that the products have, up to a number.
func (r *ranking) harshest(products []product, most int) []terms.Terms {
	groups, _ := groupBy(products, func(p product) *group { return p.group })
	slices.SortStableFunc(groups, r.harsherFirst)
	harshest := make([]terms.Terms, min(len(groups), most))
	for i := range harshest {
		harshest[i] = groups[i].published.unpack()
	}
	return harshest
}
