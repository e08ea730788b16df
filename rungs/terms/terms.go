// Package terms is the one model of what a seller allows and charges, whether that
// was published, given in writing or accepted on a buy. It says which of two terms
// is harsher, how long a buy takes to stop, and what a mistake costs.
package terms

import (
	"slices"
	"time"

	"rungcheck/wording"
)

// Terms are the conditions of one product or one buy.
type Terms struct {
	Delivery   string     // Guaranteed, NonGuaranteed, or whatever else the seller said
	Currencies []Currency // those in which it is priced, where money is compared

	Actions     []Action // empty unless ActionsSeen is Stated
	ActionsSeen Presence
	Policy      *Policy // nil unless PolicySeen is Stated
	PolicySeen  Presence
}

// The types of delivery. Only a buy that is known not to be guaranteed ends when it is paused.
const (
	guaranteed    = "guaranteed"
	NonGuaranteed = "non_guaranteed"
)

// State says whether a term is there to be read.
type State string

// The states.
const (
	Stated  State = "stated"
	Absent  State = "absent"   // the seller could have stated it, and did not
	NotSeen State = "not_seen" // the way in which we asked could have hidden it
	Invalid State = "invalid"  // it is there, and cannot be read
)

// Presence is a term's state and, if it is invalid, what is wrong with it.
type Presence struct {
	State   State           `json:"state"`
	Problem wording.Message `json:"problem,omitzero"`
}

// Missing reports whether nothing was said, which is when writing may fill the gap.
func (p Presence) Missing() bool { return p.State != Stated && p.State != Invalid }

// Origin is how a term was given.
type Origin string

// The origins.
const (
	Published Origin = "published" // in the catalogue
	Written   Origin = "written"   // in a document that the buyer holds
	Accepted  Origin = "accepted"  // on a live buy
)

// Source says where a term comes from. A nil source is the catalogue: products
// that are alike share their terms, so each product keeps its own place in the evidence.
type Source struct {
	Origin Origin `json:"origin"`

	Document string `json:"document,omitzero"`
	Date     Day    `json:"date,omitzero"`
	Expires  Day    `json:"expires,omitzero"`        // the last day on which it holds
	Named    bool   `json:"names_products,omitzero"` // it was given for some products, not for all
	Line     int    `json:"-"`                       // of the answers file

	Exchange int    `json:"exchange,omitzero"` // the HAR entry, from 1
	Pointer  string `json:"pointer,omitzero"`
}

// Is reports whether the term was given in this way.
func (s *Source) Is(origin Origin) bool {
	if s == nil {
		return origin == Published
	}
	return s.Origin == origin
}

// ExpiredAt reports whether the term's last day had ended at this moment.
func (s *Source) ExpiredAt(moment time.Time) bool {
	return s != nil && s.Expires != "" && DayOf(moment) > s.Expires
}

// String cites the source: "IO 4711, 2027-01-12".
func (s *Source) String() string {
	switch {
	case s.Is(Published):
		return "the catalogue"
	case s.Is(Accepted):
		return "the buy"
	case s.Date == "":
		return s.Document
	}
	return s.Document + ", " + string(s.Date)
}

// Day is a date as YYYY-MM-DD, so that days sort as text.
type Day string

// DayOf returns the day, in UTC, on which a moment falls.
func DayOf(moment time.Time) Day { return Day(moment.UTC().Format(time.DateOnly)) }

// InWords writes the day as "12 January 2027".
func (d Day) InWords() string {
	day, err := time.Parse(time.DateOnly, string(d))
	if err != nil {
		return string(d)
	}
	return day.Format("2 January 2006")
}

// Action returns the entry with exactly this name.
func (t Terms) Action(name string) (Action, bool) {
	i := t.indexOf(name)
	if i < 0 {
		return Action{}, false
	}
	return t.Actions[i], true
}

// ActionFor returns the entry that governs an action: its own, else a coarse one that covers it.
func (t Terms) ActionFor(name string) (Action, bool) {
	if action, ok := t.Action(name); ok {
		return action, true
	}
	for _, action := range t.Actions {
		if slices.Contains(action.spec().Covers, name) {
			return action, true
		}
	}
	return Action{}, false
}

func (t Terms) indexOf(name string) int {
	return slices.IndexFunc(t.Actions, func(a Action) bool { return a.Name == name })
}

// Where returns the actions that keep accepts.
func (t Terms) Where(keep func(Action) bool) []Action {
	var kept []Action
	for _, action := range t.Actions {
		if keep(action) {
			kept = append(kept, action)
		}
	}
	return kept
}
