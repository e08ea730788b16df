// Package probe reads what a seller's agent publishes, and records every exchange
// as evidence. It never buys, books, holds or edits anything: each request passes
// one allowlist, in allowlist.go, on its way out.
//
// This package decides what to ask, and in what order. The packages under internal
// carry the requests.
package probe

import (
	"cmp"
	"context"
	"sync"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/budget"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/internal/wire"
)

// Network holds the connections that probes share. It honours HTTPS_PROXY.
type Network = network.Network

// NewNetwork trusts the system's roots, and any further certificates in PEM form.
func NewNetwork(extraRoots []byte) (*Network, error) { return network.New(extraRoots) }

// Run probes one seller. Whatever the seller does is in the record; an error means
// that the request was not valid, or that ctx was cancelled.
func Run(ctx context.Context, request Request) (*evidence.Record, error) {
	r, err := newRun(request)
	if err != nil {
		return nil, err
	}
	r.signIn(ctx)
	limited, stop := r.budget.Start(ctx)
	defer stop()

	seller := r.connect(limited, r.seller, "")
	defer seller.close()
	if s := r.surveyAll(limited, seller); s != nil {
		s.session.Close()
	}
	stop()
	record, err := r.record(ctx, seller)
	if err == nil {
		r.noteLogin(ctx, seller, record)
	}
	return record, err
}

// surveyAll surveys the seller and any governance agent, side by side. It returns the
// seller's survey, whose session is still open, or nil if it has none.
func (r *run) surveyAll(ctx context.Context, seller *link) *survey {
	var governance sync.WaitGroup
	if r.governor != nil {
		governor := r.connect(ctx, r.governor, evidence.RoleGovernance)
		defer governor.close()
		governance.Go(func() { surveyGovernor(ctx, governor) })
	}
	defer governance.Wait()
	return r.surveySeller(ctx, seller)
}

// record returns the exchanges since the last record, unless the run was cancelled.
func (r *run) record(ctx context.Context, seller *link) (*evidence.Record, error) {
	exchanges := r.log.Take()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	record := &evidence.Record{Subject: r.subject(seller)}
	record.Add(exchanges...)
	record.Scrub()
	return record, nil
}

// run is one probe: the request as checked, and what its sessions share.
type run struct {
	request  Request
	seller   *agent
	governor *agent // nil if none was named
	budget   *budget.Budget
	log      wire.Log

	mayReadBuys bool
}

func newRun(request Request) (*run, error) {
	request, err := request.tidied()
	if err != nil {
		return nil, err
	}
	seller, governor, err := request.agents()
	if err != nil {
		return nil, err
	}
	if request.Network == nil {
		request.Network = network.Default()
	}
	allowed := request.newBudget()
	return &run{request: request, seller: seller, governor: governor, budget: allowed, mayReadBuys: request.Buys}, nil
}

func (r Request) newBudget() *budget.Budget {
	return budget.New(cmp.Or(r.Timeout, DefaultTimeout), r.Admit)
}

// subject says who was probed, and as whom, without secrets.
func (r *run) subject(seller *link) evidence.Subject {
	redactor := &r.log.Redactor
	subject := evidence.Subject{
		Target:    redactor.URL(r.seller.address.String()),
		Brief:     redactor.Text(r.request.Brief),
		Hygiene:   r.request.Hygiene,
		BuysAsked: r.request.Buys,
		Identity: evidence.Identity{
			Credentials: seller.credentialsUsed(),
			Tenant:      redactor.Label(r.seller.credentials.Header.Get("X-Adcp-Tenant")),
			Brand:       r.request.Brand,
			Operator:    r.request.Operator,
			Account:     r.request.Account,
		},
	}
	if r.governor != nil {
		subject.Governance = redactor.URL(r.governor.address.String())
	}
	return subject
}
