package vet

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

// Publisher is a job whose address is no agent, but whose files name some.
type Publisher struct {
	Job      *Job
	Domain   string
	Agents   []Job
	Problems []discovery.Problem // files and entries that could not be used
}

// Summary says what the address turned out to be.
func (p Publisher) Summary() string {
	return "the site " + p.Domain + " is no agent itself; its adagents.json or brand.json names " + rungs.Count(len(p.Agents), "sales agent")
}

// NamedAgents returns the agents of the publisher that a job's record shows it to be, if it is one.
func (j *Job) NamedAgents(ctx context.Context, record *evidence.Record) []Job {
	if j.mayBePublisher(record) {
		if publisher, err := j.resolve(ctx, j.Request); err == nil {
			return publisher.Agents
		}
	}
	return nil
}

// mayBePublisher reports whether the job is a bare host at which a web site answered, and
// no agent. Sites meet a POST with a redirect or a 403 about as often as with a 404.
func (j *Job) mayBePublisher(record *evidence.Record) bool {
	u, err := probe.ParseURL(j.Request.URL)
	if err != nil || strings.Trim(u.Path, "/")+u.RawQuery != "" || j.Listing.Type != "" || j.Listing.Publisher != "" {
		return false
	}
	fault := observe.Observe(record).Fault
	switch {
	case fault == nil:
		return false
	case fault.Kind == evidence.FaultCredentials:
		return record.Identity.Anonymous() && fault.Scheme == "" && fault.Place.In != nil && fault.Place.In.Status == http.StatusForbidden
	}
	return slices.Contains([]evidence.FaultKind{evidence.FaultNotHere, evidence.FaultRedirect, evidence.FaultBotFilter, evidence.FaultMalformed}, fault.Kind)
}

// resolve reads the files of the publisher at the job's address. The error says why they name no agent.
func (j *Job) resolve(ctx context.Context, request probe.Request) (*Publisher, error) {
	ctx, stop := context.WithTimeout(ctx, cmp.Or(j.Request.Timeout, probe.DefaultTimeout))
	defer stop()
	origin := originOf(request.URL)
	found, err := discovery.ResolvePublisher(ctx, Documents(request), origin)
	if err != nil {
		return nil, err
	}
	publisher := &Publisher{Job: j, Domain: found.Sellers[0].Publisher, Problems: found.Problems}
	for _, listing := range found.Sellers {
		agent := j.agent(listing)
		err := agent.Check()
		if redact.SameURL(listing.URL, origin) {
			err = errors.New("it is the publisher's own site, where no agent answered")
		}
		if err != nil {
			publisher.Problems = append(publisher.Problems, discovery.Problem{Cause: RowProblem{listing, err}.Error(), Next: "ask the publisher for that agent's exact address"})
		} else {
			publisher.Agents = append(publisher.Agents, agent)
		}
	}
	if len(publisher.Agents) == 0 {
		return nil, publisher.Problems[len(publisher.Problems)-1]
	}
	return publisher, nil
}

// agent returns the job for an agent that a publisher names. Off the publisher's own
// origin it is a third party, and gets nothing that was meant for one seller.
func (j *Job) agent(listing discovery.Listing) Job {
	agent := Job{Listing: listing, Request: j.Request, Options: j.Options, Schemas: j.Schemas}
	l, r := &agent.Listing, &agent.Request
	l.Line, l.Brand, l.Operator, r.URL = j.Listing.Line, j.Listing.Brand, j.Listing.Operator, listing.URL
	if originOf(listing.URL) == originOf(j.Request.URL) {
		l.Name, l.Account, l.TokenEnv = cmp.Or(j.Listing.Name, l.Name), j.Listing.Account, j.Listing.TokenEnv
		return agent
	}
	if r.Credentials.Secret() || r.Account != "" || agent.Options.Answers != "" {
		agent.Note = "it was probed anonymously, without the credentials, account or answers given for " + listing.Publisher + "; to use them, name this agent's own address"
	}
	r.Listed, r.Credentials, r.Account, agent.Options.Answers = true, probe.Credentials{}, "", ""
	return agent
}

// Documents returns a transport for the documents at a request's address, such as a
// publisher's files. It sends no credentials, and only an origin that the user typed
// may be private.
func Documents(request probe.Request) http.RoundTripper {
	if request.Network == nil {
		request.Network, _ = probe.NewNetwork(nil) // only extra roots can fail
	}
	return documents{request}
}

type documents struct{ probe.Request }

func (d documents) RoundTrip(request *http.Request) (*http.Response, error) {
	typed := !d.Listed && redact.OriginOf(request.URL.String()) == originOf(d.URL)
	response, err := d.Network.Transport(d.AllowPrivate || typed).RoundTrip(request)
	if err == nil && d.Admit != nil {
		response.Body = &admittedBody{ReadCloser: response.Body, admit: func() { d.Admit(request.Context()) }}
	}
	return response, err
}
