// Package rungs scores a record of evidence: it judges each gate, places each
// product on the ladder, and says what to ask for. It has no network and no clock.
//
// Text in a scorecard may come from the seller. Package report makes it safe to show.
package rungs

import (
	"strconv"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// FormatVersion is the version of the scorecard's JSON.
const FormatVersion = 1

// RubricVersion changes whenever the same evidence could score differently.
const RubricVersion = 1

// Scorecard is the whole result for one seller.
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

	Verdict         string   `json:"verdict"`
	CappedBy        []string `json:"capped_by"` // the gates that stand before the next rung
	Problem         *Problem `json:"problem,omitzero"`
	ScopeNote       string   `json:"scope_note"`
	MissingProducts []string `json:"missing_products,omitempty"`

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

	Ladder      []Step                `json:"ladder"`
	Dials       Dials                 `json:"dials"`
	Fields      []Field               `json:"fields"`
	Checks      []Finding             `json:"checks"` // gates, then safeguards, then any hygiene checks
	Warnings    []Warning             `json:"warnings"`
	Products    []Product             `json:"products"`
	Groups      []*Group              `json:"groups"` // lowest rung first
	Questions   []Question            `json:"questions"`
	Negotiation *Negotiation          `json:"negotiation,omitzero"`
	Documents   *Documents            `json:"documents,omitzero"`
	Undo        *UndoBasis            `json:"undo,omitzero"`
	Schemas     *evidence.SchemaCheck `json:"schemas,omitzero"`
	Calls       []CallMade            `json:"calls"`
}

// Rung is a place on the ladder, from 1 to 5. Zero is none, and null in JSON.
type Rung int

// MarshalJSON writes no rung as null.
func (r Rung) MarshalJSON() ([]byte, error) {
	if r == 0 {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(r), 10), nil
}

// Scope says how the products were chosen.
type Scope string

// The scopes.
const (
	ScopeCatalogue Scope = "catalogue" // the wholesale catalogue
	ScopeBrief     Scope = "brief"     // the user's own brief
	ScopeProducts  Scope = "products"  // those that the user named
	ScopeSample    Scope = "sample"    // the default brief
)

// Outcome is the result of one rule.
type Outcome string

// The outcomes, worst first. Unknown never passes, and is never the seller's failing.
const (
	Unmet         Outcome = "unmet"
	Unknown       Outcome = "unknown"
	Met           Outcome = "met"
	NotApplicable Outcome = "not_applicable"
)

// Passes reports whether a gate with this outcome is open.
func (o Outcome) Passes() bool { return o == Met || o == NotApplicable }

// Finding is what one rule found.
type Finding struct {
	ID       string   `json:"id"`
	Outcome  Outcome  `json:"outcome"`
	Reason   Reason   `json:"reason"`
	Detail   string   `json:"detail"`        // one plain sentence
	Note     string   `json:"note,omitzero"` // anything more
	Ask      string   `json:"ask,omitzero"`
	Tools    []string `json:"tools,omitempty"` // the writes that are marked read-only
	Counts   *Counts  `json:"counts,omitzero"` // for a product gate at the seller's level
	Evidence *Ref     `json:"evidence,omitzero"`

	warnings []Warning
}

// Counts says how many products had each outcome.
type Counts struct {
	Unmet         int `json:"unmet"`
	Unknown       int `json:"unknown"`
	Met           int `json:"met"`
	NotApplicable int `json:"not_applicable"`
}

// Ref points into the evidence.
type Ref struct {
	Exchange int    `json:"exchange"` // the HAR entry, from 1
	Pointer  string `json:"pointer"`
	Excerpt  string `json:"excerpt,omitzero"`
}

// Warning is something to know that does not change the rung.
type Warning struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// SeenAs is who the seller took the caller for.
type SeenAs struct {
	Anonymous bool `json:"anonymous"`
	evidence.Identity
	Summary string `json:"summary"`
}

// Release is the AdCP release that the seller is measured against.
type Release struct {
	Yardstick  string         `json:"yardstick"` // a line, such as "3.1"; empty for AAMP
	Source     string         `json:"source"`    // option, echoed, advertised, inferred or default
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

// Field is one of the six fields, in the release and on this seller.
type Field struct {
	Name      string  `json:"name"`
	Check     string  `json:"check"` // the id of the finding behind it
	Meaning   string  `json:"meaning"`
	InRelease bool    `json:"in_release"`
	Outcome   Outcome `json:"outcome"`
	Seen      string  `json:"seen"` // a few words
}

// Product is one product in scope. Its terms and findings are in its group.
type Product struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Ceiling    Rung   `json:"ceiling"`
	Possible   Rung   `json:"possible"`
	Documented Rung   `json:"documented,omitzero"`
	Group      int    `json:"group"` // an index into Scorecard.Groups
	Evidence   Ref    `json:"evidence"`
}

// Group is products that have the same terms. Its evidence is that of the first.
type Group struct {
	Count        int      `json:"count"`
	Examples     []string `json:"examples"` // the first few ids
	DeliveryType string   `json:"delivery_type,omitzero"`
	Currencies   []string `json:"currencies,omitempty"` // read only where money is compared
	Standing
	Documented *Standing `json:"documented,omitzero"` // the same, with the buyer's answers
	Undo       *Undo     `json:"undo,omitzero"`
}

// Standing is a group's terms, and where they put it.
type Standing struct {
	Ceiling  Rung      `json:"ceiling"`
	Possible Rung      `json:"possible"`
	Actions  []Action  `json:"actions"`
	Policy   *Policy   `json:"cancellation_policy"`
	Checks   []Finding `json:"checks"` // the product gates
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

// Check returns the seller-level finding with this id, or an empty one.
func (c *Scorecard) Check(id string) Finding { return FindingIn(c.Checks, id) }

// FindingIn returns the finding with this id, or an empty one.
func FindingIn(findings []Finding, id string) Finding {
	for i := range findings {
		if findings[i].ID == id {
			return findings[i]
		}
	}
	return Finding{}
}
