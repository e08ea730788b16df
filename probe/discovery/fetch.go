package discovery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"rungcheck/probe"
)

const (
	maxRetryAfter = time.Minute
	maxRedirects  = 3
)

// A fetch is the rules for getting one document.
type fetch struct {
	transport http.RoundTripper
	limit     int64
	timeout   time.Duration // for each request and its body
	redirects int
	anySite   bool // a redirect may leave the registrable domain first asked for
}

// errAbsent marks a document that is known not to exist, unlike one that could
// not be seen.
var errAbsent = errors.New("does not exist")

// get returns the text at start. It follows redirects itself because the errors
// and Referer headers of http.Client would repeat a URL's query.
func (f fetch) get(ctx context.Context, start *url.URL) (string, error) {
	target, hops, retried := start, 0, false
	for {
		reply, err := f.once(ctx, target)
		if err != nil {
			return "", fmt.Errorf("%s %w", shown(target), err)
		}
		switch reply.status {
		case http.StatusOK:
			return reply.body, nil
		case http.StatusNotFound:
			return "", fmt.Errorf("%s %w (HTTP 404)", shown(target), errAbsent)
		case http.StatusForbidden:
			// S3 answers so for a missing key, and the spec treats it as a 404.
			if strings.Contains(reply.body, "<Code>AccessDenied</Code>") {
				return "", fmt.Errorf("%s %w or is not public (HTTP 403 AccessDenied)", shown(target), errAbsent)
			}
		case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
			hops++
			if target, err = f.redirect(start, target, reply.header.Get("Location"), hops); err != nil {
				return "", fmt.Errorf("%s %w", shown(start), err)
			}
			continue
		case http.StatusTooManyRequests, http.StatusServiceUnavailable:
			if delay, ok := retryAfter(reply.header.Get("Retry-After")); ok && !retried {
				if err := wait(ctx, delay); err != nil {
					return "", fmt.Errorf("%s answered HTTP %d and %w", shown(target), reply.status, err)
				}
				retried = true
				continue
			}
		}
		return "", fmt.Errorf("%s answered HTTP %d", shown(target), reply.status)
	}
}

type reply struct {
	status int
	header http.Header
	body   string // only the start of it, unless status is 200
}

func (f fetch) once(ctx context.Context, u *url.URL) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	request := &http.Request{Method: http.MethodGet, URL: u, Host: u.Host, Header: http.Header{"Accept": {"application/json, */*;q=0.5"}}}
	response, err := f.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return reply{}, fmt.Errorf("could not be reached: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	r := reply{status: response.StatusCode, header: response.Header}
	if r.status != http.StatusOK {
		start, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)) // the status is answer enough
		r.body = string(start)
		return r, nil
	}
	if r.body, err = readText(response.Body, f.limit); err != nil && !errors.Is(err, errTooLarge) {
		err = fmt.Errorf("was cut off: %w", err)
	}
	return r, err
}

// redirect returns where the given hop leads, if the rules allow it.
func (f fetch) redirect(start, from *url.URL, location string, hop int) (*url.URL, error) {
	to, err := from.Parse(location)
	if err == nil {
		to, err = parseURL(to.String())
	}
	switch {
	case location == "" || err != nil:
		return nil, errors.New("redirects to an address that cannot be used")
	case f.redirects == 0:
		return nil, fmt.Errorf("redirects to %s, but AdCP allows no redirect for this file", shown(to))
	case hop > f.redirects:
		return nil, fmt.Errorf("redirects more than %d times", f.redirects)
	case !mayLeadTo(from, to):
		return nil, fmt.Errorf("redirects to %s, which is not HTTPS", shown(to))
	case !f.anySite && site(to) != site(start):
		return nil, fmt.Errorf("redirects to another domain, %s, which is not followed", hostname(to))
	}
	return to, nil
}

// mayLeadTo allows plain HTTP only from one loopback HTTP address to another.
func mayLeadTo(from, to *url.URL) bool {
	return to.Scheme == "https" || from.Scheme == "http" && probe.IsLoopback(from.Hostname()) && probe.IsLoopback(to.Hostname())
}

func retryAfter(value string) (time.Duration, bool) {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	at, err := http.ParseTime(value)
	return time.Until(at), err == nil
}

func wait(ctx context.Context, delay time.Duration) error {
	if deadline, ok := ctx.Deadline(); delay > maxRetryAfter || ok && delay > time.Until(deadline) {
		return fmt.Errorf("asked for a wait of %s", delay.Round(time.Second))
	}
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the wait was interrupted: %w", ctx.Err())
	}
}
