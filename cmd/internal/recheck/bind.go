package recheck

import (
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/wording"
)

// Bind checks that the exhibit is of this seller. Options that have no answers of their
// own get the exhibit's written terms.
func (s *Signed) Bind(seller identity.Seller, options *evidence.Options) error {
	named := s.Card.Seller()
	reached := identity.New(s.Card.Endpoint, named.Tenant, named.Account)
	match := named.Or(seller).Compare(seller)
	switch {
	case match.Agrees(), reached.Or(seller).Compare(seller).Agrees():
	case match == identity.OtherKey:
		return nil // a new key, perhaps. Its promises hold, but its answers name the old address
	case match == identity.OtherAccount || match == identity.OtherTenant:
		return wording.Errorf("it was made for %s; use the same account and tenant", s.Card.SeenAs.Summary)
	default:
		return wording.Errorf("it is an exhibit of %s, and not of this seller; name this seller's own",
			wording.Clip(s.Card.Target, maxAddressBytes))
	}
	if options.Answers == "" {
		options.Answers = s.Options.Answers
		options.StoredAnswers = s.Options.Answers
	}
	return nil
}
