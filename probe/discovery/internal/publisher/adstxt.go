package publisher

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"rungcheck/plaintext"
	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
)

// manager returns the manager in the publisher's ads.txt, or nil. The fallback is
// optional, so a file that the site does not serve is the same as none. Only one that is
// past our own limit is an error.
func (r resolver) manager(ctx context.Context) (*url.URL, error) {
	fetch := web.Fetch{
		Transport: r.transport,
		Limit:     maxWellKnownBytes,
		Timeout:   requestTimeout,
		Redirects: web.MaxRedirects,
		AnySite:   true,
	}
	adsTxt, err := fetch.Get(ctx, address.WithPath(r.origin, "/ads.txt"))
	if errors.As(err, new(plaintext.TooLargeError)) {
		return nil, err
	}
	return managerDomain(adsTxt, r.origin), nil
}

// managerDomain returns the last MANAGERDOMAIN that is a bare domain, is not the
// publisher itself and has no #noagents comment.
func managerDomain(adsTxt string, publisher *url.URL) *url.URL {
	var last *url.URL
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.ToLower(adsTxt), isLineEnd) {
		line, comment, _ := strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "managerdomain" || strings.Contains(comment, "noagents") {
			continue
		}
		domain, _, _ := strings.Cut(value, ",") // ads.txt allows a country after it
		manager, err := link(publisher, domain)
		if err == nil && !strings.Contains(domain, "/") && manager.Host != publisher.Host {
			last = manager
		}
	}
	return last
}
