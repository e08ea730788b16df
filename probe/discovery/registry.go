package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// PublicRegistry is the base URL of the public AdCP registry.
const PublicRegistry = "https://agenticadvertising.org"

// FetchRegistry lists the agents of the registry at base, or of
// [PublicRegistry] if base is empty. It follows up to three redirects within the
// registry's domain, and waits once for a Retry-After of up to a minute. To read
// a saved copy, use [Read].
func FetchRegistry(ctx context.Context, transport http.RoundTripper, base string) (Result, error) {
	u, err := parseURL(cmp.Or(base, PublicRegistry))
	if err != nil {
		return Result{}, fmt.Errorf("the registry's URL %w; write it like %s", err, PublicRegistry)
	}
	// The base may already end in some or all of the path.
	u.Path = strings.TrimRight(u.Path, "/")
	for _, part := range []string{"/agents", "/registry", "/api"} {
		u.Path = strings.TrimSuffix(u.Path, part)
	}
	u.Path += "/api/registry/agents"
	query := u.Query()
	query.Set("compliance", "true") // adds the badges
	u.RawQuery = query.Encode()

	text, err := fetch{transport: transport, limit: MaxBytes, timeout: time.Minute, redirects: maxRedirects}.get(ctx, u)
	if err != nil {
		return Result{}, fmt.Errorf("the registry at %w; check the URL, try again later, or use a saved copy", err)
	}
	result, err := parseRegistry(text)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", shown(u), err)
	}
	return result, nil
}

// parseRegistry reads the registry's reply, or just its array of agents.
func parseRegistry(text string) (Result, error) {
	const next = "a registry's agents come from its /api/registry/agents?compliance=true"
	if !validJSON(text) {
		return Result{}, errors.New("this is not valid JSON, or is cut short; " + next)
	}
	agents := gjson.Parse(text)
	if !agents.IsArray() {
		agents = agents.Get("agents")
	}
	if !agents.IsArray() {
		return Result{}, errors.New(`this JSON has no "agents" array; ` + next)
	}
	var c collector
	number := 0
	for _, record := range agents.ForEach {
		if number++; number > MaxEntries {
			return Result{}, fmt.Errorf("the registry has more than %d records; split a saved copy into several files", MaxEntries)
		}
		c.addRecord(number, record)
	}
	return c.Result, nil
}

func (c *collector) addRecord(number int, record gjson.Result) {
	unusable := func(cause string) {
		c.Problems = append(c.Problems, Problem{
			Cause: fmt.Sprintf("registry record %d: %s", number, cause),
			Next:  "ask the agent's owner to correct it, or put the right URL in a seller list",
		})
	}
	if !record.IsObject() {
		unusable("it is not a JSON object")
		return
	}
	agentType := cmp.Or(strings.ToLower(field(record, "type")), "unknown")
	if agentType != "sales" && agentType != "governance" {
		c.addOthers(agentType, 1)
		return
	}
	address := cmp.Or(field(record, "url"), field(record, "mcp_endpoint"))
	u, err := parseURL(address)
	if err != nil {
		unusable("its URL " + err.Error())
		return
	}
	l := Listing{URL: u.String(), Type: agentType, Protocol: protocolHint(field(record, "protocol")), Badges: badges(record.Get("compliance"))}
	// The registry repeats the URL, query and all, for an agent without a name.
	if name := field(record, "name"); name != address {
		l.Name = name
	}
	if agentType == "sales" {
		c.addSeller(l)
	} else {
		c.addGovernance(l)
	}
}

func badges(compliance gjson.Result) []Badge {
	versions := map[string][]string{}
	for _, role := range texts(compliance.Get("verified_roles")) {
		versions[role] = nil
	}
	for role, releases := range compliance.Get("verified_role_versions").ForEach {
		if listed := texts(releases); role.Str != "" && listed != nil {
			versions[role.Str] = listed
		}
	}
	var list []Badge
	for _, role := range slices.Sorted(maps.Keys(versions)) {
		list = append(list, Badge{strings.Clone(role), versions[role]})
	}
	return list
}

// field is the string at path, or "" if anything else is there. It is a copy,
// so that a listing does not keep the whole document in memory.
func field(object gjson.Result, path string) string {
	return strings.Clone(strings.TrimSpace(object.Get(path).Str))
}

// texts is the non-empty strings of an array.
func texts(array gjson.Result) []string {
	var list []string
	for _, item := range array.ForEach {
		if item.Str != "" {
			list = append(list, strings.Clone(item.Str))
		}
	}
	return list
}
