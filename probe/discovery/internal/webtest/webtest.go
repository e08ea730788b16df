// Package webtest stands in for the web in the tests of package discovery.
package webtest

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
)

// Pages answers from a table, with no network. A page is its body, "→ URL" for a
// redirect, or one of the failures below. Any other URL is a 404.
type Pages map[string]string

// The pages that fail.
const (
	ServerError = "500"
	Forbidden   = "403"
	MissingInS3 = "S3"
	Down        = "down"
)

// ErrDown is the error for a page that is Down.
var ErrDown = errors.New("connection refused")

// RoundTrip answers a GET.
func (p Pages) RoundTrip(request *http.Request) (*http.Response, error) {
	page, exists := p[request.URL.String()]
	location, moved := strings.CutPrefix(page, "→ ")
	switch {
	case request.Method != http.MethodGet:
		return nil, errors.New("not a GET")
	case !exists:
		return Respond(http.StatusNotFound, nil, ""), nil
	case moved:
		return Respond(http.StatusFound, http.Header{"Location": {location}}, ""), nil
	case page == ServerError:
		return Respond(http.StatusInternalServerError, nil, ""), nil
	case page == Forbidden:
		return Respond(http.StatusForbidden, nil, ""), nil
	case page == MissingInS3:
		return Respond(http.StatusForbidden, nil, "<Error><Code>AccessDenied</Code></Error>"), nil
	case page == Down:
		return nil, ErrDown
	}
	return Respond(http.StatusOK, nil, page), nil
}

// Respond makes a reply.
func Respond(status int, header http.Header, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

// Transport answers with a function.
type Transport func(*http.Request) (*http.Response, error)

// RoundTrip calls the function.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) { return t(request) }

// WantError fails unless the error says what is wanted, and does not repeat the word SECRET.
func WantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got error %v, want %q and no secret", err, want)
	}
}

// CheckSellers asserts what holds for the sellers of any source.
func CheckSellers(t *testing.T, result listing.Result) {
	t.Helper()
	seen := map[string]bool{}
	for _, seller := range result.Sellers {
		u, err := url.Parse(seller.URL)
		if err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Hostname() == "" ||
			u.User != nil || u.Fragment != "" {
			t.Fatalf("unusable URL %q: %v", seller.URL, err)
		}
		again, err := address.Parse(seller.URL)
		if err != nil || again.String() != seller.URL {
			t.Fatalf("%q reads back as %v, %v", seller.URL, again, err)
		}
		if seen[seller.Key()] {
			t.Fatalf("%q is listed twice", seller.URL)
		}
		seen[seller.Key()] = true
	}
}
