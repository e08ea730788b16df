package rungs

import (
	"fmt"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Breach is a term that the seller now gives more harshly than it did in writing.
type Breach struct {
	Products []string        `json:"products"` // the ids of all those that it concerns
	Term     terms.Aspect    `json:"term"`
	Action   string          `json:"action,omitzero"` // if the term is part of an action
	Promised terms.Value     `json:"promised"`
	Source   *terms.Source   `json:"source"` // of the promise
	Now      terms.Value     `json:"now"`
	Text     wording.Message `json:"text"`
}

// BreachSet gathers breaches, with one entry for all the products that are broken alike.
type BreachSet struct {
	breaches  []Breach
	positions map[string]int
}

// Add records that a difference from a promise concerns these products.
func (s *BreachSet) Add(difference terms.Difference, products ...string) {
	key := fmt.Sprintln(difference.Aspect, difference.Action, difference.Was, difference.Now, difference.Source)
	position, known := s.positions[key]
	if !known {
		if s.positions == nil {
			s.positions = map[string]int{}
		}
		position = len(s.breaches)
		s.positions[key] = position
		s.breaches = append(s.breaches, Breach{
			Term:     difference.Aspect,
			Action:   difference.Action,
			Promised: difference.Was,
			Source:   difference.Source,
			Now:      difference.Now,
		})
	}
	s.breaches[position].Products = append(s.breaches[position].Products, products...)
}

// List returns the breaches, each with its sentence. It is never nil.
func (s *BreachSet) List() []Breach {
	list := make([]Breach, len(s.breaches))
	for i, breach := range s.breaches {
		breach.Text = sentence("%s on %s: promised %s %s, now %s",
			breach.subject(), wording.List(breach.Products, maxExamples), breach.Promised, breach.when(), breach.now())
		list[i] = breach
	}
	return list
}

func (b Breach) subject() wording.Message {
	action := terms.Action{Name: b.Action}.Meaning()
	switch b.Term {
	case terms.OfFee:
		return say("the cancellation fee")
	case terms.OfNotice:
		return say("the notice to cancel")
	case terms.OfPolicy:
		return say("the price of cancelling")
	case terms.OfCompletion, terms.OfResponse:
		return say("the time to %s", action)
	}
	return say("the right to %s", action)
}

func (b Breach) when() wording.Message {
	if b.Source == nil || b.Source.Date == "" {
		return say("in %s", b.Source)
	}
	return say("on %s (%s)", b.Source.Date.InWords(), b.Source.Document)
}

func (b Breach) now() string {
	if b.Now.State == terms.Absent {
		return "not offered"
	}
	return b.Now.String()
}
