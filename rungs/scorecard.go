// Package rungs scores a record of evidence: it judges each gate, places each
// product on the ladder, and says what to ask for. It has no network and no clock.
//
// Text in a scorecard may come from the seller. Package report makes it safe to show.
package rungs

import (
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/observe"
	"rungcheck/rungs/negotiation"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// FormatVersion is the version of the scorecard's JSON.
const FormatVersion = 1

// RubricVersion changes whenever the same evidence could score differently.
const RubricVersion = 2

// Scorecard is the whole result for one seller. Its messages are whole sentences,
// except where a comment says that one is a clause.
type Scorecard struct {
	FormatVersion int    `json:"format_version"`
	Target        string `json:"target"`
	Status        Status `json:"status"`

	Ceiling            Rung  `json:"ceiling"`
	Best               Rung  `json:"best"`
	BestCount          int   `json:"best_count"`
	Possible           Rung  `json:"possible"`
	Documented         Rung  `json:"documented"`
	DocumentedPossible Rung  `json:"documented_possible"`
	Scope              Scope `json:"scope"`
	Partial            bool  `json:"partial"`
	Sandbox            bool  `json:"sandbox"` // the catalogue says that it is simulated

	Breaches []Breach `json:"breaches"`
	// Verdict gives the rung and its cause, in words that suit every reader.
	Verdict         string          `json:"verdict"`
	CappedBy        []string        `json:"capped_by"` // the gates that stand before the next rung
	Problem         *Problem        `json:"problem,omitzero"`
	Autonomy        Autonomy        `json:"autonomy"`
	Cost            *Cost           `json:"mistake,omitzero"` // the highest in scope; nil unless scored
	Requests        []Request       `json:"requests"`         // the first is the next thing to ask for
	ScopeNote       wording.Message `json:"scope_note"`
	MissingProducts []string        `json:"missing_products,omitempty"`

	Name           string           `json:"name"`
	Endpoint       string           `json:"endpoint"` // the final URL
	Protocol       observe.Protocol `json:"protocol"`
	Transport      string           `json:"transport"`
	Governance     string           `json:"governance,omitzero"`
	Recorder       string           `json:"recorder,omitzero"` // another tool that recorded the evidence
	ObservedAt     time.Time        `json:"observed_at"`
	SeenAs         SeenAs           `json:"seen_as"`
	Release        Release          `json:"release"`
	ToolVersion    string           `json:"tool_version"`
	RubricVersion  int              `json:"rubric_version"`
	EvidenceSHA256 string           `json:"evidence_sha256"`
	Options        Choices          `json:"options"`

	Ladder      []Step                   `json:"ladder"`
	Dials       Dials                    `json:"dials"`
	Fields      []Field                  `json:"fields"`
	Checks      []Finding                `json:"checks"`   // gates, then safeguards, then any hygiene checks
	Warnings    []Warning                `json:"warnings"` // dangers first
	Products    []Product                `json:"products"`
	Groups      []*Group                 `json:"groups"` // lowest rung first
	Questions   []Question               `json:"questions"`
	Negotiation *negotiation.Negotiation `json:"negotiation,omitzero"`
	Documents   *Documents               `json:"documents,omitzero"`
	Undo        *UndoBasis               `json:"undo,omitzero"` // only with a budget
	Schemas     *evidence.SchemaCheck    `json:"schemas,omitzero"`
	Calls       []CallMade               `json:"calls"`

	seller identity.Seller // as the user named it; zero in a scorecard that was read back
}

// Seller says which seller the scorecard is of, and for which tenant and account.
func (c *Scorecard) Seller() identity.Seller {
	if c.seller != (identity.Seller{}) {
		return c.seller
	}
	return sellerOf(c.Target, c.SeenAs.Identity)
}

func sellerOf(address string, caller evidence.Identity) identity.Seller {
	return identity.New(address, caller.Tenant, caller.Account)
}

// Check returns the seller-level finding with this id, or an empty one.
func (c *Scorecard) Check(id string) Finding { return FindingIn(c.Checks, id) }

// Scope says how the products were chosen.
type Scope string

// The scopes.
const (
	ScopeCatalogue Scope = "catalogue" // the wholesale catalogue
	ScopeBrief     Scope = "brief"     // the user's own brief
	ScopeProducts  Scope = "products"  // those that the user named
	ScopeSample    Scope = "sample"    // the default brief
)

// SeenAs is who the seller took the caller for.
type SeenAs struct {
	Anonymous bool `json:"anonymous"`
	evidence.Identity
	Summary string `json:"summary"`
}

// Release is the AdCP release that the seller is measured against.
type Release struct {
	Yardstick  string         `json:"yardstick"` // a line, such as "3.1"; empty for AAMP
	Source     ReleaseSource  `json:"source"`
	Served     adcp.Release   `json:"served,omitzero"`
	Advertised []adcp.Release `json:"advertised,omitempty"`
}

// Choices are the options that the scorecard was made with.
type Choices struct {
	Products []string         `json:"products,omitempty"`
	Release  string           `json:"release,omitzero"`
	Brief    string           `json:"brief,omitzero"`
	Budget   *evidence.Budget `json:"budget,omitzero"`
}

// Product is one product in scope. Its terms and findings are in its group.
type Product struct {
	ID         string       `json:"id"`
	Name       string       `json:"name"`
	Ceiling    Rung         `json:"ceiling"`
	Possible   Rung         `json:"possible"`
	Documented Rung         `json:"documented,omitzero"`
	Group      int          `json:"group"` // an index into Scorecard.Groups
	Evidence   evidence.Ref `json:"evidence"`
}

// Group is products that have the same terms. Its evidence is that of the first.
type Group struct {
	Count        int              `json:"count"`
	Examples     []string         `json:"examples"` // the first few ids
	DeliveryType string           `json:"delivery_type,omitzero"`
	Currencies   []terms.Currency `json:"currencies,omitempty"` // read only where money is compared
	Standing
	Promises   terms.Promises `json:"promises,omitzero"`   // what was given in writing for these products
	Documented *Standing      `json:"documented,omitzero"` // the standing with those promises
	Cost       Cost           `json:"mistake"`
	Undo       *Undo          `json:"undo,omitzero"` // how the cost comes about; only with a budget
}

// Standing is a group's terms, and where they put it.
type Standing struct {
	Ceiling     Rung           `json:"ceiling"`
	Possible    Rung           `json:"possible"`
	Actions     []terms.Action `json:"actions"`
	ActionsSeen terms.Presence `json:"actions_seen"`
	Policy      *terms.Policy  `json:"cancellation_policy"`
	PolicySeen  terms.Presence `json:"cancellation_policy_seen"`
	Checks      []Finding      `json:"checks"` // the product gates
}

// Terms returns what the seller publishes for the group.
func (g *Group) Terms() terms.Terms { return g.termsIn(&g.Standing) }

// Relied returns the standing that the buyer can rely on: with the answers, if there are any.
func (g *Group) Relied() *Standing {
	if g.Documented != nil {
		return g.Documented
	}
	return &g.Standing
}

// ReliedTerms returns the terms of the standing that the buyer can rely on.
func (g *Group) ReliedTerms() terms.Terms { return g.termsIn(g.Relied()) }

func (g *Group) termsIn(standing *Standing) terms.Terms {
	return terms.Terms{
		Delivery:    g.DeliveryType,
		Currencies:  g.Currencies,
		Actions:     standing.Actions,
		ActionsSeen: standing.ActionsSeen,
		Policy:      standing.Policy,
		PolicySeen:  standing.PolicySeen,
	}
}

// CallMade is one exchange in the evidence.
type CallMade struct {
	Exchange int           `json:"exchange"`
	Role     evidence.Role `json:"role,omitzero"`
	Call     string        `json:"call"`
	Status   int           `json:"status"`
	Bytes    int           `json:"bytes"`
	Fault    string        `json:"fault,omitzero"`
}
