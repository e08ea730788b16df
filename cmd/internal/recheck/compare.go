package recheck

import (
	"cmp"
	"slices"

	"rungcheck/probe/identity"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Compare sets a scorecard from the exhibit's Job against the exhibit. A term that is
// harsher than it was published at signing is a breach, as is any written term that is
// broken today, even if it was so at signing too.
func (s *Signed) Compare(today *rungs.Scorecard) report.Recheck {
	old := diff.Side{Name: "the exhibit " + string(s.ID), Snapshots: s.named(diff.TakeSigned(s.Card))}
	now := diff.Side{Name: "this probe", Snapshots: s.named(diff.Take(today))}
	changes := diff.ComparePaired(old, now, []int{0})

	seller := diff.SellerDiff{Seller: now.Snapshots[0].Seller, Old: &old.Snapshots[0].Reading}
	seller.New = &now.Snapshots[0].Reading
	if len(changes.Sellers) > 0 {
		seller = changes.Sellers[0]
	}
	seller.Changes = withStandingBreaches(seller.Changes, today.Breaches)
	s.markPublishedBreaches(seller.Changes)
	slices.SortStableFunc(seller.Changes, breachesFirst)
	if len(seller.Changes) > 0 {
		changes.Sellers = []diff.SellerDiff{seller}
	}
	if len(today.Breaches) > 0 {
		changes.StillInBreach = nil // they are among the changes now
	}
	return report.Recheck{
		Diff:      report.Diff{Diff: changes, Notices: s.notices(today)},
		ExhibitID: string(s.ID),
		Parties:   s.Parties,
		Today:     today,
	}
}

// named returns one side of the comparison, under the seller's name in the contract.
func (s *Signed) named(snapshot *diff.Snapshot) []*diff.Snapshot {
	snapshot.Name = cmp.Or(s.Parties.Seller, snapshot.Name)
	return []*diff.Snapshot{snapshot}
}

// withStandingBreaches adds the breaches that are no change, because the exhibit had them too.
func withStandingBreaches(changes []diff.Change, breaches []rungs.Breach) []diff.Change {
	type broken struct {
		aspect                terms.Aspect
		action, promised, now string
	}
	reported := map[broken]int{}
	for i, change := range changes {
		promised, _ := change.Old.(diff.Term)
		now, isTerm := change.New.(diff.Term)
		if isTerm && change.Topic == diff.OfBreach {
			reported[broken{change.Aspect, change.Action, promised.String(), now.String()}] = i
		}
	}
	for _, breach := range breaches {
		i, known := reported[broken{breach.Term, breach.Action, breach.Promised.String(), breach.Now.String()}]
		if known {
			products := slices.Concat(changes[i].Products, breach.Products)
			slices.Sort(products)
			changes[i].Products = slices.Compact(products)
			continue
		}
		changes = append(changes, diff.Change{
			Kind:     diff.Worse,
			Topic:    diff.OfBreach,
			Aspect:   breach.Term,
			Action:   breach.Action,
			Old:      diff.Term{Value: breach.Promised},
			New:      diff.Term{Value: breach.Now},
			Source:   breach.Source,
			Products: breach.Products,
		})
	}
	return changes
}

func (s *Signed) markPublishedBreaches(changes []diff.Change) {
	source := s.source()
	for i, change := range changes {
		old, _ := change.Old.(diff.Term)
		if change.Kind == diff.Worse && change.Topic == diff.OfTerm && old.State == terms.Stated {
			changes[i].Topic = diff.OfBreach
			changes[i].Source = source
		}
	}
}

func breachesFirst(a, b diff.Change) int {
	rank := func(change diff.Change) int {
		if change.Topic == diff.OfBreach {
			return 0
		}
		return 1
	}
	return rank(a) - rank(b)
}

// notices say where today's probe was not made as the exhibit's was, and what to do about it.
func (s *Signed) notices(today *rungs.Scorecard) []wording.Message {
	var notices []wording.Message
	add := func(format string, values ...any) { notices = append(notices, wording.Say(format, values...)) }
	if !identity.SameAddress(s.Card.Target, today.Target) {
		add("the exhibit is of %s, and %s is taken to be the same seller", s.Card.Target, today.Target)
	} else if s.Card.Seller().Vague() {
		add("check that this is the exhibit's seller: a key in its address is not kept in a form " +
			"that tells it from every other")
	}
	if today.SeenAs.Anonymous && !s.Card.SeenAs.Anonymous {
		add("the exhibit was made with credentials, and this probe had none, so it may have been shown less; %s",
			GiveCredentials)
	}
	if today.Problem != nil {
		add("to see the seller's terms, %s", wording.Clause(today.Problem.Next))
	}
	if today.Governance == "" && s.Card.Governance != "" {
		add("the governance agent was not asked, since the key in its address is never stored; name it with %s",
			wording.Governance)
	}
	if s.Card.Status != rungs.Scored {
		add("the exhibit records no published terms, since the seller could not be scored when it was made")
	}
	return notices
}
