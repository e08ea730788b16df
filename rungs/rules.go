package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
)

// Rules lists every rule, in the order of a scorecard. To add one, write it in a
// rule file and name it here: the ladder, the reports and the docs follow.
var Rules = []*Rule{
	&catalogueGate,
	&allowedActionsGate,
	&pausedGate,
	&selfServeGate,
	&tolerancesGate,
	&planGate,
	&revisionGate,
	&syncGovernanceGate,
	&exitGate,
	&cancellationGate,
	&enforcementGate,
	&aggregationGate,

	&readOnlyHintSafeguard,
	&readOnlyScopeSafeguard,
	&requiredFieldsSafeguard,
	&idempotencySafeguard,
	&approvalSLASafeguard,
	&governanceSurfaceSafeguard,
	&releaseSafeguard,
	&surfaceSafeguard,

	&authStatusCheck,
	&anonymousDataCheck,
	&capabilityFilterCheck,
	&plainGetCheck,
	&declaredToolsCheck,
}

// Kind says what a rule's outcome does.
type Kind string

// Only gates move the rung.
const (
	Gate      Kind = "gate"
	Safeguard Kind = "safeguard"
	Hygiene   Kind = "hygiene"
)

// Rule is one thing that is checked, with its citation and its remedy.
type Rule struct {
	ID       string
	Title    string // what it is, to someone who has not read the specification
	Kind     Kind
	Rungs    []Rung    // the rungs that a gate stands before
	Since    adcp.Line // the first release that has it
	MetWhen  string
	Why      string
	Ask      string // what to ask the seller for
	Citation string

	// A rule judges either the seller or one product's terms.
	seller  func(*facts) Finding
	product func(*facts, *terms) Finding
	// aamp replaces both for an AAMP seller. Without it, the rule is one for which
	// that protocol has no place.
	aamp func(*facts) Finding
}

// PerProduct reports whether the rule is judged for each product.
func (r *Rule) PerProduct() bool { return r.product != nil }

// FindRule returns the rule with this id, or nil.
func FindRule(id string) *Rule {
	if i := slices.IndexFunc(Rules, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return Rules[i]
	}
	return nil
}

// Rule returns the finding's rule. One from another rubric gets a bare stand-in.
func (f Finding) Rule() *Rule {
	if rule := FindRule(f.ID); rule != nil {
		return rule
	}
	return &Rule{ID: f.ID, Title: f.ID, Kind: Safeguard}
}

// Reason is a stable code for why a finding came out as it did.
type Reason string

// The reasons. A failed call may also give its evidence.FaultKind.
const (
	ReasonDeclared     Reason = "declared"
	ReasonSpecSchema   Reason = "spec_schema"
	ReasonDocumented   Reason = "documented"
	ReasonNotNeeded    Reason = "not_needed"
	ReasonAbsent       Reason = "absent"
	ReasonInvalid      Reason = "invalid"
	ReasonNotInRelease Reason = "not_in_release"
	ReasonNotInAAMP    Reason = "not_in_protocol"
	ReasonOlderRelease Reason = "older_release_served"
	ReasonHiddenSchema Reason = "hidden_schema"
	ReasonDisclaimed   Reason = "disclaimed"
	ReasonNotSeen      Reason = "not_seen"
	ReasonCredentials  Reason = "needs_credentials"
	ReasonDocument     Reason = "needs_document"
	ReasonGovernance   Reason = "needs_governance_agent"
	ReasonApproval     Reason = "needs_approval"
	ReasonCommitment   Reason = "full_commitment"
	ReasonCurrency     Reason = "other_currency"
	ReasonMismatch     Reason = "mismatch"
)
