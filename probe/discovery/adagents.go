package discovery

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// The path and size limits that the AdCP spec gives.
const (
	adagentsPath          = "/.well-known/adagents.json"
	maxWellKnownBytes     = 5 << 20
	maxAuthoritativeBytes = 20 << 20
)

// A route is how an adagents.json was reached, which decides whose it is.
type route int

const (
	direct    route = iota // the publisher's own file
	byPointer              // named by the publisher, and perhaps shared with others
	byManager              // found through ads.txt; counts only where it names the publisher
)

func (r resolver) adagents(ctx context.Context) (Result, error) {
	via := direct
	file, err := r.document(ctx, onOrigin(r.origin, adagentsPath), maxWellKnownBytes, maxRedirects)
	if errors.Is(err, errAbsent) {
		if manager := r.manager(ctx); manager != nil {
			via = byManager
			file, err = r.document(ctx, onOrigin(manager, adagentsPath), maxWellKnownBytes, maxRedirects)
		}
	}
	if err == nil && isPointer(file) {
		via = max(via, byPointer)
		file, err = r.authoritative(ctx, file)
	}
	var result Result
	if err == nil {
		result, err = authorisedAgents(file, r.domain, via, time.Now())
	}
	if err != nil && via == byManager {
		err = fmt.Errorf("it has no adagents.json, and that of the manager in its ads.txt does not stand in: %w", err)
	}
	return result, err
}

func isPointer(file document) bool { return field(file.Result, "authoritative_location") != "" }

func (r resolver) authoritative(ctx context.Context, pointer document) (document, error) {
	to, err := link(pointer.url, field(pointer.Result, "authoritative_location"))
	if err != nil {
		return document{}, err
	}
	file, err := r.follow(ctx, pointer, to, maxAuthoritativeBytes)
	if err == nil && isPointer(file) {
		return document{}, fmt.Errorf("%s is a second pointer, but AdCP allows only one", shown(to))
	}
	return file, err
}

// manager returns the manager in the publisher's ads.txt, or nil. The fallback
// is optional, so an ads.txt that cannot be read is the same as none.
func (r resolver) manager(ctx context.Context) *url.URL {
	adsTxt := fetch{transport: r.transport, limit: maxWellKnownBytes, timeout: publisherTimeout, redirects: maxRedirects, anySite: true}
	text, err := adsTxt.get(ctx, onOrigin(r.origin, "/ads.txt"))
	if err != nil {
		return nil
	}
	return managerDomain(text, r.origin)
}

// managerDomain returns the last MANAGERDOMAIN that is a bare domain, is not the
// publisher itself and has no #noagents comment.
func managerDomain(adsTxt string, publisher *url.URL) *url.URL {
	var last *url.URL
	for line := range strings.FieldsFuncSeq(strings.ToLower(adsTxt), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, comment, _ := strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "managerdomain" || strings.Contains(comment, "noagents") {
			continue
		}
		domain, _, _ := strings.Cut(value, ",") // ads.txt allows a country after it
		if u, err := link(publisher, domain); err == nil && !strings.Contains(domain, "/") && u.Host != publisher.Host {
			last = u
		}
	}
	return last
}

// authorisedAgents lists the agents that may sell the publisher's inventory now.
func authorisedAgents(file document, publisher string, via route, now time.Time) (Result, error) {
	entries := file.Get("authorized_agents")
	if !entries.IsArray() {
		return Result{}, fmt.Errorf(`%s has no "authorized_agents" array`, shown(file.url))
	}
	for _, revoked := range file.Get("revoked_publisher_domains").ForEach {
		if sameDomain(field(revoked, "publisher_domain"), publisher) {
			return Result{}, fmt.Errorf("%s has revoked this publisher, so it %w", shown(file.url), errNoAgents)
		}
	}
	applies := scopeTest(file, publisher, via)
	list := agentList{file: file, publisher: publisher}
	number := 0
	for _, entry := range entries.ForEach {
		if number++; list.full() {
			break
		}
		if !applies(entry) || !inForce(entry, now) {
			continue
		}
		switch field(entry, "authorization_type") {
		case "property_ids", "property_tags", "inline_properties", "publisher_properties", "": // early files give no type
			list.addAgent(entry, number, "")
		case "signal_ids", "signal_tags":
		default:
			list.skip(number, "has an authorization_type that is not known")
		}
	}
	result, err := list.result()
	if errors.Is(err, errNoAgents) && number > 0 {
		err = fmt.Errorf("%w for this publisher (its entries are for signals, other publishers or other dates)", err)
	}
	return result, err
}

func inForce(entry gjson.Result, now time.Time) bool {
	if from, err := time.Parse(time.RFC3339, field(entry, "effective_from")); err == nil && now.Before(from) {
		return false
	}
	until, err := time.Parse(time.RFC3339, field(entry, "effective_until"))
	return err != nil || !now.After(until)
}
