// Package publisher finds the sales agents that a publisher's well-known files name.
package publisher

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/identity"
	"rungcheck/wording"
)

const requestTimeout = 10 * time.Second

var (
	// ErrNoAgents marks a publisher whose files were all seen, and name no sales agent.
	ErrNoAgents = errors.New("names no sales agent")
	// errNoneInFile marks one such file.
	errNoneInFile = errors.New("names no sales agent")
	// errWebPage marks the page with which some sites answer for any path.
	errWebPage = errors.New("is not a JSON object")
)

// Resolve lists the sales agents in a site's adagents.json and brand.json. It returns
// an error unless there is at least one.
func Resolve(ctx context.Context, transport http.RoundTripper, site string) (listing.Result, error) {
	origin, err := address.Parse(site)
	if err != nil {
		return listing.Result{}, wording.Errorf("the publisher %s; give a domain such as publisher.example", err)
	}
	if !identity.IsConfidential(origin) {
		return listing.Result{}, wording.Errorf(
			"a publisher's files are trusted only over HTTPS; give it as https://%s", origin.Host)
	}
	r := resolver{transport: transport, origin: origin, domain: address.Host(origin)}
	authorised, adagentsErr := r.adagents(ctx)
	operated, brandErr := r.brand(ctx)
	if ctx.Err() != nil {
		return listing.Result{}, wording.Errorf("stopped before the files of %s were read: %s", r.domain, ctx.Err())
	}

	result := listing.Merge(authorised, operated)
	result.Duplicates = 0 // naming an agent in both files, or once for each scope, is the norm
	for _, err := range []error{adagentsErr, brandErr} {
		if unseen(err) {
			result.Problems = append(result.Problems, listing.Problem{
				Cause: wording.Of(err),
				Next:  wording.Say("agents named only there are missing, so ask the publisher"),
			})
		}
	}
	if len(result.Sellers) > 0 {
		return result, nil
	}
	outcome := wording.Errorf("%s %s", r.domain, ErrNoAgents)
	if unseen(adagentsErr) || unseen(brandErr) {
		outcome = wording.Errorf("could not see the sales agents of %s", r.domain)
	}
	const format = "%s: %s; %s; ask the publisher for its sales agent's URL"
	failure := &Error{whole: wording.Errorf(format, outcome, adagentsErr, brandErr)}
	for _, err := range []error{adagentsErr, brandErr} {
		if !errors.Is(err, web.ErrAbsent) && !errors.Is(err, errWebPage) {
			failure.InFiles = wording.Join("; ", failure.InFiles, wording.Of(err))
		}
	}
	return listing.Result{}, failure
}

// Error says why a site's files gave no sales agent.
type Error struct {
	// InFiles is the part about files that the site has, or may have. It is empty for a site with neither.
	InFiles wording.Message
	whole   error
}

func (e *Error) Error() string { return e.whole.Error() }
func (e *Error) Unwrap() error { return e.whole }

// Message says what each file lacked.
func (e *Error) Message() wording.Message { return wording.Of(e.whole) }

// unseen reports whether an error leaves open what a file names.
func unseen(err error) bool {
	return err != nil && !errors.Is(err, web.ErrAbsent) && !errors.Is(err, errNoneInFile)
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

func (d document) shown() string { return address.Shown(d.url) }

// pointer is where a file says that its real content is, or "".
func (d document) pointer() string { return web.Text(d.Result, "authoritative_location") }

func (r resolver) document(ctx context.Context, u *url.URL, limit int64, redirects int) (document, error) {
	fetch := web.Fetch{Transport: r.transport, Limit: limit, Timeout: requestTimeout, Redirects: redirects}
	text, err := fetch.Get(ctx, u)
	if err != nil {
		return document{}, err
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		return document{}, wording.Errorf("%s %s", address.Shown(u), errWebPage)
	}
	if !web.ValidJSON(text) || !gjson.Parse(text).IsObject() {
		return document{}, wording.Errorf("%s is not a JSON object", address.Shown(u))
	}
	return document{Result: gjson.Parse(text), url: u}, nil
}

// follow fetches the document that another points to, which may not redirect.
func (r resolver) follow(ctx context.Context, from document, to *url.URL, limit int64) (document, error) {
	next, err := r.document(ctx, to, limit, 0)
	if errors.Is(err, web.ErrAbsent) { // a broken pointer is a fault, not an absence
		return document{}, wording.Errorf("%s points to %s, which does not exist", from.shown(), address.Shown(to))
	}
	return next, err
}

// link reads a URL or a domain that the document at an address names.
func link(from *url.URL, text string) (*url.URL, error) {
	to, err := address.Parse(text)
	if err != nil {
		return nil, wording.Errorf("%s points to a location that %s", address.Shown(from), err)
	}
	if !web.MayLeadTo(from, to) {
		return nil, wording.Errorf("%s points to %s, which is not HTTPS", address.Shown(from), address.Shown(to))
	}
	return to, nil
}

// forOthers is the error of a shared file that does not list the publisher who points to it.
func forOthers(file document, publisher string) error {
	return wording.Errorf("%s lists only other publishers, so it %s for %s", file.shown(), errNoneInFile, publisher)
}
