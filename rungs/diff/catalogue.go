package diff

import (
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// compareCatalogues compares the products of two scored snapshots.
func (c *comparison) compareCatalogues() {
	p := c.pairProducts()
	earlier := len(c.changes)
	ceiling := c.explainMove(c.old.Ceiling, c.new.Ceiling)
	for _, pair := range p.pairs {
		published := c.comparePair(pair)
		ceiling.addTerms(pair, published)
		c.compareProductRung(pair, published)
	}
	if c.old.Ceiling != c.new.Ceiling {
		ceiling.addUnpaired(p)
		c.add(ceiling.change(OfCeiling))
	}

	c.compareExtent(p)
	if len(p.newIDs) > 0 {
		c.add(Change{Kind: Churn, Topic: OfProductIDs, Old: Names(distinct(p.oldIDs)), New: Names(distinct(p.newIDs))})
	}
	c.reportWent(p.went)
	c.reportCame(p.came)
	c.findHarsherProducts(p)
	c.findBreachesAmong(p.came)
	c.compareDocumented(p)
	if c.new.sandbox && !c.old.sandbox {
		discountGains(c.changes[earlier:])
	}
}

// discountGains is for a catalogue that is now simulated: its milder terms say nothing of the real ones.
func discountGains(changes []Change) {
	for i, change := range changes {
		if change.Kind == Better || change.Kind == GainedVisibility {
			changes[i].Kind = LostVisibility
		}
	}
}

// narrowed reports whether the lower side was shown less of the catalogue, though it asked for no less.
func (m move) narrowed() bool {
	if m.lower.cut() && !m.higher.cut() {
		return true
	}
	chosen := m.lower.scope == rungs.ScopeSample || m.lower.scope == rungs.ScopeBrief
	return chosen && m.higher.scope == rungs.ScopeCatalogue && m.higher.choices.Brief == m.lower.choices.Brief
}

// compareExtent reports that less, or more, of the real catalogue was shown.
func (c *comparison) compareExtent(p *pairing) {
	for _, m := range []move{c.fall(), c.rise()} {
		simulated := m.lower.sandbox && !m.higher.sandbox
		if !m.narrowed() && !simulated {
			continue
		}
		change := Change{Kind: m.byVisibility(), Topic: OfScope, Old: c.old.extent(), New: c.new.extent()}
		switch {
		case simulated && !m.rose && c.old.termsInPart:
			change.Old = NotStored
		case c.old.termsInPart != c.new.termsInPart && len(p.went)+len(p.came) == 0:
			change.Kind = ChangedMeasure // the same products, of which one rubric is less sure
		}
		c.add(change)
	}
}

// absenceKind says why the lower side lacks a product that the higher side has.
func (c *comparison) absenceKind(m move) Kind {
	switch {
	case m.lacksCredentials():
		return m.byVisibility()
	case c.askedOtherwise():
		return ChangedMeasure
	case m.lower.cut(), m.narrowed(), m.lower.scope == rungs.ScopeProducts:
		return m.byVisibility()
	}
	return Churn
}

// reportWent reports the products that only the old side has. One that the buyer named
// is the buy in hand, so its loss is never mere churn.
func (c *comparison) reportWent(went []product) {
	var others, named []string
	for _, product := range went {
		if c.old.names(product) {
			named = append(named, product.id)
		} else {
			others = append(others, product.id)
		}
	}
	kind := c.absenceKind(c.fall())
	c.addProducts(kind, others, false)

	askedForOthers := c.new.scope == rungs.ScopeProducts || c.buyersDiffer()
	switch {
	case len(named) == 0:
	case askedForOthers:
		c.addProducts(kind, named, false)
	case c.new.whole() && !c.fall().lacksCredentials():
		c.add(Change{Kind: Worse, Topic: OfWithdrawal, Old: Offered, New: NotOffered}, named...)
	default:
		c.addProducts(LostVisibility, named, false)
	}
}

// names reports whether the buyer named a product, for the probe, in a written term or in a contract.
func (s *Snapshot) names(p product) bool {
	_, chosen := slices.BinarySearch(s.choices.Products, p.id)
	return chosen || p.group.named || s.signed
}

func (c *comparison) reportCame(came []product) {
	c.addProducts(c.absenceKind(c.rise()), idsOf(came), true)
}

func (c *comparison) addProducts(kind Kind, ids []string, came bool) {
	if len(ids) == 0 {
		return
	}
	change := Change{Kind: kind, Topic: OfProducts, Old: Seen, New: NotSeen}
	if kind == Churn {
		change.Old = Offered
		change.New = NotOffered
	}
	if came {
		change.Old, change.New = change.New, change.Old
	}
	c.add(change, ids...)
}

func idsOf(products []product) []string {
	ids := make([]string, len(products))
	for i, product := range products {
		ids[i] = product.id
	}
	return ids
}

// maxRivals is how many of the harshest old terms a new product is held against, which
// keeps the work linear.
const maxRivals = 32

// findHarsherProducts reports each new product that is harsher than all the old ones,
// by how it differs from the harshest of them.
func (c *comparison) findHarsherProducts(p *pairing) {
	// If the old side could have missed the product, it may have been there all along.
	kind := c.absenceKind(c.rise())
	if len(p.came) == 0 || kind == ChangedMeasure {
		return
	}
	if kind == Churn {
		kind = Worse
	}
	rivals := p.ranking.harshest(c.old.products, maxRivals)
	groups, members := groupBy(p.came, func(p product) *group { return p.group })
	for _, group := range groups {
		published := group.published.unpack()
		noMilder := func(rival terms.Terms) bool { return !c.harsherProduct(rival, published) }
		if slices.ContainsFunc(rivals, noMilder) {
			continue
		}
		ids := idsOf(members[group])
		for _, difference := range terms.Compare(rivals[0], published) {
			if difference.Order != terms.Milder && difference.Now.State != terms.NotSeen {
				change := changeOf(OfHarsherProduct, difference)
				change.Kind = kind
				c.add(change, ids...)
			}
		}
	}
}

// harsherProduct reports whether a mistake costs more under the new terms, or they have
// the harsher policy, or they are harsher in some way and milder in none.
func (c *comparison) harsherProduct(old, new terms.Terms) bool {
	if terms.Overall(terms.ComparePolicies(old, new)) == terms.Harsher {
		return true
	}
	buy := c.buyAt(c.new)
	if dearer(rungs.CostOf(new, buy), rungs.CostOf(old, buy)) {
		return true
	}
	return terms.Overall(terms.Compare(old, new)) == terms.Harsher
}
