package diff

import (
	"slices"

	"rungcheck/rungs"
)

// compareDocumented reports the rung that counts the written answers. It takes its kind from
// the changes in the terms; with none, it was the buyer's own plan or answers that changed.
func (c *comparison) compareDocumented(p *pairing) {
	old, new := c.old.documented, c.new.documented
	if c.carriesWriting() {
		new = c.carriedRung(p)
	}
	if old == new || old == 0 || new == 0 {
		return
	}
	m := c.direction(new > old)
	change := Change{Topic: OfDocumented, Old: onRung(old), New: onRung(new)}
	kind, explained := mostPressing(c.changes, m.bySeller(), m.byVisibility())
	switch {
	case explained:
		change.Kind = kind
	case m.rose:
		change.Kind = ChangedMeasure
	default:
		change.Kind = c.kindOfDocumentedFall(p)
	}
	c.add(change)
}

// carriedRung returns the new side's rung under the old side's written terms. It is never
// above the old one, which the buyer's plan or a written "no" may have held down.
func (c *comparison) carriedRung(p *pairing) rungs.Rung {
	seller := &rungs.Scorecard{}
	for _, handle := range c.new.findings {
		finding := rungs.Finding{ID: handle.Value().ID, Outcome: handle.Value().Outcome}
		if finding.Outcome == rungs.Unknown && slices.Contains(c.old.written.fields, finding.ID) {
			finding.Outcome = rungs.Met
		}
		seller.Checks = append(seller.Checks, finding)
	}
	rung := c.old.documented
	for _, pair := range p.pairs {
		rung = min(rung, c.offerOf(c.new, pair.new, c.promisesNow(pair)).rungAt(seller))
	}
	for _, now := range c.offersAmong(p.came) {
		rung = min(rung, now.rungAt(seller))
	}
	return rung
}

// kindOfDocumentedFall explains a fall in which no term got worse. A term that the seller
// has only now published may be behind it, or a new product that the writing does not cover.
func (c *comparison) kindOfDocumentedFall(p *pairing) Kind {
	anySeller := &rungs.Scorecard{}
	for _, pair := range p.pairs {
		promises := pair.old.promises.unpack()
		was := c.offerOf(c.old, pair.old, promises).rungAt(anySeller)
		now := c.offerOf(c.new, pair.new, promises).rungAt(anySeller)
		if now < min(was, c.old.documented) {
			return Worse
		}
	}
	lower := func(now newOffer) bool { return now.rungAt(anySeller) < c.old.documented }
	if !slices.ContainsFunc(c.offersAmong(p.came), lower) {
		return ChangedMeasure
	}
	kind := c.absenceKind(c.rise())
	if kind == Churn {
		return c.fall().byAbsence()
	}
	return kind
}

// rungAt returns the rung of the terms that the buyer can rely on, at a seller with these findings.
func (o offer) rungAt(seller *rungs.Scorecard) rungs.Rung {
	return seller.Place(o.published.With(o.promises, o.buy), o.buy).Ceiling
}
