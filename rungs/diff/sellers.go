package diff

import (
	"cmp"
	"slices"
	"time"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// Side is one of the two things that are compared: a file or a sweep.
type Side struct {
	Name       string
	Snapshots  []*Snapshot
	Unfinished bool // a sweep that has not reached all its sellers
	Gaps       Gaps
}

// Span returns the times of the side's first and last probes.
func (s Side) Span() (first, last time.Time) {
	for i, snapshot := range s.Snapshots {
		if i == 0 || snapshot.ObservedAt.Before(first) {
			first = snapshot.ObservedAt
		}
		if snapshot.ObservedAt.After(last) {
			last = snapshot.ObservedAt
		}
	}
	return first, last
}

// Sellers lists whom the side's snapshots are of.
func (s Side) Sellers() []Seller {
	sellers := make([]Seller, len(s.Snapshots))
	for i, snapshot := range s.Snapshots {
		sellers[i] = snapshot.Seller
	}
	return sellers
}

// SellerDiff is what changed at one seller.
type SellerDiff struct {
	Seller
	Old, New *Reading // nil on a side that lacks the seller
	Changes  []Change // the most pressing first

	StillInBreach  bool // of a written term that the old side was in breach of too
	WritingCarried bool // the old side's written terms were applied to the new, which has none
	MayHideLimits  bool // the new side is of rubric 1, and quotes only part of a list of actions
}

// Has reports whether any of the changes is of a kind.
func (s SellerDiff) Has(kind Kind) bool {
	_, found := mostPressing(s.Changes, kind)
	return found
}

// InBreach reports whether the seller has come to break a written term.
func (s SellerDiff) InBreach() bool {
	return slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Topic == OfBreach && !c.Unordered })
}

// Fell returns how many rungs the ceiling lost, where there was one both times. A rise is negative.
func (s SellerDiff) Fell() int {
	if s.Old == nil || s.New == nil || s.Old.Ceiling == 0 || s.New.Ceiling == 0 {
		return 0
	}
	return int(s.Old.Ceiling - s.New.Ceiling)
}

// costRise returns the most that the cost of a mistake rose by, as a share of the budget.
func (s SellerDiff) costRise() terms.Rate {
	var most terms.Rate
	for _, change := range s.Changes {
		old, _ := change.Old.(Cost)
		new, isCost := change.New.(Cost)
		if !isCost || change.Kind != Worse {
			continue
		}
		rise := terms.Fraction(new.Share.Fraction().Sub(old.Share.Fraction()))
		if rise.Compare(most) > 0 {
			most = rise
		}
	}
	return most
}

// Diff is all that changed between two sides.
type Diff struct {
	Old, New Side
	Sellers  []SellerDiff // those with changes, the most pressing first

	Compared       int      // the sellers on both sides
	Unscored       int      // of those, the ones that were scored on neither
	Backward       int      // the ones whose new probe is the earlier
	WritingCarried int      // the ones whose old written terms were applied to the new side
	StillInBreach  []Seller // the ones in breach of the same written term on both sides
	MayHideLimits  []Seller // the ones whose new side may have limits that it does not show
}

// Count returns how many sellers have a change of a kind.
func (d *Diff) Count(kind Kind) int {
	count := 0
	for _, seller := range d.Sellers {
		if seller.Has(kind) {
			count++
		}
	}
	return count
}

// Result fails for anything worse, and is inconclusive for lost visibility alone.
func (d *Diff) Result() rungs.Result {
	switch {
	case d.Count(Worse) > 0:
		return rungs.Failed
	case d.Count(LostVisibility) > 0:
		return rungs.Inconclusive
	}
	return rungs.Passed
}

// ComparePaired compares each seller with its partner, as Match gives them.
func ComparePaired(old, new Side, partners []int) *Diff {
	d := &Diff{Old: old, New: new}
	oldGaps, newGaps := old.blindSpots(new), new.blindSpots(old)
	matched := make([]bool, len(old.Snapshots))
	for i, now := range new.Snapshots {
		partner := partners[i]
		if partner == NoPartner || inDoubt(old.Snapshots[partner].Seller, now.Seller, oldGaps, newGaps) {
			d.Sellers = append(d.Sellers, onlyInNew(now, oldGaps.explain(now.Seller)))
			continue
		}
		matched[partner] = true
		d.add(Snapshots(old.Snapshots[partner], now))
	}
	for i, was := range old.Snapshots {
		if !matched[i] {
			d.Sellers = append(d.Sellers, onlyInOld(was, newGaps.explain(was.Seller)))
		}
	}
	slices.SortStableFunc(d.Sellers, morePressing)
	return d
}

func (d *Diff) add(seller SellerDiff) {
	d.Compared++
	if seller.Old.Status != rungs.Scored && seller.New.Status != rungs.Scored {
		d.Unscored++
	}
	if seller.New.ObservedAt.Before(seller.Old.ObservedAt) {
		d.Backward++
	}
	if seller.WritingCarried {
		d.WritingCarried++
	}
	if seller.StillInBreach {
		d.StillInBreach = append(d.StillInBreach, seller.Seller)
	}
	if seller.MayHideLimits {
		d.MayHideLimits = append(d.MayHideLimits, seller.Seller)
	}
	if len(seller.Changes) > 0 {
		d.Sellers = append(d.Sellers, seller)
	}
}

func onlyInNew(now *Snapshot, before Presence) SellerDiff {
	change := Change{Kind: GainedVisibility, Topic: OfSeller, Old: before, New: now.standing()}
	if before == NotListed {
		change.Kind = Churn
	}
	return SellerDiff{Seller: now.Seller, New: &now.Reading, Changes: []Change{change}}
}

func onlyInOld(was *Snapshot, after Presence) SellerDiff {
	change := Change{Kind: LostVisibility, Topic: OfSeller, Old: was.standing(), New: after}
	if after == NotListed {
		change.Kind = Churn
	}
	return SellerDiff{Seller: was.Seller, Old: &was.Reading, Changes: []Change{change}}
}

// morePressing puts breaches first, then the steepest rises in cost, then the longest falls.
func morePressing(a, b SellerDiff) int {
	if a.InBreach() != b.InBreach() {
		if a.InBreach() {
			return -1
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(a.Changes[0].Kind.rank(), b.Changes[0].Kind.rank()),
		b.costRise().Compare(a.costRise()),
		cmp.Compare(b.Fell(), a.Fell()),
		cmp.Compare(a.Changes[0].moneyRank(), b.Changes[0].moneyRank()),
		cmp.Compare(a.Target, b.Target),
	)
}
