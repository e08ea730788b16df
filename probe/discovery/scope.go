package discovery

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// scopeTest returns a test of whether an entry in authorized_agents is about
// this publisher.
func scopeTest(file document, publisher string, via route) func(gjson.Result) bool {
	every := func(gjson.Result) bool { return true }
	if via == direct {
		return every
	}
	named := newScope(file, publisher)
	if via == byManager {
		return named.covers
	}
	// A shared file that tells its publishers apart is taken at its word.
	for _, entry := range file.Get("authorized_agents").ForEach {
		if named.covers(entry) {
			anyone := newScope(file, "")
			return func(entry gjson.Result) bool {
				return named.covers(entry) || anyone.covers(entry) || field(entry, "authorization_type") == ""
			}
		}
	}
	return every
}

// A scope is the properties of a file that carry one publisher_domain, or that
// carry none if domain is empty.
type scope struct {
	domain    string
	ids, tags map[string]bool
}

func newScope(file document, domain string) scope {
	s := scope{domain, map[string]bool{}, map[string]bool{}}
	for _, property := range file.Get("properties").ForEach {
		if s.owns(property) {
			s.ids[field(property, "property_id")] = true
			for _, tag := range texts(property.Get("tags")) {
				s.tags[tag] = true
			}
		}
	}
	return s
}

func (s scope) owns(object gjson.Result) bool {
	if several := texts(object.Get("publisher_domains")); several != nil {
		return slices.ContainsFunc(several, func(domain string) bool { return sameDomain(domain, s.domain) })
	}
	return sameDomain(field(object, "publisher_domain"), s.domain)
}

// covers reports whether the scope's domain can be reached from an agent's entry.
func (s scope) covers(entry gjson.Result) bool {
	for _, key := range []string{"publisher_properties", "collections", "properties"} {
		for _, object := range entry.Get(key).ForEach {
			if s.owns(object) {
				return true
			}
		}
	}
	switch field(entry, "authorization_type") {
	case "property_ids":
		return slices.ContainsFunc(texts(entry.Get("property_ids")), func(id string) bool { return s.ids[id] })
	case "property_tags":
		return slices.ContainsFunc(texts(entry.Get("property_tags")), func(tag string) bool { return s.tags[tag] })
	}
	return false
}

// sameDomain takes a site and its www host for one publisher.
func sameDomain(a, b string) bool {
	return strings.TrimPrefix(canonicalHost(a), "www.") == strings.TrimPrefix(canonicalHost(b), "www.")
}
