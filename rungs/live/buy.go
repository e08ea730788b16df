package live

import (
	"slices"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

// Buy is one live buy, placed on the ladder by its own terms.
type Buy struct {
	ID       string       `json:"id"`
	Status   terms.Status `json:"status"`
	Account  string       `json:"account,omitzero"`
	Products []string     `json:"products"`
	Figures

	Ceiling    rungs.Rung `json:"ceiling"`
	Possible   rungs.Rung `json:"possible"`
	Documented rungs.Rung `json:"documented"` // with what is in writing, if anything is
	// HeldBack is the gates that stand before the next rung.
	HeldBack []rungs.Finding `json:"held_back_by"`

	Leaving

	Actions     []terms.Action     `json:"actions"` // as the buyer can rely on them, under the tightest limits
	ActionsSeen terms.Presence     `json:"actions_seen"`
	Policy      *terms.Policy      `json:"cancellation_policy"`
	Alone       []rungs.Permission `json:"alone"`
	NeedsPerson []rungs.Permission `json:"needs_person"`
	// Hold says why every change needs a person, whatever the list allows. It is a clause.
	Hold wording.Message `json:"hold,omitzero"`

	Mismatches []Mismatch     `json:"mismatches"`
	Breaches   []rungs.Breach `json:"breaches"`
	Evidence   *evidence.Ref  `json:"evidence,omitzero"`

	// Parts has the terms for each product. A buy that names none has one part, with no id.
	Parts []Part `json:"-"`
	// ValidActions is the list of AdCP 3.0, which does not say what needs approval.
	ValidActions terms.Terms `json:"-"`
	At           time.Time   `json:"-"`

	available, changeTerms []read.Right
	accepted               terms.Terms
	wholeCatalogue         bool
	disputed               bool
}

// Part is a buy's terms for one of its products.
type Part struct {
	Product
	Relied   terms.Terms // with what is in writing
	resolved terms.Terms // the buy's own modes, with the accepted or else the advertised limits
}

// Rung returns the rung that the buyer can rely on.
func (b *Buy) Rung() rungs.Rung {
	if b.Documented != 0 {
		return b.Documented
	}
	return b.Ceiling
}

// Buy judges one of the buys that were read.
func (s *Seller) Buy(observed observe.Buy, among observe.Buys) *Buy {
	b := &Buy{
		ID:             observed.ID,
		Status:         terms.Status(observed.Status),
		Account:        observed.Account,
		Figures:        readFigures(observed),
		Evidence:       observed.Place.Ref(),
		At:             among.At,
		wholeCatalogue: s.WholeCatalogue,
		disputed:       observed.Disputed,
	}
	b.Products = b.productIDs()
	b.readLists(observed)

	pacing := b.pacing(b.At)
	var breaches rungs.BreachSet
	for _, id := range b.Products {
		b.addPart(s.Product(id), pacing, &breaches)
	}
	if len(b.Parts) == 0 {
		b.addPart(s.Product(""), pacing, &breaches)
	}
	b.Breaches = breaches.List()
	b.Mismatches = b.findMismatches()

	relied := b.combined(pacing, func(p Part) terms.Terms { return p.Relied })
	b.Actions = relied.Actions
	b.Policy = relied.Policy
	b.Leaving = b.leaving(b.dependable(relied), b.At)
	s.place(b, pacing)
	b.Hold = s.holdOn(b, among.Sandbox)
	b.listPermissions()
	return b
}

func (b *Buy) readLists(observed observe.Buy) {
	b.available, b.ActionsSeen = read.AvailableActions(observed.Actions)
	if b.ActionsSeen.Missing() {
		b.ActionsSeen.State = terms.NotSeen
	}
	b.changeTerms, b.accepted.ActionsSeen = read.ChangeTerms(observed.ChangeTerms)
	source := &terms.Source{Origin: terms.Accepted}
	for _, right := range b.changeTerms {
		for i := range right.Limits {
			right.Limits[i].Source = source
		}
		b.accepted.Actions = append(b.accepted.Actions, right.Action)
	}
	for _, name := range observed.ValidActions {
		b.ValidActions.Actions = append(b.ValidActions.Actions, terms.Action{Name: name})
	}
}

func (b *Buy) addPart(product Product, pacing terms.Buy, breaches *rungs.BreachSet) {
	resolved := product.Advertised
	resolved.Currencies = nil
	if b.Currency != "" {
		resolved.Currencies = []terms.Currency{b.Currency}
	}
	resolved.ActionsSeen = b.ActionsSeen
	resolved.Actions = make([]terms.Action, len(b.available))
	for i, right := range b.available {
		resolved.Actions[i] = b.withLimits(b.withAcceptedTime(right.Action), product.Advertised)
	}

	relied := product.relied(resolved, pacing)
	if b.ActionsSeen.Missing() {
		// Writing cannot say what a buy allows at this moment.
		relied.Actions = nil
		relied.ActionsSeen = b.ActionsSeen
	}
	differences := product.breaches(resolved, pacing, b.Status)
	differences = append(differences, product.cancelsDueOnBuy(resolved, pacing, b.Status)...)
	differences = slices.DeleteFunc(differences, b.notInThisStatus)
	// A promise that the buy has broken is no way out of it.
	isLostCancel := func(d terms.Difference) bool { return d.Action == terms.Cancel && d.Now.State == terms.Absent }
	if slices.ContainsFunc(differences, isLostCancel) {
		relied.Actions = slices.DeleteFunc(relied.Actions, func(a terms.Action) bool { return a.Name == terms.Cancel })
	}
	b.Parts = append(b.Parts, Part{Product: product, Relied: relied, resolved: resolved})

	name := product.ID
	if name == "" {
		name = b.ID
	}
	addBreaches(breaches, name, differences)
}

// notInThisStatus reports an action that is missing because its accepted term is for other statuses.
func (b *Buy) notInThisStatus(d terms.Difference) bool {
	term, accepted := b.accepted.ActionFor(d.Action)
	return accepted && d.Now.State == terms.Absent && b.Status != terms.Active && !term.Statuses.Allow(b.Status)
}

// withAcceptedTime gives an available action the time that its accepted term allows the seller, if that is longer.
func (b *Buy) withAcceptedTime(action terms.Action) terms.Action {
	term, _ := b.accepted.ActionFor(action.Name)
	if term.CompletionMax.Seconds() > action.CompletionMax.Seconds() {
		action.CompletionMax = term.CompletionMax
	}
	return action
}

// withLimits gives an available action the limits of its accepted term, or else the product's.
func (b *Buy) withLimits(action terms.Action, advertised terms.Terms) terms.Action {
	action.Limits = nil
	action.LimitsProblem = wording.Message{}
	if b.accepted.ActionsSeen.State == terms.Invalid {
		action.LimitsProblem = wording.Say("the accepted terms cannot be read: %s", b.accepted.ActionsSeen.Problem)
		return action
	}
	for _, list := range []terms.Terms{b.accepted, advertised} {
		entry, _ := list.ActionFor(action.Name)
		if len(entry.Limits) > 0 || entry.LimitsInvalid() {
			action.Limits = entry.Limits
			action.LimitsProblem = entry.LimitsProblem
			return action
		}
	}
	if advertised.ActionsSeen.State == terms.Invalid && action.Envelope() {
		action.LimitsProblem = wording.Say("the product's list cannot be read: %s", advertised.ActionsSeen.Problem)
	}
	return action
}

// combined returns the terms of the whole buy: its products' harshest policy, and their
// tightest limits. If any product's policy is not known, neither is the buy's.
func (b *Buy) combined(pacing terms.Buy, termsOf func(Part) terms.Terms) terms.Terms {
	whole := termsOf(b.Parts[0])
	whole.Actions = slices.Clone(whole.Actions)
	for _, part := range b.Parts[1:] {
		t := termsOf(part)
		if t.NeedsCancel() {
			whole.Delivery = t.Delivery
		}
		switch {
		case whole.Policy == nil:
		case t.Policy == nil:
			whole.Policy = nil
			whole.PolicySeen = t.PolicySeen
		default:
			whole.Policy = whole.HarsherPolicy(pacing, whole.Policy, t.Policy)
		}
		whole.Actions = sharedActions(whole.Actions, t)
	}
	return whole
}

// sharedActions keeps the actions that other terms have too, each at the harsher of the two.
func sharedActions(actions []terms.Action, other terms.Terms) []terms.Action {
	var shared []terms.Action
	for _, action := range actions {
		same, listed := other.Action(action.Name)
		if !listed {
			continue
		}
		limits := slices.Clone(action.Limits).Tightened(same.Limits)
		if terms.Overall(terms.CompareActions(action, same)) == terms.Harsher {
			action = same
		}
		if !action.NeedsLimits() && !action.LimitsInvalid() {
			action.Limits = limits
		}
		shared = append(shared, action)
	}
	return shared
}

// place puts the buy on the ladder, by what the seller shows and then with what is in writing.
func (s *Seller) place(b *Buy, pacing terms.Buy) {
	resolved := b.combined(pacing, func(p Part) terms.Terms { return p.resolved })
	standing := s.verified.Place(b.dependable(resolved), pacing)
	b.Ceiling = standing.Ceiling
	if s.hasDocuments() {
		relied := b.combined(pacing, func(p Part) terms.Terms { return p.Relied })
		standing = s.Card.Place(b.dependable(relied), pacing)
		b.Documented = standing.Ceiling
	}
	b.Possible = standing.Possible
	b.HeldBack = s.heldBack(standing, max(b.Rung()+1, ChangeRung))
}

// heldBack returns the gates that keep a standing from a rung: its own, and then the seller's.
func (s *Seller) heldBack(standing rungs.Standing, rung rungs.Rung) []rungs.Finding {
	sellers := s.Card.Checks
	if s.Card.Documents != nil {
		sellers = s.Card.Documents.Checks
	}
	sellers = slices.DeleteFunc(slices.Clone(sellers), func(f rungs.Finding) bool { return f.Rule().PerProduct() })
	return slices.DeleteFunc(slices.Concat(standing.Checks, sellers), func(f rungs.Finding) bool {
		return f.Outcome.Passes() || !f.Rule().NeededFor(rung)
	})
}
