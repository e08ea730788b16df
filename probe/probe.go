// Package probe reads what a seller's agent publishes, and records every exchange
// as evidence. It never buys, books, holds or edits anything: each request passes
// one allowlist, in allowlist.go, on its way out.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
)

// DefaultBrief is sent to a seller that has no wholesale catalogue.
const DefaultBrief = "Connected TV video inventory in the United States"

// Request describes one probe. Only URL is needed.
type Request struct {
	URL         string
	Protocol    observe.Protocol // empty to detect it
	Credentials Credentials

	// Brand and Operator are domains. With Account, they say whom the catalogue is for.
	Brand, Operator, Account string
	// Brief replaces the wholesale read, or the default brief.
	Brief string

	// Governance is the URL of the buyer's governance agent.
	Governance            string
	GovernanceCredentials Credentials

	// Hygiene adds the reads that test whether declarations hold.
	Hygiene bool
	// Timeout bounds the whole probe. Zero means DefaultTimeout.
	Timeout time.Duration

	// Listed says that URL came from a third party and not from the user, so that it
	// too must be a public address. GovernanceListed says so of Governance.
	Listed, GovernanceListed bool
	// AllowPrivate lets third parties point at private addresses.
	AllowPrivate bool

	// Network carries the requests. Nil means the system's proxy and roots.
	Network *Network
	// Admit, if set, is called once when the seller has sent LargeSeller bytes, so
	// that a caller can bound the memory of many probes. Time spent in it is not
	// counted against the seller.
	Admit func(context.Context)
}

// Run probes one seller. Whatever the seller does is in the record; an error means
// that the request was not valid, or that ctx was cancelled.
func Run(ctx context.Context, request Request) (*evidence.Record, error) {
	seller, governor, err := request.agents()
	if err != nil {
		return nil, err
	}
	shared := &run{Request: request, budget: newBudget(cmp.Or(request.Timeout, DefaultTimeout), request.Admit)}
	if shared.Network == nil {
		shared.Network = defaultNetwork()
	}
	limited, stop := shared.budget.within(ctx, shared.budget.timeout)
	defer stop()

	sellerWire := shared.newWire(limited, seller, "")
	var governance sync.WaitGroup
	if governor != nil {
		governorWire := shared.newWire(limited, governor, evidence.RoleGovernance)
		governance.Go(func() { surveyGovernor(limited, governorWire) })
	}
	surveySeller(limited, sellerWire)
	governance.Wait()
	stop()
	exchanges := shared.log.close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	record := &evidence.Record{Subject: evidence.Subject{
		Target: shared.redactor.URL(seller.url.String()), Brief: shared.redactor.Text(request.Brief), Hygiene: request.Hygiene,
		Identity: evidence.Identity{
			Credentials: seller.describeCredentials(), Tenant: shared.redactor.Text(seller.Header.Get("X-Adcp-Tenant")),
			Brand: request.Brand, Operator: request.Operator, Account: request.Account,
		},
	}}
	if governor != nil {
		record.Governance = shared.redactor.URL(governor.url.String())
	}
	record.Add(exchanges...)
	record.Scrub()
	return record, nil
}

// run is what the sessions of one probe share.
type run struct {
	Request
	budget   *budget
	redactor redact.Redactor
	log      exchangeLog
}

// Check reports what is wrong with a request, without sending anything.
func (r Request) Check() error {
	_, _, err := r.agents()
	return err
}

var domainPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
})

// agents checks and tidies the request, and returns the agents that it names.
func (r *Request) agents() (seller, governor *agent, err error) {
	for _, domain := range []struct {
		what  string
		value *string
	}{{"brand", &r.Brand}, {"operator", &r.Operator}} {
		tidy := strings.ToLower(strings.TrimSpace(*domain.value))
		tidy = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(tidy, "https://"), "http://"), "/")
		if tidy != "" && (len(tidy) > 253 || !domainPattern().MatchString(tidy)) {
			return nil, nil, fmt.Errorf("the %s must be a domain, such as acme.example", domain.what)
		}
		*domain.value = tidy
	}
	r.Brief, r.Account = strings.ToValidUTF8(strings.TrimSpace(r.Brief), "?"), strings.ToValidUTF8(strings.TrimSpace(r.Account), "?")
	switch {
	case r.Operator != "" && r.Brand == "":
		return nil, nil, errors.New("an operator buys for a brand: give the brand's domain too")
	case len(r.Brief) > maxArgument || len(r.Account) > maxArgument:
		return nil, nil, fmt.Errorf("a brief or account id may be %d KiB at most; shorten it", maxArgument>>10)
	case r.Timeout < 0:
		return nil, nil, errors.New("the time-out must be positive, such as 60s")
	case r.Protocol != "" && r.Protocol != observe.MCP && r.Protocol != observe.A2A && r.Protocol != observe.AAMP:
		return nil, nil, errors.New("the protocol must be mcp, a2a or aamp; leave it out to have it detected")
	}
	if seller, err = newAgent(r.URL, r.Listed, r.Credentials); err != nil || r.Governance == "" {
		return seller, nil, err
	}
	if governor, err = newAgent(r.Governance, r.GovernanceListed, r.GovernanceCredentials); err != nil {
		return nil, nil, fmt.Errorf("governance agent: %w", err)
	}
	return seller, governor, nil
}
