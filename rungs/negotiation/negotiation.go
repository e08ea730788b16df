// Package negotiation says how a seller bargains. That is the seller's autonomy, not
// the buyer's, and never moves the rung.
package negotiation

import (
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// Negotiation is how one seller bargains.
type Negotiation struct {
	Summary string `json:"summary"`
	Facts   []Fact `json:"facts"`
	// Tiers is the reference AAMP seller's policy, as context only.
	Tiers     []Tier `json:"reference_tiers,omitempty"`
	TiersNote string `json:"reference_tiers_note,omitzero"`
}

// Fact is one thing that a seller's negotiation has or lacks.
type Fact struct {
	ID       string        `json:"id"`
	Label    string        `json:"label"`
	Value    string        `json:"value"` // yes, no or unknown
	Detail   string        `json:"detail"`
	Evidence *evidence.Ref `json:"evidence,omitzero"`
}

// Tier is how far the reference seller concedes to one class of buyer, in percent.
type Tier struct {
	Name     string `json:"tier"`
	Rounds   int    `json:"rounds"`
	PerRound int    `json:"per_round_percent"`
	Total    int    `json:"total_percent"`
	GapShare int    `json:"gap_share_percent"`
}

// Of describes a seller's negotiation. It is nil for an AdCP seller that declares none.
func Of(o *observe.Observation) *Negotiation {
	if o.Protocol == observe.AAMP {
		return ofStorefront(o.Storefront, len(o.Catalogue.Products) > 0)
	}
	return ofProposals(o)
}

// trait is a fact before it is worded.
type trait struct {
	id, label string
	seen      bool // it could be told either way
	holds     bool
	place     evidence.Place
	yes, no   string
}

func factsOf(traits ...trait) []Fact {
	facts := make([]Fact, len(traits))
	for i, t := range traits {
		fact := Fact{ID: t.id, Label: t.label, Value: "no", Detail: t.no, Evidence: t.place.Ref()}
		switch {
		case !t.seen:
			fact = Fact{ID: t.id, Label: t.label, Value: "unknown", Detail: "It could not be seen."}
		case t.holds:
			fact.Value = "yes"
			fact.Detail = t.yes
		}
		facts[i] = fact
	}
	return facts
}

func ofProposals(o *observe.Observation) *Negotiation {
	capabilities := &o.Capabilities
	proposals := capabilities.Proposals || o.Catalogue.Proposals || o.Tools.Has("request_proposals") ||
		slices.Contains(capabilities.Specialisms, "sales-proposal-mode")
	refinement := slices.Contains(capabilities.BuyingModes, "refine") || o.Tools.Has("refine_proposals")
	var summary string
	switch {
	case proposals && refinement:
		summary = "The seller drafts proposals, and revises them on request."
	case proposals:
		summary = "The seller drafts proposals."
	case refinement:
		summary = "The seller revises what it offers on request."
	default:
		return nil
	}
	return &Negotiation{
		Summary: summary + " AdCP has no counter-offers.",
		Facts: factsOf(
			trait{
				id: "proposals", label: "Proposals", seen: capabilities.Read || proposals, holds: proposals,
				place: capabilities.Place, yes: "It drafts proposals to accept or refine.", no: "It declares none.",
			},
			trait{
				id: "refinement", label: "Refinement", seen: capabilities.Read || refinement, holds: refinement,
				place: capabilities.Place, yes: "A buyer may ask for a proposal to be revised.",
				no: "It declares none.",
			},
			trait{id: "counter_offers", label: "Counter-offers", seen: true,
				no: "AdCP has no counter-offer and no rounds."},
		),
	}
}
