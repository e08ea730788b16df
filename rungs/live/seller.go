// Package live holds a seller to what it advertised, on the buys that are really
// running. A product's list of changes is advice; the list on a buy is what holds.
package live

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Signed says what a signed exhibit holds the seller to for one product: the terms that
// it published at signing, and those that it gave in writing.
type Signed func(productID string) (published, written terms.Promises)

// Seller is a scored catalogue with the promises made about it. Buys and requests are
// judged against it. It does not change, so it is safe for concurrent use.
type Seller struct {
	Card *rungs.Scorecard
	// WholeCatalogue reports whether a product that did not come back is known not to be on offer.
	WholeCatalogue bool
	// Caller is whom the user said that the seller was asked for.
	Caller evidence.Identity

	tools    map[string]Tool
	allTools bool             // a tool that is not among them is not listed
	verified *rungs.Scorecard // the card without the answers
	products map[string]listedProduct
	offered  terms.Terms // every action that some product lists
	signed   Signed
}

type listedProduct struct {
	group    *rungs.Group
	observed *observe.Product
}

// NewSeller scores a record. Signed may be nil. The options' products and budget are
// not used, since each buy has its own.
func NewSeller(record *evidence.Record, options evidence.Options, signed Signed) (*Seller, error) {
	options.Products = nil
	options.Budget = nil
	card, err := rungs.Score(record, options)
	if err != nil {
		return nil, err
	}
	return sellerOf(record, card, signed), nil
}

// sellerOf takes a scorecard of the record's whole catalogue.
func sellerOf(record *evidence.Record, card *rungs.Scorecard, signed Signed) *Seller {
	verified := *card
	verified.Documents = nil
	observation := observe.Observe(record)
	catalogue := observation.Catalogue
	s := &Seller{
		Card:           card,
		WholeCatalogue: catalogue.Whole && card.Status == rungs.Scored && !card.Partial,
		Caller:         record.Identity,
		tools:          writeTools(observation.Tools),
		allTools:       observation.Tools.Complete,
		verified:       &verified,
		products:       make(map[string]listedProduct, len(card.Products)),
		signed:         signed,
	}
	// With no product named, the card lists them in the catalogue's order.
	for i, product := range card.Products {
		group := card.Groups[product.Group]
		// If an id came back twice, the lower terms stand.
		if earlier, twice := s.products[product.ID]; !twice || group.Ceiling < earlier.group.Ceiling {
			s.products[product.ID] = listedProduct{group: group, observed: &catalogue.Products[i]}
		}
	}
	for _, group := range card.Groups {
		for _, action := range group.Actions {
			if _, known := s.offered.Action(action.Name); !known && action.Counts() {
				s.offered.Actions = append(s.offered.Actions, action)
			}
		}
	}
	return s
}

// Plan returns the buyer's own plan, as its answers give it.
func (s *Seller) Plan() answers.Plan {
	if s.Card.Documents == nil {
		return answers.Plan{}
	}
	return s.Card.Documents.Plan
}

// hasDocuments reports whether anything in writing counts beside what the seller shows.
func (s *Seller) hasDocuments() bool { return s.Card.Documents != nil || s.signed != nil }

// Product is what the seller advertises, and has promised, for one product.
type Product struct {
	ID string
	// Listed reports whether it came back in the catalogue. If not, its terms are not seen.
	Listed     bool
	Advertised terms.Terms

	written   []terms.Promises
	atSigning terms.Promises // what was published then
	observed  *observe.Product
	offered   terms.Terms
}

// Product looks a product up.
func (s *Seller) Product(id string) Product {
	notSeen := terms.Presence{State: terms.NotSeen}
	p := Product{ID: id, Advertised: terms.Terms{ActionsSeen: notSeen, PolicySeen: notSeen}, offered: s.offered}
	if listed, ok := s.products[id]; ok {
		p.Listed = true
		p.Advertised = listed.group.Terms()
		p.observed = listed.observed
	}
	if s.Card.Documents != nil {
		p.written = append(p.written, s.Card.Documents.Answers.For(id))
	}
	if s.signed != nil {
		published, written := s.signed(id)
		p.atSigning = published
		p.written = append(p.written, written)
	}
	return p
}

// Currency returns the currency of one of the product's prices, or "" if that is not known.
func (p Product) Currency(pricingOption string) terms.Currency {
	if !p.Listed {
		return ""
	}
	if price, _ := p.observed.Price(pricingOption); price.Currency != "" {
		return terms.Currency(price.Currency)
	}
	if codes := p.observed.Currencies(); len(codes) == 1 {
		return terms.Currency(codes[0])
	}
	return ""
}

// Unavailable says, as a clause, why the catalogue does not offer a package of the product at a price
// and for a budget, either of which may not be given. It is zero if nothing is known against it.
func (p Product) Unavailable(pricingOption string, budget *decimal.Decimal, at time.Time) wording.Message {
	if !p.Listed {
		return wording.Message{}
	}
	price, offered := p.observed.Price(pricingOption)
	minimum := readNumber(price.MinSpend)
	expires := readMoment(p.observed.Expires)
	switch {
	case !expires.IsZero() && at.After(expires):
		return wording.Say("the offer of %s has expired", p.ID)
	case pricingOption != "" && !offered:
		return wording.Say("%s has no pricing option %s", p.ID, pricingOption)
	case minimum != nil && budget != nil && budget.LessThan(*minimum):
		least := terms.Money{Amount: *minimum, Currency: p.Currency(pricingOption)}
		return wording.Say("a package of %s must spend at least %s", p.ID, least)
	}
	return wording.Message{}
}

// relied returns terms with the product's promises filling their gaps, and the harsher
// counting where both speak.
func (p Product) relied(t terms.Terms, buy terms.Buy) terms.Terms {
	for _, promises := range p.written {
		t = t.With(promises, buy)
	}
	// An action that was only advertised at signing gives no right today. Its limits still bind.
	return t.With(terms.Promises{Tolerances: p.atSigning.Tolerances, Policy: p.atSigning.Policy}, buy)
}

// Offer is where a buy that is not yet made would stand, on one product.
type Offer struct {
	Rung     rungs.Rung      // documented, if anything is in writing
	HeldBack []rungs.Finding // from the rung on which an agent may make a buy
	Breaches []rungs.Breach
}

// Offer places a new buy of a listed product.
func (s *Seller) Offer(p Product, buy terms.Buy) Offer {
	advertised := p.Advertised
	if buy.Budget != nil && buy.Budget.Currency != "" {
		advertised.Currencies = []terms.Currency{buy.Budget.Currency}
	}
	var breaches rungs.BreachSet
	addBreaches(&breaches, p.ID, p.breaches(advertised, buy, terms.Active))
	standing := s.Card.Place(p.relied(advertised, buy), buy)
	return Offer{Rung: standing.Ceiling, HeldBack: s.heldBack(standing, BuyRung), Breaches: breaches.List()}
}

func addBreaches(set *rungs.BreachSet, product string, differences []terms.Difference) {
	for i, difference := range differences {
		// The same document may have come both in the answers and in the exhibit.
		same := func(other terms.Difference) bool {
			return other.Aspect == difference.Aspect && other.Action == difference.Action &&
				other.Was.String() == difference.Was.String()
		}
		if !slices.ContainsFunc(differences[:i], same) {
			set.Add(difference, product)
		}
	}
}
