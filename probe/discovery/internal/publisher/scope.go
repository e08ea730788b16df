package publisher

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
)

// owners says whose some properties are.
type owners struct {
	ours    bool // one is the publisher's
	others  bool // one is another publisher's
	unnamed bool // one names no domain, as an app may not
}

func (o owners) and(more owners) owners {
	return owners{ours: o.ours || more.ours, others: o.others || more.others, unnamed: o.unnamed || more.unnamed}
}

// A scope tells which entries of an adagents.json are about one publisher. A network's
// file serves many, and goes on being pointed to by some that have left.
type scope struct {
	publisher string
	via       route

	whole       owners // of everything in the file
	byID, byTag map[string]owners
}

func newScope(file document, publisher string, via route) scope {
	s := scope{publisher: publisher, via: via, byID: map[string]owners{}, byTag: map[string]owners{}}
	if via == direct {
		return s
	}
	for _, property := range file.Get("properties").ForEach {
		owner := s.ownerOf(property)
		s.whole = s.whole.and(owner)
		id := web.Text(property, "property_id")
		s.byID[id] = s.byID[id].and(owner)
		for _, tag := range web.Texts(property.Get("tags")) {
			s.byTag[tag] = s.byTag[tag].and(owner)
		}
	}
	for _, entry := range file.Get("authorized_agents").ForEach {
		s.whole = s.whole.and(s.reach(entry))
	}
	return s
}

// listsOnlyOthers is true of what the specification calls an orphaned pointer.
func (s scope) listsOnlyOthers() bool { return s.whole.others && !s.whole.ours }

// covers reports whether an entry of authorized_agents is for the publisher.
func (s scope) covers(entry gjson.Result) bool {
	switch s.via {
	case byManager:
		return s.reach(entry).ours
	case byPointer: // the publisher chose this file, so what it gives to nobody else is the publisher's
		reach := s.reach(entry)
		return reach.ours || reach.unnamed || !reach.others && !s.selectsNothing(entry)
	default:
		return true
	}
}

// selectsNothing is for an entry that reaches no property. In a file that tells
// publishers apart, its ids or tags are then left over from one that has gone.
func (s scope) selectsNothing(entry gjson.Result) bool {
	return s.whole.others && (entry.Get("property_ids").Exists() || entry.Get("property_tags").Exists())
}

// reach returns the owners of what an entry may sell.
func (s scope) reach(entry gjson.Result) owners {
	var reach owners
	for _, key := range []string{"publisher_properties", "collections", "properties"} {
		for _, object := range entry.Get(key).ForEach {
			reach = reach.and(s.ownerOf(object))
		}
	}
	kind := web.Text(entry, "authorization_type") // early files give none
	if kind == "property_ids" || kind == "" {
		for _, id := range web.Texts(entry.Get("property_ids")) {
			reach = reach.and(s.byID[id])
		}
	}
	if kind == "property_tags" || kind == "" {
		for _, tag := range web.Texts(entry.Get("property_tags")) {
			reach = reach.and(s.byTag[tag])
		}
	}
	return reach
}

// ownerOf reads a property, or a selector of a publisher's properties.
func (s scope) ownerOf(object gjson.Result) owners {
	domains := web.Texts(object.Get("publisher_domains"))
	if domain := web.Text(object, "publisher_domain"); domain != "" {
		domains = append(domains, domain)
	}
	var sites []string
	if s.via == byPointer { // a manager must name the publisher outright
		sites = siteIdentifiers(object)
	}
	isPublisher := func(domain string) bool { return sameDomain(domain, s.publisher) }
	switch {
	case slices.ContainsFunc(domains, isPublisher) || slices.ContainsFunc(sites, s.isOwnSite):
		return owners{ours: true}
	case len(domains) > 0 || len(sites) > 0:
		return owners{others: true}
	}
	return owners{unnamed: true}
}

func siteIdentifiers(property gjson.Result) []string {
	var sites []string
	for _, identifier := range property.Get("identifiers").ForEach {
		kind := web.Text(identifier, "type")
		if kind == "domain" || kind == "subdomain" {
			sites = append(sites, web.Text(identifier, "value"))
		}
	}
	return sites
}

// isOwnSite is true of the publisher's domain, a subdomain of it, and a wildcard that matches it.
func (s scope) isOwnSite(identifier string) bool {
	parent, wildcard := strings.CutPrefix(identifier, "*.")
	site := bareDomain(parent)
	publisher := bareDomain(s.publisher)
	matched := wildcard && strings.HasSuffix(publisher, "."+site)
	return site == publisher || strings.HasSuffix(site, "."+publisher) || matched
}

// sameDomain takes a site and its www host for one publisher.
func sameDomain(a, b string) bool { return bareDomain(a) == bareDomain(b) }

func bareDomain(host string) string { return strings.TrimPrefix(address.CanonicalHost(host), "www.") }
