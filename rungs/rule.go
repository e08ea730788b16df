package rungs

import (
	"slices"
	"strings"
	"sync"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// allRules lists every rule, in the order of a scorecard. To add one, write it in a file
// of its own and name it here. The ladder, the requests, the note to the seller, the
// answers file, the table of fields and the docs all follow from the rule.
var allRules = []*Rule{
	catalogueGate,
	allowedActionsGate,
	pausedGate,
	selfServeGate,
	tolerancesGate,
	planGate,
	revisionGate,
	syncGovernanceGate,
	exitGate,
	cancellationGate,
	enforcementGate,
	aggregationGate,

	readOnlyHintSafeguard,
	readOnlyScopeSafeguard,
	requiredFieldsSafeguard,
	idempotencySafeguard,
	approvalSLASafeguard,
	governanceSurfaceSafeguard,
	releaseSafeguard,
	surfaceSafeguard,

	authStatusCheck,
	anonymousDataCheck,
	capabilityFilterCheck,
	plainGetCheck,
	declaredToolsCheck,
}

// Rules returns every rule, in the order of a scorecard.
func Rules() []*Rule { return slices.Clone(allRules) }

// Kind says what a rule's outcome does.
type Kind string

// Only gates move the rung.
const (
	Gate      Kind = "gate"
	Safeguard Kind = "safeguard"
	Hygiene   Kind = "hygiene"
)

// Party is someone to ask.
type Party string

// The parties.
const (
	TheSeller   Party = "seller"
	OwnSupplier Party = "own_supplier" // whoever supplies the buyer's own agent or governance
)

// InWords names the party to the buyer.
func (p Party) InWords() string {
	if p == OwnSupplier {
		return "whoever supplies your own agent or governance"
	}
	return "the seller"
}

// Rule is one thing that is checked, with all that is particular to it.
type Rule struct {
	ID       string
	Title    string // what it is, to someone who has never seen the protocol
	Kind     Kind
	Rungs    []Rung    // the rungs that a gate stands before
	Since    adcp.Line // the first release that has it
	MetWhen  string
	Why      string
	Citation string

	Ask     wording.Message // what to ask for
	Example string          // the field as it would be published, in lines of JSON

	wireName    string     // what the protocol calls it, if it has one name
	field       *fieldInfo // its row, if it is in the table of fields
	ownSide     bool       // it is up to the buyer's own supplier, and not the seller
	confirmable bool       // where it could not be seen, a written yes or no settles it

	// A rule judges either the seller or one product's terms.
	seller  func(sellerCheck) Finding
	product func(productCheck) Finding
	// aamp replaces seller for an AAMP seller. Without it, that protocol has no place for the rule.
	aamp func(sellerCheck) Finding

	// A large catalogue has thousands of findings that begin alike, so they share their subject.
	subjectOnce sync.Once
	subjectText wording.Message
}

// PerProduct reports whether the rule is judged for each product.
func (r *Rule) PerProduct() bool { return r.product != nil }

// Whom says who can put the rule right.
func (r *Rule) Whom() Party {
	if r.ownSide {
		return OwnSupplier
	}
	return TheSeller
}

// Noun names the rule inside a sentence.
func (r *Rule) Noun() string { return strings.ToLower(r.Title) }

// subject begins a finding: "the list of allowed changes (allowed_actions)".
func (r *Rule) subject() wording.Message {
	r.subjectOnce.Do(func() {
		if r.wireName == "" {
			r.subjectText = say("the %s", r.Noun())
		} else {
			r.subjectText = say("the %s (%s)", r.Noun(), r.wireName)
		}
	})
	return r.subjectText
}

// FindRule returns the rule with this id, or nil.
func FindRule(id string) *Rule {
	i := slices.IndexFunc(allRules, func(r *Rule) bool { return r.ID == id })
	if i < 0 {
		return nil
	}
	return allRules[i]
}

// Rule returns the finding's rule. One from another rubric gets a bare stand-in.
func (f Finding) Rule() *Rule {
	if rule := FindRule(f.ID); rule != nil {
		return rule
	}
	return &Rule{ID: f.ID, Title: f.ID, Kind: Safeguard}
}

// ConfirmableFields lists the gates that a written yes or no can settle.
func ConfirmableFields() []string {
	var ids []string
	for _, rule := range allRules {
		if rule.confirmable {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}
