package rungs

import (
	"cmp"
	"slices"
	"time"
)

// DiffFormatVersion is the version of a diff's JSON.
const DiffFormatVersion = 1

// Side is one of the two things that are compared: a file or a sweep.
type Side struct {
	Name       string      `json:"name"`
	Unfinished bool        `json:"unfinished"` // a sweep that has not reached all its sellers
	Snapshots  []*Snapshot `json:"-"`
	Gaps       Gaps        `json:"-"`
}

// Span returns the times of the side's first and last probes.
func (s Side) Span() (first, last time.Time) {
	for i, snapshot := range s.Snapshots {
		if at := snapshot.ObservedAt; i == 0 || at.Before(first) {
			first = at
		}
		if at := snapshot.ObservedAt; at.After(last) {
			last = at
		}
	}
	return first, last
}

// Diff is all that changed between two sides.
type Diff struct {
	Old, New Side
	Compared int          // the sellers on both sides
	Unscored int          // those of them that were scored on neither
	Backward int          // and those whose new probe is the earlier
	Sellers  []SellerDiff // those with changes, the most pressing first
	Notices  []string
}

// SellerDiff is what changed at one seller. A reading is nil on a side that lacks the seller.
type SellerDiff struct {
	Seller
	Old     *Reading `json:"old"`
	New     *Reading `json:"new"`
	Changes []Change `json:"changes"`
}

// Has reports whether any of the changes is of a kind.
func (s SellerDiff) Has(kind ChangeKind) bool {
	return slices.ContainsFunc(s.Changes, func(change Change) bool { return change.Kind == kind })
}

// Fell returns how many rungs the ceiling lost, where there was one both times.
func (s SellerDiff) Fell() int {
	if s.Old == nil || s.New == nil || min(s.Old.Ceiling, s.New.Ceiling) == 0 {
		return 0
	}
	return int(s.Old.Ceiling - s.New.Ceiling)
}

// Count returns how many sellers have a change of a kind.
func (d *Diff) Count(kind ChangeKind) (sellers int) {
	for _, seller := range d.Sellers {
		if seller.Has(kind) {
			sellers++
		}
	}
	return sellers
}

// Result fails for anything worse, and is inconclusive for lost visibility alone.
func (d *Diff) Result() Result {
	switch {
	case d.Count(Worse) > 0:
		return Failed
	case d.Count(LostSight) > 0:
		return Inconclusive
	}
	return Passed
}

// DiffSides compares the sellers of two sides. partners gives, for each new snapshot,
// the index of the old one of the same seller, or -1; see MatchSellers.
func DiffSides(old, new Side, partners []int) *Diff {
	d := &Diff{Old: old, New: new}
	unseenBefore, unseenNow := old.blindSpots(new), new.blindSpots(old)
	alone := func(s *Snapshot, f fall, unseen blindSpots) {
		kind, state := LostSight, unseen.explain(s.Seller)
		if state == "" {
			kind, state = Churn, "not listed"
		}
		change := Change{Difference: Difference{Kind: f.forwards(kind), ID: ChangeSeller, Subject: "Seller"}}
		change.Old, change.New = oldAndNew(f, s.String(), state)
		seller := SellerDiff{Seller: s.Seller, Changes: []Change{change}}
		seller.Old, seller.New = oldAndNew(f, &s.Reading, nil)
		d.Sellers = append(d.Sellers, seller)
	}
	matched := make([]bool, len(old.Snapshots))
	for i, now := range new.Snapshots {
		if partners[i] < 0 || inDoubt(old.Snapshots[partners[i]].Seller, now.Seller, unseenBefore, unseenNow) {
			alone(now, fall{reversed: true}, unseenBefore)
			continue
		}
		was := old.Snapshots[partners[i]]
		matched[partners[i]] = true
		d.Compared++
		d.Unscored += choose(was.Status != Scored && now.Status != Scored, 1, 0)
		d.Backward += choose(now.ObservedAt.Before(was.ObservedAt), 1, 0)
		if changes := Changes(was, now); len(changes) > 0 {
			seller := now.Seller
			seller.Name = cmp.Or(now.Name, was.Name)
			d.Sellers = append(d.Sellers, SellerDiff{seller, &was.Reading, &now.Reading, changes})
		}
	}
	for i, was := range old.Snapshots {
		if !matched[i] {
			alone(was, fall{}, unseenNow)
		}
	}
	slices.SortStableFunc(d.Sellers, func(a, b SellerDiff) int {
		return cmp.Or(a.Changes[0].Kind.rank()-b.Changes[0].Kind.rank(), b.Fell()-a.Fell(), cmp.Compare(a.Target, b.Target))
	})
	return d
}

// Sellers lists whom the side's snapshots are of.
func (s Side) Sellers() []Seller {
	sellers := make([]Seller, len(s.Snapshots))
	for i, snapshot := range s.Snapshots {
		sellers[i] = snapshot.Seller
	}
	return sellers
}
