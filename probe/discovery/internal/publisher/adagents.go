package publisher

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/wording"
)

// The path and size limits that the AdCP specification gives.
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

func (r resolver) adagents(ctx context.Context) (listing.Result, error) {
	result, err := r.adagentsAt(ctx, r.origin, direct)
	if !errors.Is(err, web.ErrAbsent) {
		return result, err
	}
	manager, adsTxtErr := r.manager(ctx)
	switch {
	case adsTxtErr != nil:
		return listing.Result{}, wording.Errorf("it has no adagents.json, and %s", adsTxtErr)
	case manager == nil:
		return listing.Result{}, err
	}
	result, err = r.adagentsAt(ctx, manager, byManager)
	if err != nil {
		return listing.Result{}, wording.Errorf(
			"it has no adagents.json, and that of the manager in its ads.txt does not stand in: %s", err)
	}
	return result, nil
}

func (r resolver) adagentsAt(ctx context.Context, site *url.URL, via route) (listing.Result, error) {
	file, err := r.document(ctx, address.WithPath(site, adagentsPath), maxWellKnownBytes, web.MaxRedirects)
	if err == nil && file.pointer() != "" {
		file, err = r.authoritative(ctx, file)
		if via == direct {
			via = byPointer
		}
	}
	if err != nil {
		return listing.Result{}, err
	}
	return authorisedAgents(file, r.domain, via, time.Now())
}

func (r resolver) authoritative(ctx context.Context, from document) (document, error) {
	to, err := link(from.url, from.pointer())
	if err != nil {
		return document{}, err
	}
	file, err := r.follow(ctx, from, to, maxAuthoritativeBytes)
	if err == nil && file.pointer() != "" {
		return document{}, wording.Errorf("%s is a second pointer, but AdCP allows only one", file.shown())
	}
	return file, err
}

// authorisedAgents lists the agents that may sell the publisher's inventory now.
func authorisedAgents(file document, publisher string, via route, now time.Time) (listing.Result, error) {
	entries := file.Get("authorized_agents")
	if !entries.IsArray() {
		return listing.Result{}, wording.Errorf(`%s has no "authorized_agents" array`, file.shown())
	}
	for _, revoked := range file.Get("revoked_publisher_domains").ForEach {
		if sameDomain(web.Text(revoked, "publisher_domain"), publisher) {
			return listing.Result{}, wording.Errorf(
				"%s has revoked this publisher, so it %s", file.shown(), errNoneInFile)
		}
	}
	owners := newScope(file, publisher, via)
	if owners.listsOnlyOthers() {
		return listing.Result{}, forOthers(file, publisher)
	}
	agents := agentList{file: file, publisher: publisher}
	number := 0
	for _, entry := range entries.ForEach {
		number++
		if agents.pastLimit() {
			break
		}
		if !owners.covers(entry) || !inForce(entry, now) {
			continue
		}
		switch web.Text(entry, "authorization_type") {
		case "property_ids", "property_tags", "inline_properties", "publisher_properties":
			agents.add(entry, number, "")
		case "": // early files give no type
			agents.add(entry, number, "")
		case "signal_ids", "signal_tags":
		default:
			agents.skip(number, wording.Say("has an authorization_type that is not known"))
		}
	}
	result, err := agents.result()
	if errors.Is(err, errNoneInFile) && number > 0 {
		err = wording.Errorf(
			"%s for this publisher (its entries are for signals, other publishers or other dates)", err)
	}
	return result, err
}

func inForce(entry gjson.Result, now time.Time) bool {
	from, err := time.Parse(time.RFC3339, web.Text(entry, "effective_from"))
	if err == nil && now.Before(from) {
		return false
	}
	until, err := time.Parse(time.RFC3339, web.Text(entry, "effective_until"))
	return err != nil || !now.After(until)
}
