// Package recheck holds a seller to a signed exhibit: it says what was promised, how to
// probe the seller again as the exhibit did, and what has been broken since.
package recheck

import (
	"io"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// Signed is an exhibit, scored under today's rubric so that it compares with today's probe.
type Signed struct {
	*exhibit.Exhibit
	Card *rungs.Scorecard

	groups map[string]*rungs.Group // by product id
}

// Open reads an exhibit whose digests hold. What was promised is taken from its evidence
// and its written terms, and never from what its scorecard claims.
func Open(r io.Reader) (*Signed, error) {
	opened, err := exhibit.Open(r)
	if err != nil {
		return nil, err
	}
	result, err := opened.Score()
	if err != nil {
		return nil, err
	}
	signed := &Signed{Exhibit: opened, Card: result.Card, groups: map[string]*rungs.Group{}}
	for _, product := range signed.Card.Products {
		signed.groups[product.ID] = signed.Card.Groups[product.Group]
	}
	return signed, nil
}

// Promises returns what the exhibit holds the seller to for one product: the terms that
// it published at signing, and those that it gave in writing. To break either is a breach.
// A product that the exhibit does not cover has only the written terms for all products.
func (s *Signed) Promises(productID string) (published, written terms.Promises) {
	if s.Card.Documents != nil {
		written = s.Card.Documents.Answers.For(productID)
	}
	if group := s.groups[productID]; group != nil {
		published = s.asPromises(group.Terms())
	}
	return published, written
}

// source is the document behind a term that was published at signing.
func (s *Signed) source() *terms.Source {
	return &terms.Source{
		Origin:   terms.Written,
		Document: "published, as the exhibit records",
		Date:     terms.DayOf(s.Card.ObservedAt),
	}
}

// asPromises leaves out the published terms that could not be used even then, such as
// an action that is not allowed on a live buy.
func (s *Signed) asPromises(published terms.Terms) terms.Promises {
	source := s.source()
	buy := s.Card.Buy()
	held := func(promise terms.Promises) bool { return len(published.Breaches(promise, buy)) == 0 }
	var promises terms.Promises
	for _, action := range published.Actions {
		action.Source = source
		if held(terms.Promises{Actions: []terms.Action{action}}) {
			promises.Actions = append(promises.Actions, action)
		}
		tolerance := terms.Tolerance{Action: action.Name}
		for _, limit := range action.Limits {
			limit.Source = source
			tolerance.Limits = append(tolerance.Limits, limit)
		}
		if len(tolerance.Limits) > 0 && action.NeedsNoApproval() {
			promises.Tolerances = append(promises.Tolerances, tolerance)
		}
	}
	if published.Policy != nil {
		promises.Policy = new(*published.Policy)
		promises.Policy.Source = source
	}
	return promises
}
