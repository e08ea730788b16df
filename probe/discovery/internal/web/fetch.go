// Package web gets the documents that name sellers, within limits, and reads their JSON.
package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"rungcheck/plaintext"
	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/wording"
)

// MaxRedirects is how many redirects AdCP allows where it allows any.
const MaxRedirects = 3

const (
	maxRetryAfter     = time.Minute
	maxErrorBodyBytes = 4 << 10
)

// These mark the errors of Get.
var (
	// ErrAbsent is a document that is known not to exist, unlike one that could not be seen.
	ErrAbsent = errors.New("does not exist")
	// ErrDenied is a document that the server will not show to this caller.
	ErrDenied = errors.New("denied access")
)

// Fetch is the rules for getting one document.
type Fetch struct {
	Transport http.RoundTripper
	Limit     int64         // of the document, in bytes
	Timeout   time.Duration // for each request and its body
	Redirects int
	AnySite   bool   // a redirect may leave the registrable domain first asked for
	Token     string // a bearer token; with one, no redirect may leave the origin
}

// Get returns the text at an address. It follows redirects itself, because the errors
// and Referer headers of http.Client would repeat a URL's query.
func (f Fetch) Get(ctx context.Context, start *url.URL) (string, error) {
	target := start
	for hops := 1; ; hops++ {
		answer, err := f.askPatiently(ctx, target)
		if err != nil {
			return "", wording.Errorf("%s %s", address.Shown(target), err)
		}
		if !answer.isRedirect() {
			return answer.document(target)
		}
		target, err = f.redirect(start, target, answer.header.Get("Location"), hops)
		if err != nil {
			return "", wording.Errorf("%s %s", address.Shown(start), err)
		}
	}
}

// askPatiently asks once more if a busy server says when to.
func (f Fetch) askPatiently(ctx context.Context, u *url.URL) (reply, error) {
	answer, err := f.ask(ctx, u)
	if answer.status != http.StatusTooManyRequests && answer.status != http.StatusServiceUnavailable {
		return answer, err
	}
	delay, given := evidence.RetryAfter(answer.header, time.Now())
	if !given {
		return answer, nil
	}
	if err := wait(ctx, delay); err != nil {
		return reply{}, wording.Errorf("answered HTTP %d and %s", answer.status, err)
	}
	return f.ask(ctx, u)
}

func wait(ctx context.Context, delay time.Duration) error {
	deadline, hasDeadline := ctx.Deadline()
	if delay > maxRetryAfter || hasDeadline && delay > time.Until(deadline) {
		return wording.Errorf("asked for a wait of %s", delay.Round(time.Second))
	}
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return wording.Errorf("the wait was interrupted: %s", ctx.Err())
	}
}

func (f Fetch) ask(ctx context.Context, u *url.URL) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	header := http.Header{"Accept": {"application/json, */*;q=0.5"}}
	if f.Token != "" {
		header.Set("Authorization", "Bearer "+f.Token)
	}
	request := &http.Request{Method: http.MethodGet, URL: u, Host: u.Host, Header: header}
	response, err := f.Transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return reply{}, wording.Errorf("could not be reached: %s", err)
	}
	defer func() { _ = response.Body.Close() }()

	answer := reply{status: response.StatusCode, header: response.Header}
	if answer.status != http.StatusOK {
		start, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBodyBytes)) // the status is answer enough
		answer.body = string(start)
		return answer, nil
	}
	answer.body, err = plaintext.Read(response.Body, f.Limit)
	if err != nil {
		return reply{}, wording.Errorf("was not read in full: %s", err)
	}
	return answer, nil
}

// redirect returns where a hop leads, if the rules allow it.
func (f Fetch) redirect(start, from *url.URL, location string, hop int) (*url.URL, error) {
	to, err := from.Parse(location)
	if err == nil {
		to, err = address.Parse(to.String())
	}
	switch {
	case location == "" || err != nil:
		return nil, errors.New("redirects to an address that cannot be used")
	case f.Redirects == 0:
		return nil, wording.Errorf("redirects to %s, but AdCP allows no redirect for this file", address.Shown(to))
	case hop > f.Redirects:
		return nil, wording.Errorf("redirects more than %d times", f.Redirects)
	case !MayLeadTo(from, to):
		return nil, wording.Errorf("redirects to %s, which is not HTTPS", address.Shown(to))
	case !f.AnySite && address.Site(to) != address.Site(start):
		return nil, wording.Errorf("redirects to another domain, %s, which is not followed", address.Host(to))
	case f.Token != "" && address.Origin(to) != address.Origin(start):
		// Without the token, the reply would lack what only members see, and not say so.
		return nil, wording.Errorf("redirects to %s, where the token is not sent", address.Shown(to))
	}
	return to, nil
}

// MayLeadTo allows plain HTTP only from one loopback HTTP address to another.
func MayLeadTo(from, to *url.URL) bool {
	return to.Scheme == "https" || from.Scheme == "http" && identity.IsConfidential(from) && identity.IsConfidential(to)
}

type reply struct {
	status int
	header http.Header
	body   string // only the start of it, unless the status is 200
}

func (r reply) isRedirect() bool {
	switch r.status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func (r reply) document(u *url.URL) (string, error) {
	shown := address.Shown(u)
	switch {
	case r.status == http.StatusOK:
		return r.body, nil
	case r.status == http.StatusNotFound:
		return "", wording.Errorf("%s %s (HTTP 404)", shown, ErrAbsent)
	case r.status == http.StatusForbidden && strings.Contains(r.body, "<Code>AccessDenied</Code>"):
		// S3 answers so for a missing key, and the specification treats it as a 404.
		return "", wording.Errorf("%s %s or is not public (HTTP 403 AccessDenied)", shown, ErrAbsent)
	case evidence.Obstacle(r.status, r.header, r.body) == evidence.FaultBotFilter:
		return "", wording.Errorf("%s is behind a bot filter (HTTP %d)", shown, r.status)
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return "", wording.Errorf("%s %s (HTTP %d)", shown, ErrDenied, r.status)
	}
	return "", wording.Errorf("%s answered HTTP %d", shown, r.status)
}
