package rungs

import (
	"slices"
	"strings"
)

// blame gathers why a rung fell. The seller's doing outranks what could not be seen,
// and that outranks the buyer's own change.
type blame map[ChangeKind][]string

func (b blame) add(kind ChangeKind, reason string) {
	if !slices.Contains(b[kind], reason) {
		b[kind] = append(b[kind], reason)
	}
}

func (b blame) difference(f fall, old, new Rung) Difference {
	kind := choose(f.from.rubric == f.to.rubric, Worse, ChangedMeasure)
	if i := slices.IndexFunc(ChangeKinds, func(kind ChangeKind) bool { return len(b[kind]) > 0 }); i >= 0 {
		kind = ChangeKinds[i]
	}
	d := Difference{Kind: f.forwards(kind), Old: describeRung(old), New: describeRung(new)}
	if len(b[kind]) > 0 {
		d.Note = "It turns on: " + strings.Join(b[kind], "; ") + "."
	}
	return d
}

// blocking returns the marks that stand before a rung.
func (m marks) blocking(rung Rung) (blocking []mark) {
	for _, handle := range m {
		if gate := handle.Value(); !gate.outcome.Passes() && (Finding{ID: gate.id}).Rule().neededFor(rung) {
			blocking = append(blocking, gate)
		}
	}
	return blocking
}

func (m mark) title() string { return strings.ToLower(Finding{ID: m.id}.Rule().Title) }

// blameSeller adds the seller's own gates that no longer reach a rung.
func (b blame) blameSeller(f fall, rung Rung) {
	for _, gate := range f.to.checks.blocking(rung) {
		b.add(f.cause(gate), gate.title())
	}
}

// blameTerms adds the gates of a product that no longer reach a rung. Each takes the
// kind of the change in the field that it reads.
func (b blame) blameTerms(f fall, pair *termsPair, rung Rung) {
	_, to := ends(f, pair.old, pair.new)
	for _, gate := range to.checks.blocking(rung) {
		explained := false
		for _, d := range pair.differences {
			if d.bearsOn(gate.id) && !f.improves(d) {
				explained = true
				b.add(f.kindOf(d), gate.title())
			}
		}
		if !explained {
			b.add(f.cause(gate), gate.title())
		}
	}
}

// arrival says why a product is seen at the end of a fall and not at its start.
func (c *comparison) arrival(f fall) ChangeKind {
	switch absence := c.absence(f.opposite()); {
	case absence == ChangedMeasure:
		return ChangedMeasure
	case absence == LostSight, f.from.cut(): // it may have been there all along
		return GainedSight
	}
	return f.vanished()
}

// blameStrangers adds the products that are seen only at the end of the fall, and are
// below the ceiling that it starts from.
func (c *comparison) blameStrangers(b blame, f fall, strangers []offer) {
	arrival, products := c.arrival(f), map[ChangeKind][]string{}
	for _, product := range strangers {
		for _, gate := range product.terms.checks.blocking(f.from.Ceiling) {
			kind := arrival
			if kind == Worse && gate.blind {
				kind = LostSight
			}
			products[kind] = append(products[kind], product.id)
		}
	}
	when := choose(f.reversed, "no longer seen", "not seen before")
	for kind, ids := range products {
		ids = slices.Compact(slices.Sorted(slices.Values(ids)))
		b.add(kind, Count(len(ids), "product")+" on a lower rung, "+when+" ("+list(ids, 3)+")")
	}
}

// compareRungs reports the ceiling, and the products whose own rung moved otherwise.
func (c *comparison) compareRungs(p *pairing) {
	if old, new := c.old.Ceiling, c.new.Ceiling; old != new {
		f, b := c.fall(old > new), blame{}
		b.blameSeller(f, f.from.Ceiling)
		for _, pair := range p.pairs {
			b.blameTerms(f, pair, f.from.Ceiling)
		}
		_, strangers := ends(f, p.went, p.came)
		c.blameStrangers(b, f, strangers)
		d := b.difference(f, old, new)
		d.ID, d.Subject = ChangeCeiling, "Ceiling"
		c.add(d)
	}
	for _, pair := range p.pairs {
		old, new := pair.old.ceiling, pair.new.ceiling
		if old == new || old == c.old.Ceiling && new == c.new.Ceiling {
			continue
		}
		f, b := c.fall(old > new), blame{}
		b.blameSeller(f, max(old, new))
		b.blameTerms(f, pair, max(old, new))
		d := b.difference(f, old, new)
		d.ID, d.Subject = "product_rung", "Product's rung"
		c.add(d, pair.products...)
	}
}
