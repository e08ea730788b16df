package discovery

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe"
)

// MaxPublisherAgents is the most sales agents that one of a publisher's files
// may yield.
const MaxPublisherAgents = 1000

const publisherTimeout = 10 * time.Second

// errNoAgents marks a file that was read and names no sales agent.
var errNoAgents = errors.New("names no sales agent")

// ResolvePublisher lists the sales agents that a publisher authorises in
// /.well-known/adagents.json or runs according to /.well-known/brand.json. The
// publisher is a domain or a URL, of which only the origin is used; plain HTTP
// is accepted only on loopback.
//
// The result holds at least one seller, with a [Problem] for each file or entry
// that could not be used. Otherwise the error says what each file lacked.
func ResolvePublisher(ctx context.Context, transport http.RoundTripper, publisher string) (Result, error) {
	origin, err := parseURL(publisher)
	if err != nil {
		return Result{}, fmt.Errorf("the publisher %w; give a domain such as publisher.example", err)
	}
	if origin.Scheme == "http" && !probe.IsLoopback(origin.Hostname()) {
		return Result{}, fmt.Errorf("a publisher's files are trusted only over HTTPS; give it as https://%s", origin.Host)
	}
	r := resolver{transport, origin, hostname(origin)}
	authorised, adagentsErr := r.adagents(ctx)
	operated, brandErr := r.brand(ctx)
	if err := ctx.Err(); err != nil {
		return Result{}, fmt.Errorf("stopped before the files of %s were read: %w", r.domain, err)
	}

	result := Merge(authorised, operated)
	result.Duplicates = 0 // naming an agent in both files, or once for each scope, is the norm
	unseen := false
	for _, err := range []error{adagentsErr, brandErr} {
		if err != nil && !errors.Is(err, errAbsent) && !errors.Is(err, errNoAgents) {
			unseen = true
			result.Problems = append(result.Problems, Problem{Cause: err.Error(), Next: "agents named only there are missing, so ask the publisher"})
		}
	}
	const next = "ask the publisher for its sales agent's URL"
	switch {
	case len(result.Sellers) > 0:
		return result, nil
	case unseen:
		return Result{}, fmt.Errorf("could not see the sales agents of %s: %w; %w; %s", r.domain, adagentsErr, brandErr, next)
	}
	return Result{}, fmt.Errorf("%s %w: %w; %w; %s", r.domain, errNoAgents, adagentsErr, brandErr, next)
}

// A resolver looks up one publisher.
type resolver struct {
	transport http.RoundTripper
	origin    *url.URL
	domain    string
}

// A document is a JSON object and where it was asked for.
type document struct {
	gjson.Result
	url *url.URL
}

func (r resolver) document(ctx context.Context, u *url.URL, limit int64, redirects int) (document, error) {
	text, err := fetch{transport: r.transport, limit: limit, timeout: publisherTimeout, redirects: redirects}.get(ctx, u)
	if err != nil {
		return document{}, err
	}
	if !validJSON(text) || !gjson.Parse(text).IsObject() {
		return document{}, fmt.Errorf("%s is not a JSON object", shown(u))
	}
	return document{gjson.Parse(text), u}, nil
}

// follow fetches the document that from points to, which may not redirect.
func (r resolver) follow(ctx context.Context, from document, to *url.URL, limit int64) (document, error) {
	next, err := r.document(ctx, to, limit, 0)
	if errors.Is(err, errAbsent) { // a broken pointer is a fault, not an absence
		return document{}, fmt.Errorf("%s points to %s, which does not exist", shown(from.url), shown(to))
	}
	return next, err
}

// link reads a URL or a domain that the document at from names.
func link(from *url.URL, text string) (*url.URL, error) {
	to, err := parseURL(text)
	if err != nil {
		return nil, fmt.Errorf("%s points to a location that %w", shown(from), err)
	}
	if !mayLeadTo(from, to) {
		return nil, fmt.Errorf("%s points to %s, which is not HTTPS", shown(from), shown(to))
	}
	return to, nil
}

func onOrigin(u *url.URL, path string) *url.URL {
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}
}

// An agentList gathers the sales agents in one of a publisher's files.
type agentList struct {
	collector
	file      document
	publisher string
}

func (a *agentList) addAgent(entry gjson.Result, number int, name string) {
	u, err := parseURL(field(entry, "url"))
	if err != nil {
		a.skip(number, "has a URL that "+err.Error())
		return
	}
	a.addSeller(Listing{URL: u.String(), Name: name, Publisher: a.publisher})
}

func (a *agentList) skip(number int, why string) {
	a.Problems = append(a.Problems, Problem{
		Cause: fmt.Sprintf("agent %d in %s %s", number, shown(a.file.url), why),
		Next:  "ask the publisher whether it sells for them",
	})
}

func (a *agentList) full() bool { return len(a.Sellers)+len(a.Problems) > MaxPublisherAgents }

// result returns an error unless there is a seller.
func (a *agentList) result() (Result, error) {
	switch {
	case a.full():
		return Result{}, fmt.Errorf("%s names more than %d agents", shown(a.file.url), MaxPublisherAgents)
	case len(a.Sellers) > 0:
		return a.Result, nil
	case len(a.Problems) > 0:
		return Result{}, fmt.Errorf("no agent can be used (%d skipped): %s", len(a.Problems), a.Problems[0].Cause)
	}
	return Result{}, fmt.Errorf("%s %w", shown(a.file.url), errNoAgents)
}
