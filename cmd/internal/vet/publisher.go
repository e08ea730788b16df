package vet

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// Publisher is a job whose address is no agent, but whose files name some.
type Publisher struct {
	Job      Job
	Domain   string
	Agents   []Job
	Problems []error // files and entries that could not be used
}

// Summary says what the address turned out to be.
func (p Publisher) Summary() wording.Message {
	return wording.Say("the site %s is no agent itself; its adagents.json or brand.json names %s",
		p.Domain, wording.Count(len(p.Agents), "sales agent"))
}

// mayBePublisher reports whether the job is a bare host at which a web site answered, and no agent.
func (j Job) mayBePublisher(record *evidence.Record) bool {
	if j.Listing.Type != "" || j.Listing.Publisher != "" {
		return false // the registry or a publisher has said that it is an agent
	}
	u, err := probe.ParseURL(j.Request.URL)
	if err != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return false
	}
	fault := observe.Observe(record).Fault
	if fault == nil {
		return false
	}
	switch fault.Kind {
	case evidence.FaultNotHere, evidence.FaultRedirect, evidence.FaultBotFilter, evidence.FaultMalformed:
		return true
	case evidence.FaultCredentials:
		// Sites meet a POST with a bare 403 about as often as with a 404.
		forbidden := fault.Place.In != nil && fault.Place.In.Status == http.StatusForbidden
		return forbidden && fault.Scheme == "" && record.Identity.Anonymous()
	default:
		return false
	}
}

// readPublisher reads the files of the site at the job's address. The error says why they name no agent.
func (j Job) readPublisher(ctx context.Context) (*Publisher, error) {
	ctx, stop := context.WithTimeout(ctx, cmp.Or(j.Request.Timeout, probe.DefaultTimeout))
	defer stop()
	origin := Origin(j.Request.URL)
	found, err := discovery.ResolvePublisher(ctx, Documents(j.Request), origin)
	if err != nil {
		return nil, err
	}
	publisher := &Publisher{Job: j, Domain: found.Sellers[0].Publisher}
	for _, problem := range found.Problems {
		publisher.Problems = append(publisher.Problems, problem)
	}
	for _, listing := range found.Sellers {
		agent := publisher.agent(listing)
		err := agent.Check()
		if identity.SameAddress(listing.URL, origin) {
			err = errors.New("it is the publisher's own site, where no agent answered")
		}
		if err != nil {
			problem := Problem{Listing: listing, Err: err}
			err = wording.Errorf("%s; ask the publisher for that agent's exact address", problem)
			publisher.Problems = append(publisher.Problems, err)
			continue
		}
		publisher.Agents = append(publisher.Agents, agent)
	}
	if len(publisher.Agents) == 0 {
		return nil, publisher.Problems[len(publisher.Problems)-1]
	}
	return publisher, nil
}

// agent returns the job for an agent that the publisher names. Off the publisher's own
// origin it is a third party, and gets nothing that was meant for one seller.
func (p *Publisher) agent(listing discovery.Listing) Job {
	given := p.Job
	agent := given
	agent.publisher = &p.Job
	agent.Request.URL = listing.URL
	agent.Listing = listing
	agent.Listing.Line = given.Listing.Line
	agent.Listing.Brand = given.Listing.Brand
	agent.Listing.Operator = given.Listing.Operator
	if Origin(listing.URL) == Origin(given.Request.URL) {
		agent.Listing.Name = cmp.Or(given.Listing.Name, listing.Name)
		agent.Listing.Account = given.Listing.Account
		agent.Listing.Tenant = given.Listing.Tenant
		agent.Listing.Auth = given.Listing.Auth
		agent.Listing.TokenEnv = given.Listing.TokenEnv
		return agent
	}
	if given.Request.Credentials.Secret() || given.Request.Account != "" || given.Options.Answers != "" {
		agent.note = wording.Say("it was probed anonymously, without the credentials, account or answers "+
			"given for %s; to use them, name this agent's own address", listing.Publisher)
	}
	agent.Request.Listed = true
	agent.Request.Credentials = probe.Credentials{}
	agent.Request.Account = ""
	agent.Options.Answers = ""
	return agent
}
