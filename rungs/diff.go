package rungs

import (
	"cmp"
	"slices"
)

// ChangeKind says what a difference between two scorecards amounts to.
type ChangeKind string

// The kinds of change. Only the first two are the seller's doing.
const (
	Worse          ChangeKind = "worse"
	Better         ChangeKind = "better"
	LostSight      ChangeKind = "lost_visibility"
	GainedSight    ChangeKind = "gained_visibility"
	Churn          ChangeKind = "churn"
	ChangedMeasure ChangeKind = "rubric_or_scope"
)

// ChangeKinds lists them, from the most pressing.
var ChangeKinds = []ChangeKind{Worse, LostSight, Better, GainedSight, Churn, ChangedMeasure}

// Reversed returns the kind that a change has when time runs the other way.
func (k ChangeKind) Reversed() ChangeKind {
	switch k {
	case Worse:
		return Better
	case Better:
		return Worse
	case LostSight:
		return GainedSight
	case GainedSight:
		return LostSight
	}
	return k
}

func (k ChangeKind) rank() int { return slices.Index(ChangeKinds, k) }

// The ids of the changes that are not named after a rule.
const (
	ChangeCeiling  = "ceiling"
	ChangeSeller   = "seller"
	ChangeProducts = "products"
)

// Difference is one thing that is not as it was.
type Difference struct {
	Kind    ChangeKind `json:"kind"`
	ID      string     `json:"id"`
	Subject string     `json:"subject"`
	Old     string     `json:"old"`
	New     string     `json:"new"`
	Note    string     `json:"note,omitzero"`
	// Unordered marks terms of which neither is plainly the milder. They count as worse.
	Unordered bool `json:"unordered,omitzero"`
}

// Change is a difference, and the products that share it: none if it is the seller's own.
type Change struct {
	Difference
	Products []string `json:"products,omitempty"`
}

// comparison is two snapshots of one seller. Each difference is judged as a fall from
// the better side to the other, and reversed if the better side is the newer, so that
// worse and better cannot be told apart by different rules.
type comparison struct {
	old, new *Snapshot
	changes  []Change
	position map[Difference]int
}

// fall is one difference seen from the side that has the better of it, whichever came
// first. A rise is a fall that is reversed.
type fall struct {
	from, to *Snapshot
	reversed bool
}

// fall looks from old to new if the old is the better, and otherwise back.
func (c *comparison) fall(oldIsBetter bool) fall {
	if oldIsBetter {
		return fall{c.old, c.new, false}
	}
	return fall{c.new, c.old, true}
}

// opposite looks the other way.
func (f fall) opposite() fall { return fall{f.to, f.from, !f.reversed} }

// ends puts an old and a new value in the order of the fall.
func ends[T any](f fall, old, new T) (from, to T) {
	if f.reversed {
		return new, old
	}
	return old, new
}

// oldAndNew puts the values at the ends of a fall back in the order of time.
func oldAndNew[T any](f fall, from, to T) (old, new T) { return ends(f, from, to) }

// forwards turns the kind of the fall into the kind of the change from old to new.
func (f fall) forwards(kind ChangeKind) ChangeKind {
	if f.reversed {
		return kind.Reversed()
	}
	return kind
}

// kindOf is the kind that a change from old to new has along the fall.
func (f fall) kindOf(d Difference) ChangeKind {
	if d.Unordered {
		return Worse
	}
	return f.forwards(d.Kind)
}

// improves reports whether a change goes against the fall.
func (f fall) improves(d Difference) bool { return f.kindOf(d) == Better || f.kindOf(d) == GainedSight }

// vanished is the kind of a fall in which something is no longer shown.
func (f fall) vanished() ChangeKind {
	if f.to.anonymous && !f.from.anonymous {
		return LostSight
	}
	return Worse
}

// add records a difference, once for all the products that share it.
func (c *comparison) add(d Difference, products ...string) {
	i, known := c.position[d]
	if !known {
		i = len(c.changes)
		c.position[d], c.changes = i, append(c.changes, Change{Difference: d})
	}
	c.changes[i].Products = append(c.changes[i].Products, products...)
}

// Changes lists what differs between two snapshots of a seller, the most pressing first.
func Changes(old, new *Snapshot) []Change {
	c := &comparison{old: old, new: new, position: map[Difference]int{}}
	c.compareMeasures()
	c.compareStatus()
	c.compareChecks()
	if old.Status == Scored && new.Status == Scored {
		c.compareCatalogues()
		c.compareDocumented()
	}
	for i := range c.changes {
		slices.Sort(c.changes[i].Products)
		c.changes[i].Products = slices.Compact(c.changes[i].Products)
	}
	after := func(change Change) int { return choose(change.ID == ChangeCeiling, 0, 1) }
	slices.SortStableFunc(c.changes, func(a, b Change) int { return cmp.Or(a.Kind.rank()-b.Kind.rank(), after(a)-after(b)) })
	return c.changes
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
