package diff

import "rungcheck/rungs"

// Scorecards compares two scorecards of one seller.
func Scorecards(old, new *rungs.Scorecard) SellerDiff { return Snapshots(Take(old), Take(new)) }

// Snapshots compares two snapshots of one seller.
func Snapshots(old, new *Snapshot) SellerDiff {
	c := &comparison{old: old.withKeyOf(new), new: new.withKeyOf(old)}
	c.compareMeasures()
	c.compareFindings()
	c.compareWrittenFields()
	c.compareConflicts()
	switch {
	case old.scored() && new.scored():
		c.compareCatalogues()
	case new.scored():
		c.findBreachesAmong(new.products)
	}

	seller := new.Seller
	if seller.Name == "" {
		seller.Name = old.Name // an outage shows no name
	}
	return SellerDiff{
		Seller:         seller,
		Old:            &old.Reading,
		New:            &new.Reading,
		Changes:        c.sorted(),
		StillInBreach:  c.stillInBreach,
		WritingCarried: c.carriesWriting(),
		MayHideLimits:  c.mayHideLimits(),
	}
}

// comparison is two snapshots of one seller, and the changes found so far.
type comparison struct {
	old, new *Snapshot
	changeSet
	stillInBreach bool
}

// move is a direction of change, with the side that has more and the side that has less.
// What explains a rise or a fall is always found on the lower side.
type move struct {
	rose          bool
	higher, lower *Snapshot
}

func (c *comparison) fall() move { return move{higher: c.old, lower: c.new} }

func (c *comparison) rise() move { return move{rose: true, higher: c.new, lower: c.old} }

func (c *comparison) direction(rose bool) move {
	if rose {
		return c.rise()
	}
	return c.fall()
}

// bySeller is the kind of a move that is the seller's doing.
func (m move) bySeller() Kind {
	if m.rose {
		return Better
	}
	return Worse
}

// byVisibility is the kind of a move that comes from how much could be seen.
func (m move) byVisibility() Kind {
	if m.rose {
		return GainedVisibility
	}
	return LostVisibility
}

// lacksCredentials reports whether only the lower side called without credentials.
func (m move) lacksCredentials() bool { return m.lower.anonymous && !m.higher.anonymous }

// byAbsence is the kind of a move in which the lower side does not show something.
// A seller may show less to an anonymous caller.
func (m move) byAbsence() Kind {
	if m.lacksCredentials() {
		return m.byVisibility()
	}
	return m.bySeller()
}
