package negotiation

import (
	"slices"
	"strings"

	"rungcheck/probe/observe"
	"rungcheck/wording"
)

func referenceTiers() []Tier {
	return []Tier{
		{Name: "public", Rounds: 3, PerRound: 3, Total: 8, GapShare: 30},
		{Name: "seat", Rounds: 4, PerRound: 4, Total: 12, GapShare: 40},
		{Name: "agency", Rounds: 5, PerRound: 5, Total: 15, GapShare: 50},
		{Name: "advertiser", Rounds: 6, PerRound: 6, Total: 20, GapShare: 65},
	}
}

func ofStorefront(seen *observe.Storefront, hasProducts bool) *Negotiation {
	storefront := *seen
	summary := "This seller offers no automated negotiation."
	switch {
	case !storefront.Described:
		summary = "Its negotiation could not be seen without the OpenAPI document."
		undescribed := observe.Operation{Request: &observe.Schema{}, Reply: &observe.Schema{}}
		storefront.Negotiate = undescribed
		storefront.Quote = undescribed
		storefront.Book = undescribed
	case storefront.Negotiate.Listed:
		summary = "This seller bargains over price by machine; the reference seller does so with no person in the path."
	}
	traits := slices.Concat(bookingTraits(&storefront), messageTraits(&storefront),
		publicTraits(&storefront, hasProducts))
	return &Negotiation{
		Summary: summary,
		Facts:   factsOf(traits...),
		Tiers:   referenceTiers(),
		TiersNote: "The IAB Tech Lab reference seller's concession policy, as context. " +
			"It is never published, and cannot be verified for this seller.",
	}
}

// showsMessage reports whether the negotiation message, or the lack of one, could be seen.
func showsMessage(s *observe.Storefront) bool {
	return s.Described && (!s.Negotiate.Listed || !s.Negotiate.Request.Hidden())
}

func bookingTraits(s *observe.Storefront) []trait {
	moves := slices.DeleteFunc([]string{"accept", "counter", "final_offer", "reject"}, func(move string) bool {
		return !slices.Contains(s.Actions, move)
	})
	quoting := "A quote comes before the booking."
	if s.OneStepBooking {
		quoting += " A deal can also be booked in one step, without one."
	}
	return []trait{
		{
			id: "actions", label: "Moves offered", place: s.Negotiate.Request.Place,
			seen: showsMessage(s) && (len(s.Actions) > 0 || !s.Negotiate.Listed), holds: len(moves) > 0,
			yes: strings.Join(moves, ", ") + ".", no: "None is declared.",
		},
		{
			id: "quote_then_book", label: "Quote, then book", place: s.Quote.Place,
			seen: s.Described, holds: s.Quote.Listed && s.Book.Listed,
			yes: quoting, no: "No separate quote is declared.",
		},
		{
			id: "quote_expiry", label: "Quotes expire", place: s.Quote.Reply.Place,
			seen: s.Described, holds: s.QuotesExpire,
			yes: "A quote carries expires_at.", no: "No expiry is declared.",
		},
	}
}

func messageTraits(s *observe.Storefront) []trait {
	message := s.Negotiate.Request
	var keyed []string
	addIfKeyed := func(operation observe.Operation, name string) {
		if operation.Request.Has("idempotency_key") {
			keyed = append(keyed, name)
		}
	}
	addIfKeyed(s.Quote, "quotes")
	addIfKeyed(s.Book, "bookings")
	addIfKeyed(s.Negotiate, "negotiation messages")
	return []trait{
		{
			id: "idempotency_keys", label: "Safe retries", place: message.Place,
			seen: showsMessage(s) || len(keyed) > 0, holds: len(keyed) > 0,
			yes: "An idempotency_key goes with " + wording.List(keyed, 3) + ".",
			no:  "No idempotency_key is declared, so a retry may spend a round.",
		},
		{
			id: "rounds_remaining", label: "Rounds left shown", place: s.Negotiate.Reply.Place,
			seen: showsMessage(s), holds: s.Negotiate.Reply.Has("rounds_remaining"),
			yes: "A reply can disclose rounds_remaining, but need not.",
			no:  "A buyer cannot tell when the seller will walk away.",
		},
		{
			id: "agent_url", label: "Verified buyer tier", place: message.Place,
			seen: showsMessage(s), holds: message.Has("agent_url"),
			yes: "A message can carry the buyer's agent_url.",
			no:  "A message has no agent_url, so without an API key a buyer bargains at the public tier.",
		},
	}
}

func publicTraits(s *observe.Storefront, hasProducts bool) []trait {
	return []trait{
		{
			id: "floor_prices", label: "Floor prices leak", place: s.FloorPlace,
			seen: hasProducts, holds: s.Floors > 0,
			yes: "The catalogue shows the floor on " + wording.Count(s.Floors, "product") + ".",
			no:  "The catalogue shows no floor.",
		},
		{
			id: "media_kit", label: "Public packages", place: s.KitPlace,
			seen: s.KitRead, holds: s.Packages > 0,
			yes: "The media kit lists " + wording.Count(s.Packages, "package") + ".",
			no:  "The media kit is empty.",
		},
	}
}
