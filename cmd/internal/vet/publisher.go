package vet

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"rungcheck/probe"
	"rungcheck/probe/adcp"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Publisher is a job whose address is no sales agent, but whose files name some.
type Publisher struct {
	Job      Job
	Domain   string
	Agents   []Job
	Problems []error // files and entries that could not be used
}

// Summary says what the address turned out to be.
func (p Publisher) Summary() wording.Message {
	return wording.Say("the site %s is no sales agent itself; its adagents.json or brand.json names %s",
		p.Domain, wording.Count(len(p.Agents), "sales agent"))
}

// AskForOne is the error where one seller is needed. It names the agents to choose from.
func (p Publisher) AskForOne() error {
	const mostNamed = 5
	addresses := make([]string, len(p.Agents))
	for i, agent := range p.Agents {
		addresses[i] = redact.URL(agent.Request.URL)
	}
	return wording.Errorf("%s (%s); give the address of the one that you buy from",
		p.Summary(), wording.List(addresses, mostNamed))
}

// whatFilesLack returns what the evidence keeps of an error from findPublisher.
func whatFilesLack(err error) string {
	const maxKept = 1000
	lack := wording.Of(err)
	if ofFiles, ok := errors.AsType[*discovery.PublisherError](err); ok {
		lack = ofFiles.InFiles
	}
	return wording.Clip(lack.String(), maxKept)
}

// findPublisher returns the publisher at the job's address, if that is a bare host at
// which no seller answered. The error says why a site's files name no agent.
func (j Job) findPublisher(ctx context.Context, record *evidence.Record) (*Publisher, error) {
	if !j.isBareHost() {
		return nil, nil
	}
	seen := observe.Observe(record)
	switch {
	case isOtherAgent(seen), seen.Fault != nil && isWebSite(seen.Fault, record.Identity):
		found, err := j.resolve(ctx)
		if err != nil {
			return nil, err
		}
		return j.publisherOf(found)
	case mayBeShop(seen):
		found, err := j.resolve(ctx)
		isThisAgent := func(listing discovery.Listing) bool {
			return identity.SameAddress(listing.URL, seen.Endpoint) ||
				identity.SameAddress(listing.URL, Origin(j.Request.URL))
		}
		if err == nil && !slices.ContainsFunc(found.Sellers, isThisAgent) {
			return j.publisherOf(found)
		}
	case refusesOrFails(seen.Fault) && record.Identity.Anonymous():
		// What refused or failed may be the seller, unless the site says that it sells only elsewhere.
		found, err := j.resolve(ctx)
		if err == nil && !slices.ContainsFunc(found.Sellers, j.sharesOrigin) {
			return j.publisherOf(found)
		}
	}
	return nil, nil
}

// isBareHost reports whether the job's address could be a publisher's.
func (j Job) isBareHost() bool {
	if j.Listing.Type != "" || j.Listing.Publisher != "" {
		return false // the registry or a publisher has said that it is an agent
	}
	u, err := probe.ParseURL(j.Request.URL)
	return err == nil && strings.Trim(u.Path, "/") == "" && u.RawQuery == ""
}

func (j Job) sharesOrigin(listing discovery.Listing) bool {
	return Origin(listing.URL) == Origin(j.Request.URL)
}

// isOtherAgent reports whether an agent showed what it does, and selling is no part of it.
func isOtherAgent(seen *observe.Observation) bool {
	sells := seen.Protocol == observe.AAMP || len(seen.Catalogue.Products) > 0 ||
		seen.Tools.Has(adcp.GetProducts) || seen.Tools.Has(adcp.ListProducts) ||
		slices.Contains(seen.Capabilities.Protocols, "media_buy")
	tried := seen.Catalogue.Fault
	return !sells && (seen.Tools.Seen || tried != nil && tried.Kind == evidence.FaultNoTool)
}

// mayBeShop reports whether an agent lists products, as a web shop's does, and shows no
// other sign of selling media.
func mayBeShop(seen *observe.Observation) bool {
	tools := &seen.Tools
	listsProducts := tools.Has(adcp.GetProducts) || tools.Has(adcp.ListProducts)
	speaksAdCP := seen.Capabilities.Read || tools.Has(adcp.GetCapabilities) || tools.Has(adcp.CreateMediaBuy)
	return listsProducts && !speaksAdCP && seen.Protocol != observe.AAMP
}

func refusesOrFails(fault *evidence.Fault) bool {
	return fault.Is(evidence.FaultCredentials, evidence.FaultServer, evidence.FaultCaller, evidence.FaultHost)
}

// isWebSite reports whether a fault is how a web site answers a call meant for an agent.
func isWebSite(fault *evidence.Fault, caller evidence.Identity) bool {
	switch fault.Kind {
	case evidence.FaultNotHere, evidence.FaultRedirect, evidence.FaultBotFilter, evidence.FaultMalformed:
		return true
	case evidence.FaultCredentials:
		// Sites meet a POST with a bare 403 about as often as with a 404.
		forbidden := fault.Place.In != nil && fault.Place.In.Status == http.StatusForbidden
		// Others send every visitor to a page for consent, or for subscribers.
		return (forbidden && fault.Scheme == "" || fault.Scheme == evidence.SchemeSignInPage) && caller.Anonymous()
	default:
		return false
	}
}

// resolve reads the files of the site at the job's address.
func (j Job) resolve(ctx context.Context) (discovery.Result, error) {
	ctx, stop := context.WithTimeout(ctx, cmp.Or(j.Request.Timeout, probe.DefaultTimeout))
	defer stop()
	return discovery.ResolvePublisher(ctx, Documents(j.Request), Origin(j.Request.URL))
}

// publisherOf makes a job of each agent that the site names. The error says why none can be used.
func (j Job) publisherOf(found discovery.Result) (*Publisher, error) {
	origin := Origin(j.Request.URL)
	publisher := &Publisher{Job: j, Domain: found.Sellers[0].Publisher}
	for _, problem := range found.Problems {
		publisher.Problems = append(publisher.Problems, problem)
	}
	for _, listing := range found.Sellers {
		agent := publisher.agent(listing)
		err := agent.Check()
		if identity.SameAddress(listing.URL, origin) {
			err = errors.New("it is the publisher's own site, where no sales agent answered")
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
	agent.Listing.Buy = given.Listing.Buy
	agent.Listing.Brand = given.Listing.Brand
	agent.Listing.Operator = given.Listing.Operator
	if given.sharesOrigin(listing) {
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
