package planner

import (
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/recheck"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// contract is a signed exhibit. The zero value is none.
type contract struct {
	*recheck.Signed
	written *answers.File // nil if it has no written terms
}

// exhibits opens those of one seller, each once.
type exhibits struct {
	inputs *files.Inputs
	opened map[string]contract
}

// open returns the exhibit at a path, which must be of this seller.
func (e *exhibits) open(path string, seller *Seller, today *rungs.Scorecard) (contract, error) {
	if known, ok := e.opened[path]; ok || path == "" {
		return known, nil
	}
	signed, err := files.ReadInput(e.inputs, path, recheck.Open)
	if err != nil {
		return contract{}, err
	}
	if !isOf(signed.Card, seller, today) {
		return contract{}, wording.Errorf("the exhibit %s is of another seller, tenant or account (%s); "+
			"name this seller's own", path, signed.Card.Target)
	}
	opened := contract{Signed: signed}
	if signed.Options.Answers != "" {
		opened.written, err = answers.Parse(signed.Options.Answers)
		if err != nil {
			return contract{}, wording.Errorf("in the exhibit %s, %s", path, err)
		}
	}
	if e.opened == nil {
		e.opened = map[string]contract{}
	}
	e.opened[path] = opened
	return opened, nil
}

// isOf allows for a new key in the address, and for an exhibit from before there was an account.
func isOf(signed *rungs.Scorecard, seller *Seller, today *rungs.Scorecard) bool {
	named := signed.Seller()
	reached := identity.New(signed.Endpoint, named.Tenant, named.Account)
	probed := today.Seller()
	reachedToday := identity.New(today.Endpoint, probed.Tenant, probed.Account)
	for _, now := range []identity.Seller{seller.Identity(), probed, reachedToday} {
		for _, then := range []identity.Seller{named, reached} {
			match := then.Or(now).Compare(now)
			if then.Address != "" && (match.Agrees() || match == identity.OtherKey) {
				return true
			}
		}
	}
	return false
}

// addBreaches adds to a line what a recheck of the exhibit finds broken on its products.
// A term that is harsher only in some ways is no breach, and counts as worse.
func (c contract) addBreaches(line *plan.Line, record *evidence.Record, options evidence.Options) error {
	if c.Signed == nil {
		return nil
	}
	today, err := rungs.ScoreDraft(record, options, c.written)
	if err != nil {
		return err
	}
	var broken rungs.BreachSet
	for _, seller := range c.Compare(today).Sellers {
		var doubtful []diff.Change
		for _, change := range seller.Changes {
			promised, _ := change.Old.(diff.Term)
			now, isTerm := change.New.(diff.Term)
			if change.Topic != diff.OfBreach || !isTerm {
				continue
			}
			switch c.orderOnBuy(change, today) {
			case terms.Harsher:
				broken.Add(terms.Difference{
					Aspect: change.Aspect,
					Action: change.Action,
					Was:    promised.Value,
					Now:    now.Value,
					Source: change.Source,
				}, slices.Clone(change.Products)...)
			case terms.Unordered:
				doubtful = append(doubtful, change)
			}
		}
		seller.Changes = doubtful
		line.AddChanges(seller)
	}
	line.Card.AddBreaches(broken.List())
	return nil
}

// orderOnBuy says how a change that a recheck holds against the seller bears on one buy.
// A fixed fee and a share have no order by themselves, but the buy's budget gives them one.
func (c contract) orderOnBuy(change diff.Change, today *rungs.Scorecard) terms.Order {
	if !change.Unordered {
		return terms.Harsher
	}
	if change.Aspect != terms.OfFee {
		return terms.Unordered
	}
	order := terms.Same
	for _, product := range today.Products {
		if !slices.Contains(change.Products, product.ID) {
			continue
		}
		published, _ := c.Promises(product.ID)
		for _, difference := range today.Groups[product.Group].Terms().Against(published, today.Buy()) {
			if difference.Aspect == terms.OfFee && order != terms.Harsher {
				order = difference.Order
			}
		}
	}
	return order
}
