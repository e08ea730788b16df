package rungs

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// Negotiation is how the seller bargains. It is the seller's autonomy, not the
// buyer's, and never moves the rung.
type Negotiation struct {
	Summary string `json:"summary"`
	Facts   []Fact `json:"facts"`
	// Tiers is the reference AAMP seller's policy, as context only.
	Tiers     []Tier `json:"reference_tiers,omitempty"`
	TiersNote string `json:"reference_tiers_note,omitzero"`
}

// Fact is one thing that a seller's negotiation has or lacks.
type Fact struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Value    string `json:"value"` // yes, no or unknown
	Detail   string `json:"detail"`
	Evidence *Ref   `json:"evidence,omitzero"`
}

// Tier is how far the reference seller concedes to one class of buyer, in percent.
type Tier struct {
	Name     string `json:"tier"`
	Rounds   int    `json:"rounds"`
	PerRound int    `json:"per_round_percent"`
	Total    int    `json:"total_percent"`
	GapShare int    `json:"gap_share_percent"`
}

func fact(id, label string, seen, holds bool, place evidence.Place, yes, no string) Fact {
	switch {
	case !seen:
		return Fact{ID: id, Label: label, Value: "unknown", Detail: "It could not be seen."}
	case holds:
		return Fact{id, label, "yes", yes, ref(place)}
	}
	return Fact{id, label, "no", no, ref(place)}
}

func (f *facts) negotiation(card *Scorecard) *Negotiation {
	switch {
	case f.Protocol == observe.AAMP:
		return f.bargaining()
	case !f.Tools.Seen || card.Status == NotASeller:
		return nil
	}
	caps := &f.Capabilities
	seen := caps.Read || f.Tools.Complete && !f.Tools.Has(adcp.GetCapabilities)
	proposals := caps.Proposals || f.Catalogue.Proposals || f.Tools.Has("request_proposals") || slices.Contains(caps.Specialisms, "sales-proposal-mode")
	refinement := slices.Contains(caps.BuyingModes, "refine") || f.Tools.Has("refine_proposals")
	n := &Negotiation{Facts: []Fact{
		fact("proposals", "Proposals", seen || proposals, proposals, caps.Place, "It drafts proposals to accept or refine.", "It declares none."),
		fact("refinement", "Refinement", seen || refinement, refinement, caps.Place, "A buyer may ask for a proposal to be revised.", "It declares none."),
		fact("counter_offers", "Counter-offers", true, false, evidence.Place{}, "", "AdCP has no counter-offer and no rounds."),
	}}
	words := map[string]string{"yes": "offered", "no": "not declared", "unknown": "not seen"}
	n.Summary = "AdCP has no counter-offers. Proposals: " + words[n.Facts[0].Value] + ". Refinement: " + words[n.Facts[1].Value] + "."
	return n
}

func (f *facts) bargaining() *Negotiation {
	s := f.Storefront
	n := &Negotiation{
		Summary: "This seller offers no automated negotiation.",
		Tiers:   []Tier{{"public", 3, 3, 8, 30}, {"seat", 4, 4, 12, 40}, {"agency", 5, 5, 15, 50}, {"advertiser", 6, 6, 20, 65}},
		TiersNote: "The IAB Tech Lab reference seller's concession policy, as context. It is never published, " +
			"and cannot be verified for this seller.",
	}
	if !s.Described {
		n.Summary = "Its negotiation could not be seen without the OpenAPI document."
		none := observe.Operation{Request: &observe.Schema{}, Reply: &observe.Schema{}}
		s = new(*s)
		s.Negotiate, s.Quote, s.Book = none, none, none
	} else if s.Negotiate.Listed {
		n.Summary = "This seller bargains over price by machine; the reference seller does so with no person in the path."
	}
	message, bargains := s.Negotiate.Request, s.Described && (!s.Negotiate.Listed || !s.Negotiate.Request.Hidden())
	offered := slices.DeleteFunc([]string{"accept", "counter", "final_offer", "reject"}, func(action string) bool { return !slices.Contains(s.Actions, action) })
	var keyed []string
	for i, operation := range []observe.Operation{s.Quote, s.Book, s.Negotiate} {
		if operation.Request.Has("idempotency_key") {
			keyed = append(keyed, []string{"quotes", "bookings", "negotiation messages"}[i])
		}
	}
	oneStep := ""
	if s.OneStepBooking {
		oneStep = " A deal can also be booked in one step, without one."
	}
	n.Facts = []Fact{
		fact("actions", "Moves offered", bargains && (len(s.Actions) > 0 || !s.Negotiate.Listed), len(offered) > 0, message.Place, strings.Join(offered, ", ")+".", "None is declared."),
		fact("quote_then_book", "Quote, then book", s.Described, s.Quote.Listed && s.Book.Listed, s.Quote.Place, "A quote comes before the booking."+oneStep, "No separate quote is declared."),
		fact("quote_expiry", "Quotes expire", s.Described, s.QuotesExpire, s.Quote.Reply.Place, "A quote carries expires_at.", "No expiry is declared."),
		fact("idempotency_keys", "Safe retries", s.Described, len(keyed) > 0, message.Place, "An idempotency_key goes with "+list(keyed, 3)+".", "No idempotency_key is declared, so a retry may spend a round."),
		fact("rounds_remaining", "Rounds left shown", bargains, s.Negotiate.Reply.Has("rounds_remaining"), s.Negotiate.Reply.Place, "A reply can disclose rounds_remaining, but need not.", "A buyer cannot tell when the seller will walk away."),
		fact("agent_url", "Verified buyer tier", bargains, message.Has("agent_url"), message.Place, "A message can carry the buyer's agent_url.", "A message has no agent_url, so without an API key a buyer bargains at the public tier."),
		fact("floor_prices", "Floor prices leak", len(f.Catalogue.Products) > 0, s.Floors > 0, s.FloorPlace, "The catalogue shows the floor on "+Count(s.Floors, "product")+".", "The catalogue shows no floor."),
		fact("media_kit", "Public packages", s.KitRead, s.Packages > 0, s.KitPlace, "The media kit lists "+Count(s.Packages, "package")+".", "The media kit is empty."),
	}
	return n
}
