// Package registry reads the agents of an AdCP registry, live or from a saved copy.
package registry

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/identity"
	"rungcheck/wording"
)

// Public is the base URL of the public registry.
const Public = "https://agenticadvertising.org"

// Fetch lists the agents of the registry at base. The token may be empty.
func Fetch(ctx context.Context, transport http.RoundTripper, base, token string) (listing.Result, error) {
	u, err := agentsURL(cmp.Or(base, Public))
	if err != nil {
		return listing.Result{}, wording.Errorf("the registry's URL %s; write it like %s", err, Public)
	}
	if token != "" && !identity.IsConfidential(u) {
		return listing.Result{}, errors.New("a token is sent only over HTTPS; use the registry's https:// address")
	}
	fetch := web.Fetch{
		Transport: transport,
		Limit:     listing.MaxBytes,
		Timeout:   time.Minute,
		Redirects: web.MaxRedirects,
		Token:     strings.TrimPrefix(token, "Bearer "),
	}
	text, err := fetch.Get(ctx, u)
	switch {
	case errors.Is(err, web.ErrDenied) && token != "":
		return listing.Result{}, wording.Errorf(
			"the registry at %s; check the token, or leave it out for the public listings", err)
	case err != nil:
		return listing.Result{}, wording.Errorf(
			"the registry at %s; check the URL, try again later, or use a saved copy", err)
	}
	result, err := Parse(text)
	if err != nil {
		return listing.Result{}, wording.Errorf("%s: %s", address.Shown(u), err)
	}
	return result, nil
}

// agentsURL completes a base URL, which may already end in some or all of the path.
func agentsURL(base string) (*url.URL, error) {
	u, err := address.Parse(base)
	if err != nil {
		return nil, err
	}
	u.Path = strings.TrimRight(u.Path, "/")
	for _, part := range []string{"/agents", "/registry", "/api"} {
		u.Path = strings.TrimSuffix(u.Path, part)
	}
	u.Path += "/api/registry/agents"
	query := u.Query()
	query.Set("compliance", "true") // adds the badges
	u.RawQuery = query.Encode()
	return u, nil
}
