// Package discovery finds the sellers to probe: in a list or a media plan that a person
// keeps ([Read], [ReadPlan]), in the AdCP registry ([FetchRegistry]), or in a publisher's
// well-known files ([ResolvePublisher]).
//
// It never contacts a seller's agent. Network functions send only GET, through the
// caller's [http.RoundTripper], which is where an address guard and a User-Agent belong.
// No [Problem] or error repeats what may be a secret, or a URL's userinfo or query.
package discovery

import (
	"context"
	"net/http"

	"rungcheck/probe/discovery/internal/publisher"
	"rungcheck/probe/discovery/internal/registry"
	"rungcheck/probe/discovery/listing"
)

type (
	// Listing is an agent and what its source says about it.
	Listing = listing.Listing
	// Buy is what a line of a list plans to buy.
	Buy = listing.Buy
	// Badge is a role for which the registry has verified an agent.
	Badge = listing.Badge
	// Problem is a row, record or file that could not be used.
	Problem = listing.Problem
	// Result is all that a source held, with each agent once.
	Result = listing.Result
	// Plan is a seller list with every line kept.
	Plan = listing.Plan
	// PlanLine is one buy from one seller.
	PlanLine = listing.PlanLine
	// Cells is a line of a plan as it was typed, by the heading of each column.
	Cells = listing.Cells
)

// Merge joins the results of several sources, listing each agent once.
func Merge(results ...Result) Result { return listing.Merge(results...) }

// PublicRegistry is the base URL of the public AdCP registry.
const PublicRegistry = registry.Public

// Registry says which registry to read.
type Registry struct {
	URL string // PublicRegistry if empty
	// Token adds the listings that only members see. It is sent as a bearer token, to
	// the origin of URL and no other.
	Token string
}

// FetchRegistry lists the agents of a registry. It follows up to three redirects within
// the registry's domain, and waits once for a Retry-After of up to a minute. To read a
// saved copy, use [Read].
func FetchRegistry(ctx context.Context, transport http.RoundTripper, from Registry) (Result, error) {
	return registry.Fetch(ctx, transport, from.URL, from.Token)
}

// ErrNoAgents is in the error of a publisher whose files are known to name no sales
// agent. Any other error means that a file could not be seen.
var ErrNoAgents = publisher.ErrNoAgents

// PublisherError is the error of a publisher whose files were looked for, and gave no sales agent.
type PublisherError = publisher.Error

// ResolvePublisher lists the sales agents that a publisher authorises in
// /.well-known/adagents.json or runs according to /.well-known/brand.json. The site is a
// domain or a URL, of which only the origin is used. Plain HTTP is accepted only on loopback.
//
// The result holds at least one seller, with a [Problem] for each file or entry that
// could not be used. Otherwise the error says what each file lacked.
func ResolvePublisher(ctx context.Context, transport http.RoundTripper, site string) (Result, error) {
	return publisher.Resolve(ctx, transport, site)
}
