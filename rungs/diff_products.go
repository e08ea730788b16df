package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// termsPair is the old and new terms of some products, and how they differ.
type termsPair struct {
	old, new    *offerTerms
	products    []string
	differences []Difference
}

// pairing is two catalogues laid side by side.
type pairing struct {
	pairs      []*termsPair
	known      map[[2]*offerTerms]*termsPair
	keys       map[*offerTerms]string
	went, came []offer
}

func (p *pairing) add(old, new *offerTerms, product string) {
	pair := p.known[[2]*offerTerms{old, new}]
	if pair == nil {
		pair = &termsPair{old: old, new: new}
		p.known[[2]*offerTerms{old, new}], p.pairs = pair, append(p.pairs, pair)
	}
	pair.products = append(pair.products, product)
}

// matchBy pairs the products still unpaired that share a label.
func (p *pairing) matchBy(label func(offer) string) {
	sides := map[string]*[2][]offer{}
	var labels []string
	for side, offers := range [2][]offer{p.went, p.came} {
		for _, o := range offers {
			if sides[label(o)] == nil {
				sides[label(o)], labels = &[2][]offer{}, append(labels, label(o))
			}
			sides[label(o)][side] = append(sides[label(o)][side], o)
		}
	}
	p.went, p.came = nil, nil
	for _, name := range labels {
		switch old, new := sides[name][0], sides[name][1]; {
		case name == "" || len(old) == 0 || len(new) == 0:
			p.went, p.came = append(p.went, old...), append(p.came, new...)
		case len(old) == 1 && len(new) == 1:
			p.add(old[0].terms, new[0].terms, new[0].id)
		default:
			p.matchByTerms(old, new)
		}
	}
}

// key is the same for the same published terms.
func (p *pairing) key(t *offerTerms) string {
	if p.keys[t] == "" {
		parts := []string{t.packed.Value()}
		if t.policy != nil {
			parts = append(parts, fmt.Sprintf("%q %q", *t.policy, t.currencies))
		}
		for _, m := range t.checks {
			parts = append(parts, string(m.Value().reason))
		}
		p.keys[t] = strings.Join(parts, ";")
	}
	return p.keys[t]
}

// harsherFirst orders terms by their rung, their policy, and how much they allow.
func harsherFirst(a, b *offerTerms) int {
	byPolicy := choose(a.policy == nil, 0, 1) - choose(b.policy == nil, 0, 1)
	if a.policy != nil && b.policy != nil {
		byPolicy = b.policy.compare(a.policy)
	}
	return cmp.Or(cmp.Compare(a.ceiling, b.ceiling), byPolicy, a.actions-b.actions)
}

// matchByTerms pairs products that nothing else tells apart. Terms on both sides are
// unchanged; the rest are paired from the harshest down. Any left over came or went,
// unless they are harsher than all that the other side has.
func (p *pairing) matchByTerms(old, new []offer) {
	var byKey [2]map[string][]offer
	var keys, changed [2][]string
	for side, offers := range [2][]offer{old, new} {
		byKey[side] = map[string][]offer{}
		for _, o := range offers {
			key := p.key(o.terms)
			if byKey[side][key] == nil {
				keys[side] = append(keys[side], key)
			}
			byKey[side][key] = append(byKey[side][key], o)
		}
		slices.SortFunc(keys[side], func(a, b string) int {
			return cmp.Or(harsherFirst(byKey[side][a][0].terms, byKey[side][b][0].terms), cmp.Compare(a, b))
		})
	}
	pair := func(oldKey, newKey string) {
		for _, o := range byKey[1][newKey] {
			p.add(byKey[0][oldKey][0].terms, o.terms, o.id)
		}
	}
	for side := range keys {
		for _, key := range keys[side] {
			if byKey[1-side][key] == nil {
				changed[side] = append(changed[side], key)
			} else if side == 0 {
				pair(key, key)
			}
		}
	}
	paired := min(len(changed[0]), len(changed[1]))
	for i := range paired {
		pair(changed[0][i], changed[1][i])
	}
	for side, spare := range [2]*[]offer{&p.went, &p.came} {
		harshest := keys[1-side][0]
		for _, key := range changed[side][paired:] {
			if harsherFirst(byKey[side][key][0].terms, byKey[1-side][harshest][0].terms) < 0 {
				var both [2]string
				both[side], both[1-side] = key, harshest
				pair(both[0], both[1])
			} else {
				*spare = append(*spare, byKey[side][key]...)
			}
		}
	}
}

