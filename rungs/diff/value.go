package diff

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// Value is one side of a change. It has one of the types in this file, or is a Finding.
type Value interface{ isValue() }

// Term is a published or written term, or its absence.
type Term struct{ terms.Value }

// Standing is a rung, or the reason that there is none.
type Standing struct {
	Status  rungs.Status
	Rung    rungs.Rung
	Problem string // the scorecard's sentence on why it has no rung
}

// Cost is the cost of a mistake.
type Cost struct{ rungs.Cost }

// Extent is how much of a catalogue was shown.
type Extent struct {
	Scope    rungs.Scope
	Partial  bool
	Sandbox  bool
	Products int
}

// Names are the ids of products or the names of tools.
type Names []string

// Setting is something that the buyer gave as text, such as a brief. It is empty if it was not given.
type Setting string

// Rubric is a version of the rubric.
type Rubric int

// Caller is who the seller took the buyer for.
type Caller struct{ evidence.Identity }

// Budget is the buy that the buyer described. The zero value is none.
type Budget struct {
	Amount            *terms.Money
	Flight, Unnoticed terms.Period
}

// Presence says whether a product, a seller or a document is on one side, and why not.
type Presence string

// The presences.
const (
	Offered    Presence = "offered"
	NotOffered Presence = "not_offered"
	Seen       Presence = "seen"
	NotSeen    Presence = "not_seen"
	Given      Presence = "given"
	NotGiven   Presence = "not_given"
	Expired    Presence = "expired"
	NotStored  Presence = "not_stored"  // by rubric 1
	InConflict Presence = "in_conflict" // with what is published

	NotListed       Presence = "not_listed"
	NotReached      Presence = "not_reached"      // the sweep is unfinished
	RowUnusable     Presence = "row_unusable"     // the seller's own row
	PublisherUnread Presence = "publisher_unread" // its publisher's agents could not all be found
	ListUnread      Presence = "list_unread"      // some row gave no address
	RegistryUnread  Presence = "registry_unread"  // more records gave no address than on the other side
)

func (Term) isValue()     {}
func (Standing) isValue() {}
func (Cost) isValue()     {}
func (Extent) isValue()   {}
func (Names) isValue()    {}
func (Setting) isValue()  {}
func (Rubric) isValue()   {}
func (Caller) isValue()   {}
func (Budget) isValue()   {}
func (Presence) isValue() {}
func (Finding) isValue()  {}

func onRung(rung rungs.Rung) Standing { return Standing{Status: rungs.Scored, Rung: rung} }

// harsherValueFirst orders two costs, fees or periods. It leaves other values as they are.
func harsherValueFirst(a, b Value) int {
	switch a := a.(type) {
	case Cost:
		if b, ok := b.(Cost); ok {
			return b.Share.Compare(a.Share)
		}
	case Term:
		b, ok := b.(Term)
		if !ok {
			return 0
		}
		if a.Fee != nil && b.Fee != nil {
			return harsherFirst(terms.CompareFees(*b.Fee, *a.Fee))
		}
		return b.Period.Compare(a.Period)
	}
	return 0
}

// harsherFirst turns the order of one term against another into a comparison for sorting.
func harsherFirst(order terms.Order) int {
	switch order {
	case terms.Harsher:
		return -1
	case terms.Milder:
		return 1
	}
	return 0
}

// encode returns facts as JSON, in which equal facts are equal bytes.
func encode[T any](facts T) []byte {
	// Facts hold only text and numbers, so with any text allowed this cannot fail.
	encoded, _ := json.Marshal(facts, jsontext.AllowInvalidUTF8(true))
	return encoded
}
