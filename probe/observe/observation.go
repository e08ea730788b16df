// Package observe reads what a record shows: tools, capabilities and a catalogue. It has
// no network and no clock, so a live probe and an offline score cannot disagree.
package observe

import (
	"net/http"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Observation is what a record shows, in the same shape for every protocol.
type Observation struct {
	// Subject is what the user asked for. Its Identity may hold more than was sent.
	evidence.Subject
	Agent
	At time.Time
	// SeenAs is the caller that the seller saw when it was asked for its catalogue.
	SeenAs     evidence.Identity
	Catalogue  Catalogue
	Accounts   Accounts
	Storefront *Storefront // AAMP only
	Governor   *Agent      // the governance agent, if one was named
	Checks     Hygiene
}

// Observe reads a record.
func Observe(r *evidence.Record) *Observation {
	calls := evidence.ReadCalls(r.Exchanges, "")
	o := &Observation{Subject: r.Subject, Agent: readAgent(calls), At: firstMoment(r.Exchanges)}
	if o.Identity.Tenant == "" && len(calls) > 0 {
		o.Identity.Tenant = calls[0].Caller().Tenant // one chosen by a platform's own header
	}
	calls = o.Tools.ownCalls(calls)
	if o.Protocol == AAMP {
		o.Storefront, o.Catalogue = readStorefront(calls)
	} else {
		o.Catalogue = recordedCatalogue(calls)
		o.Accounts = recordedAccounts(calls)
	}
	if o.Endpoint != "" && redact.OriginOf(o.Endpoint) != redact.OriginOf(o.Target) {
		// These go only to the origin that the user named.
		o.Identity.Credentials = ""
		o.Identity.Tenant = ""
	}
	o.SeenAs = o.seenAs()
	listsCatalogueTask := o.Tools.Has(adcp.GetProducts) || o.Tools.Has(adcp.ListProducts)
	if o.Protocol == A2A && len(o.Catalogue.Products) > 0 && !listsCatalogueTask {
		o.Tools.Complete = false // its card does not name its tasks
	}
	o.unmaskRefusal()
	if r.Governance != "" {
		o.Governor = new(readAgent(evidence.ReadCalls(r.Exchanges, evidence.RoleGovernance)))
	}
	if r.Hygiene {
		o.Checks = readHygiene(r.Exchanges)
	}
	return o
}

func firstMoment(exchanges []*evidence.Exchange) time.Time {
	var first time.Time
	for _, x := range exchanges {
		if first.IsZero() || x.Started.Before(first) {
			first = x.Started
		}
	}
	return first.UTC().Truncate(time.Second)
}

func (o *Observation) seenAs() evidence.Identity {
	seen := o.Catalogue.caller
	// A probe sends the same headers with every call, and knows what kind of credentials
	// they are. Another tool may have sent them with only some.
	if o.Recorder == "" || o.Catalogue.Place.In == nil {
		seen.Credentials = o.Identity.Credentials
		seen.Tenant = o.Identity.Tenant
	}
	return seen
}

// unmaskRefusal recognises a failure that the seller's own words or declarations explain as a refusal.
func (o *Observation) unmaskRefusal() {
	o.Fault = asWantOfTenant(o.Fault)
	o.Catalogue.Fault = asWantOfTenant(o.Catalogue.Fault)
	fault := o.Catalogue.Fault
	switch {
	case fault == nil:
	case o.failsForWantOfToken(fault):
		cause := wording.Say("its card asks for credentials, and every call failed")
		o.Catalogue.Fault = fault.Reinterpreted(evidence.FaultCredentials, cause)
		o.Catalogue.Fault.Scheme = o.Scheme
	case o.failsForWantOfAccount(fault):
		cause := wording.Say("it declares that its catalogue needs an account")
		o.Catalogue.Fault = fault.Reinterpreted(evidence.FaultAccount, cause)
	}
}

// asWantOfTenant returns a refusal in the place of a fault that asks for a tenant.
func asWantOfTenant(fault *evidence.Fault) *evidence.Fault {
	if !fault.WantsTenant() {
		return fault
	}
	refusal := *fault
	refusal.Kind = evidence.FaultCredentials
	refusal.Scheme = evidence.SchemeTenant
	return &refusal
}

// failsForWantOfToken knows the official SDK, which answers 500 over A2A to a missing or wrong token.
func (o *Observation) failsForWantOfToken(fault *evidence.Fault) bool {
	if o.Protocol != A2A || o.Scheme == "" || o.Capabilities.Read || fault.Status != http.StatusInternalServerError {
		return false
	}
	return o.Identity.Anonymous() || lenient.ContainsAny(fault.Said, "general processing error")
}

func (o *Observation) failsForWantOfAccount(fault *evidence.Fault) bool {
	switch fault.Kind {
	case evidence.FaultEmpty, evidence.FaultFailed, evidence.FaultArguments:
		return o.Capabilities.NeedsAccount && o.SeenAs.Account == "" && o.SeenAs.Operator == ""
	default:
		return false
	}
}
