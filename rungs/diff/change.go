// Package diff compares scorecards: two of one seller, two sweeps, or many sweeps over
// time. It finds facts, and package report words them.
package diff

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"rungcheck/rungs/terms"
)

// Kind says what a change amounts to.
type Kind string

// The kinds of change.
const (
	Worse            Kind = "worse"
	LostVisibility   Kind = "lost_visibility"
	Better           Kind = "better"
	GainedVisibility Kind = "gained_visibility"
	Churn            Kind = "churn"           // a product or a seller came or went
	ChangedMeasure   Kind = "rubric_or_scope" // the buyer, or rungcheck, measured differently
)

// Kinds lists the kinds, from the most pressing.
func Kinds() []Kind {
	return []Kind{Worse, LostVisibility, Better, GainedVisibility, Churn, ChangedMeasure}
}

func (k Kind) rank() int { return slices.Index(Kinds(), k) }

// mostPressing returns the first of the wanted kinds that any of the changes has.
func mostPressing(changes []Change, wanted ...Kind) (Kind, bool) {
	for _, kind := range wanted {
		if slices.ContainsFunc(changes, func(change Change) bool { return change.Kind == kind }) {
			return kind, true
		}
	}
	return "", false
}

// Topic is what a change is about.
type Topic string

// The topics of changes at the seller.
const (
	OfBreach         Topic = "breach" // a term is harsher than it was given in writing
	OfCeiling        Topic = "ceiling"
	OfDocumented     Topic = "documented" // the ceiling with the written answers
	OfCost           Topic = "cost"       // of a mistake
	OfWithdrawal     Topic = "product_withdrawn"
	OfHarsherProduct Topic = "harsher_product" // a new product is harsher than all the old
	OfMislabels      Topic = "write_marked_read_only"
	OfTerm           Topic = "term" // a published term
	OfWrittenTerm    Topic = "written_term"
	OfProductRung    Topic = "product_rung"
	OfCheck          Topic = "check" // the outcome of a rule
	OfScope          Topic = "scope" // how much of the catalogue was shown
	OfProducts       Topic = "products"
	OfProductIDs     Topic = "product_ids"
	OfSeller         Topic = "seller"
)

// The topics of changes in how the seller was measured.
const (
	OfRubric        Topic = "rubric"
	OfCaller        Topic = "seen_as"
	OfNamedProducts Topic = "named_products"
	OfBrief         Topic = "brief"
	OfYardstick     Topic = "yardstick"
	OfBudget        Topic = "budget"
	OfGovernance    Topic = "governance"
	OfAnswers       Topic = "answers"
)

// Change is one thing that is not as it was.
type Change struct {
	Kind  Kind
	Topic Topic
	// A change to a term has its Aspect and, if that is part of one, its Action.
	Aspect terms.Aspect
	Action string
	Rule   string // the id of the rule, for a change in a finding

	Old, New Value         // in a breach, Old is the promise
	Source   *terms.Source // of a written term
	// Unordered marks terms of which neither is plainly the milder. They count as worse.
	Unordered bool

	Causes   []Cause  `json:"-"` // why a rung moved
	Products []string `json:"-"` // the ids of those that share the change; none if it is the seller's own
}

// Cause is a reason that a rung moved: a gate, or products on a lower rung that only one side has.
type Cause struct {
	Kind     Kind
	Gate     string
	Products []string
}

// ID names the change for scripts: by its rule, by its published term, or by its topic.
func (c Change) ID() string {
	switch c.Topic {
	case OfCheck:
		return c.Rule
	case OfTerm:
		return string(c.Aspect)
	}
	return string(c.Topic)
}

// Fingerprint is the same for changes that differ only in their products and causes.
func (c Change) Fingerprint() [sha256.Size]byte { return sha256.Sum256(encode(c)) }

// changeSet gathers changes, with one entry for all the products that changed alike.
type changeSet struct {
	changes   []Change
	positions map[[sha256.Size]byte]int
}

func (s *changeSet) add(change Change, products ...string) {
	fingerprint := change.Fingerprint()
	position, known := s.positions[fingerprint]
	if !known {
		if s.positions == nil {
			s.positions = map[[sha256.Size]byte]int{}
		}
		position = len(s.changes)
		s.positions[fingerprint] = position
		s.changes = append(s.changes, change)
	}
	s.changes[position].Products = append(s.changes[position].Products, products...)
}

// sorted returns the changes by kind, and within a kind puts money and the worst first.
func (s *changeSet) sorted() []Change {
	for i := range s.changes {
		s.changes[i].Products = distinct(s.changes[i].Products)
	}
	slices.SortStableFunc(s.changes, func(a, b Change) int {
		return cmp.Or(
			cmp.Compare(a.Kind.rank(), b.Kind.rank()),
			cmp.Compare(a.topicRank(), b.topicRank()),
			cmp.Compare(a.moneyRank(), b.moneyRank()),
			harsherValueFirst(a.New, b.New),
			cmp.Compare(len(b.Products), len(a.Products)),
		)
	})
	return s.changes
}

// topicRank ranks a change by its topic, from 0.
func (c Change) topicRank() int {
	leading := []Topic{
		OfBreach, OfCeiling, OfDocumented, OfCost, OfWithdrawal, OfHarsherProduct, OfMislabels, OfTerm,
	}
	topic := c.Topic
	if topic == OfWrittenTerm {
		topic = OfTerm // a written fee is no less pressing than a published one
	}
	if position := slices.Index(leading, topic); position >= 0 {
		return position
	}
	return len(leading)
}

// moneyRank ranks a change to a term by how directly it costs money, from 0.
func (c Change) moneyRank() int {
	switch {
	case c.Aspect == terms.OfFee:
		return 0
	case c.Aspect == terms.OfPolicy:
		return 1
	case c.Aspect == terms.OfNotice:
		return 2
	case c.Aspect == terms.OfList:
		return 3
	case c.concernsStopping():
		return 4
	}
	return 5
}

// ConcernsMoney reports whether the change is in what a mistake, or cancelling, costs.
func (c Change) ConcernsMoney() bool { return c.Topic == OfCost || c.concernsPolicy() }

func (c Change) concernsPolicy() bool {
	return c.Aspect == terms.OfPolicy || c.Aspect == terms.OfFee || c.Aspect == terms.OfNotice
}

func (c Change) concernsStopping() bool { return c.Action == terms.Pause || c.Action == terms.Cancel }

// distinct returns the names in order, each once.
func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