// pairProducts matches products by id, then by name, and where that matches none at
// all, as with a seller that makes its products up for each brief, by their terms.
// In a catalogue nothing is made up, so another product there is no change of terms.
func (c *comparison) pairProducts() *pairing {
	p := &pairing{known: map[[2]*offerTerms]*termsPair{}, keys: map[*offerTerms]string{}, went: c.old.offers, came: c.new.offers}
	p.matchBy(func(o offer) string { return o.id })
	if c.askedOtherwise() || c.fall(true).narrowed() || c.fall(false).narrowed() {
		return p
	}
	byID := len(p.pairs)
	p.matchBy(func(o offer) string { return o.name })
	if catalogues := c.old.scope == ScopeCatalogue && c.new.scope == ScopeCatalogue; !catalogues && byID == 0 && len(p.went) > 0 && len(p.came) > 0 {
		old, new := p.went, p.came
		p.went, p.came = nil, nil
		p.matchByTerms(old, new)
	}
	if byID == 0 && len(p.pairs) > 0 {
		c.add(Difference{
			Kind: Churn, ID: "product_ids", Subject: "Product ids", Old: c.old.offers[0].id + more(len(c.old.offers)-1), New: c.new.offers[0].id + more(len(c.new.offers)-1),
			Note: "No id is the same, so the products were compared by their names or terms.",
		})
	}
	return p
}

func more(count int) string { return choose(count > 0, fmt.Sprintf(" and %d more", count), "") }

// narrowed reports whether less of the catalogue was shown at the end of the fall,
// though the buyer asked for no less.
func (f fall) narrowed() bool {
	chosen := f.to.scope == ScopeSample || f.to.scope == ScopeBrief
	return f.to.cut() && !f.from.cut() || f.from.scope == ScopeCatalogue && chosen && f.from.options.Brief == f.to.options.Brief
}

func (s *Snapshot) cut() bool { return s.Partial && s.scope != ScopeProducts }

func (s *Snapshot) extent() string {
	words := map[Scope]string{ScopeCatalogue: "the catalogue", ScopeBrief: "what your brief chose", ScopeSample: "a sample", ScopeProducts: "those you named"}
	return words[s.scope] + choose(s.cut(), ", cut short", "")
}

// absence says why a product seen at the start of the fall is not seen at its end.
func (c *comparison) absence(f fall) ChangeKind {
	switch {
	case f.vanished() == LostSight:
		return LostSight
	case c.askedOtherwise():
		return ChangedMeasure
	case f.narrowed(), f.to.scope == ScopeProducts:
		return LostSight
	}
	return Churn
}

func (c *comparison) compareCatalogues() {
	p := c.pairProducts()
	for _, pair := range p.pairs {
		pair.differences = c.compareTerms(pair.old, pair.new)
	}
	c.compareRungs(p)
	for _, pair := range p.pairs {
		for _, d := range pair.differences {
			c.add(d, pair.products...)
		}
	}
	for _, f := range []fall{c.fall(true), c.fall(false)} {
		if f.narrowed() {
			c.add(Difference{Kind: f.forwards(LostSight), ID: "scope", Subject: "Products seen", Old: c.old.extent(), New: c.new.extent()})
		}
		gone, _ := ends(f, p.went, p.came)
		d := Difference{Kind: f.forwards(c.absence(f)), ID: ChangeProducts, Subject: "Products"}
		d.Old, d.New = oldAndNew(f, "seen", "not seen")
		if d.Kind == Churn {
			d.Old, d.New = oldAndNew(f, "offered", "not offered")
		}
		for _, o := range gone {
			c.add(d, o.id)
		}
	}
}
