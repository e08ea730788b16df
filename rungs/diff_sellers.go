package rungs

import (
	"cmp"
	"slices"
	"time"

	"rungcheck/probe/evidence"
)

// DiffFormatVersion is the version of a diff's JSON.
const DiffFormatVersion = 1

// Side is one of the two things that are compared: a file or a sweep.
type Side struct {
	Name       string      `json:"name"`
	Unfinished bool        `json:"unfinished"` // a sweep that has not reached all its sellers
	Snapshots  []*Snapshot `json:"-"`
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
	return choose(d.Count(Worse) > 0, Failed, choose(d.Count(LostSight) > 0, Inconclusive, Passed))
}

// DiffSides compares the sellers of two sides. partners gives, for each new snapshot,
// the index of the old one of the same seller, or -1; see MatchSellers.
func DiffSides(old, new Side, partners []int) *Diff {
	d := &Diff{Old: old, New: new}
	alone := func(s *Snapshot, f fall, unfinished bool) {
		change := Change{Difference: Difference{Kind: f.as(choose(unfinished, LostSight, Churn)), ID: ChangeSeller, Subject: "Seller"}}
		change.Old, change.New = order(f, s.String(), choose(unfinished, "not reached by the unfinished sweep", "not listed"))
		seller := SellerDiff{Seller: s.Seller, Changes: []Change{change}}
		seller.Old, seller.New = order(f, &s.Reading, nil)
		d.Sellers = append(d.Sellers, seller)
	}
	matched := make([]bool, len(old.Snapshots))
	for i, now := range new.Snapshots {
		if partners[i] < 0 {
			alone(now, fall{reversed: true}, old.Unfinished)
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
			alone(was, fall{}, new.Unfinished)
		}
	}
	slices.SortStableFunc(d.Sellers, func(a, b SellerDiff) int {
		return cmp.Or(a.Changes[0].Kind.rank()-b.Changes[0].Kind.rank(), b.Fell()-a.Fell(), cmp.Compare(a.Target, b.Target))
	})
	return d
}

// buyer is what separates two rows for one address.
func (s Seller) buyer() [4]string { return [4]string{s.Tenant, s.Brand, s.Operator, s.Account} }

// Sellers lists whom the side's snapshots are of.
func (s Side) Sellers() []Seller {
	sellers := make([]Seller, len(s.Snapshots))
	for i, snapshot := range s.Snapshots {
		sellers[i] = snapshot.Seller
	}
	return sellers
}

// MatchSellers returns, for each new seller, the index of the same one among the old,
// or -1. It goes by the address asked for and then by the one that answered, for the
// same tenant, brand, operator and account. Last, the only rows left for an address
// match if one of them merely says more about the buyer.
func MatchSellers(old, new []Seller) (partners []int) {
	type key struct {
		address   string
		buyer     [4]string
		anonymous bool
	}
	target := func(s Seller) string { return s.Target }
	endpoint := func(s Seller) string { return s.Endpoint }
	partners, taken := slices.Repeat([]int{-1}, len(new)), make([]bool, len(old))
	for _, pass := range []struct {
		old, new     func(Seller) string
		exact, loose bool
	}{
		{old: target, new: target, exact: true}, {old: target, new: target}, {old: endpoint, new: endpoint},
		{old: endpoint, new: target}, {old: target, new: endpoint}, {old: target, new: target, loose: true},
	} {
		keyOf := func(s Seller, address string) key {
			return key{evidence.CanonicalURL(address), choose(pass.loose, [4]string{s.Tenant}, s.buyer()), pass.exact && s.Anonymous()}
		}
		waiting, rivals := map[key][]int{}, map[key]int{}
		for i, s := range old {
			if !taken[i] && pass.old(s) != "" {
				k := keyOf(s, pass.old(s))
				waiting[k] = append(waiting[k], i)
			}
		}
		keys := map[int]key{}
		for i, s := range new {
			if partners[i] < 0 && pass.new(s) != "" {
				keys[i] = keyOf(s, pass.new(s))
				rivals[keys[i]]++
			}
		}
		for i, s := range new {
			k, open := keys[i]
			if queue := waiting[k]; open && len(queue) > 0 && (!pass.loose || len(queue) == 1 && rivals[k] == 1 && couldBeOne(old[queue[0]].buyer(), s.buyer())) {
				partners[i], taken[queue[0]], waiting[k] = queue[0], true, queue[1:]
			}
		}
	}
	return partners
}

// couldBeOne reports whether two buyers differ only in what one of them leaves out.
func couldBeOne(a, b [4]string) bool {
	return slices.EqualFunc(a[:], b[:], func(x, y string) bool { return x == y || x == "" || y == "" })
}
