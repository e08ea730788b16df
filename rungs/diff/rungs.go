package diff

import (
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// bearsOn reports whether a change in what a product publishes can move one of its gates.
func (c Change) bearsOn(gate string) bool {
	switch {
	case c.Topic == OfCheck:
		return c.Rule == gate
	case c.concernsPolicy():
		return gate == cancellationGate
	case c.Aspect == terms.OfList:
		return gate != cancellationGate
	}
	return c.concernsStopping() == (gate == exitGate)
}

// gateKind returns the kind of the changes that explain a gate's move, if any do.
func gateKind(m move, gate string, changes []Change) (Kind, bool) {
	var bearing []Change
	for _, change := range changes {
		if change.bearsOn(gate) {
			bearing = append(bearing, change)
		}
	}
	if m.rose {
		// A gate also opens when the action that closed it is garbled or withdrawn, which is no gain.
		return mostPressing(bearing, Better, GainedVisibility, ChangedMeasure, Worse, LostVisibility)
	}
	return mostPressing(bearing, Worse, LostVisibility, ChangedMeasure)
}

// compareGates returns the product gates that moved with no change in the terms to
// explain it, as when the budget is another.
func (c *comparison) compareGates(pair *pair, published []Change) []Change {
	var changes []Change
	for _, handle := range pair.new.findings {
		new := handle.Value()
		old, known := pair.old.findings.find(new.ID)
		if !known || old.level() == new.level() {
			continue
		}
		// Unless a rung rests on it, any change in the terms is reason enough.
		bearing := func(change Change) bool { return change.bearsOn(new.ID) || change.Aspect == terms.OfList }
		if pair.old.ceiling == pair.new.ceiling && slices.ContainsFunc(published, bearing) {
			continue
		}
		if _, explained := gateKind(c.direction(new.level() > old.level()), new.ID, published); !explained {
			changes = append(changes, c.findingChange(old, new))
		}
	}
	return changes
}

// rungMove gathers why a rung moved: all that keeps the lower side from the higher rung.
type rungMove struct {
	*comparison
	move
	from, to rungs.Rung
	causes   []Cause
}

func (c *comparison) explainMove(from, to rungs.Rung) *rungMove {
	r := &rungMove{comparison: c, move: c.direction(to > from), from: from, to: to}
	for _, finding := range r.blocking(r.lower.findings) {
		r.addGate(c.findingKind(r.move, finding), finding.ID)
	}
	return r
}

func (r *rungMove) blocking(lower findings) []Finding {
	if r.from == r.to {
		return nil
	}
	return lower.blocking(max(r.from, r.to))
}

func (r *rungMove) addGate(kind Kind, gate string) {
	known := func(cause Cause) bool { return cause.Kind == kind && cause.Gate == gate }
	if !slices.ContainsFunc(r.causes, known) {
		r.causes = append(r.causes, Cause{Kind: kind, Gate: gate})
	}
}

// addTerms adds the gates of a pair's products, each with the kind of the change behind it.
func (r *rungMove) addTerms(pair *pair, published []Change) {
	lower := pair.new
	if r.rose {
		lower = pair.old
	}
	for _, finding := range r.blocking(lower.findings) {
		kind, explained := gateKind(r.move, finding.ID, published)
		if !explained {
			kind = r.findingKind(r.move, finding)
		}
		r.addGate(kind, finding.ID)
	}
}

// addUnpaired adds the products below the higher rung that only the lower side has.
func (r *rungMove) addUnpaired(p *pairing) {
	unpaired := p.came
	opposite := r.rise()
	if r.rose {
		unpaired = p.went
		opposite = r.fall()
	}
	presence := r.absenceKind(opposite)
	byKind := map[Kind][]string{}
	for _, product := range unpaired {
		for _, finding := range r.blocking(product.group.findings) {
			kind := presence
			if kind == Churn && finding.Unseen {
				kind = r.byVisibility()
			} else if kind == Churn {
				kind = r.byAbsence()
			}
			byKind[kind] = append(byKind[kind], product.id)
		}
	}
	for _, kind := range Kinds() {
		if len(byKind[kind]) > 0 {
			r.causes = append(r.causes, Cause{Kind: kind, Products: distinct(byKind[kind])})
		}
	}
}

// change returns the move, with the most pressing kind among its causes, and those causes.
func (r *rungMove) change(topic Topic) Change {
	change := Change{Kind: r.bySeller(), Topic: topic, Old: onRung(r.from), New: onRung(r.to)}
	if r.rubricsDiffer() {
		change.Kind = ChangedMeasure
	}
	if len(r.causes) > 0 {
		change.Kind = slices.MinFunc(r.causes, func(a, b Cause) int { return a.Kind.rank() - b.Kind.rank() }).Kind
	}
	change.Causes = slices.DeleteFunc(r.causes, func(cause Cause) bool { return cause.Kind != change.Kind })
	return change
}

// compareProductRung reports products whose own rung moved otherwise than the ceiling.
func (c *comparison) compareProductRung(pair *pair, published []Change) {
	from, to := pair.old.ceiling, pair.new.ceiling
	if from == to || (from == c.old.Ceiling && to == c.new.Ceiling) {
		return
	}
	r := c.explainMove(from, to)
	r.addTerms(pair, published)
	c.add(r.change(OfProductRung), pair.products...)
}
