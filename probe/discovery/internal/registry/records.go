package registry

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/wording"
)

// LooksLikeJSON is false for a list that starts with a Markdown link or an IPv6 address.
func LooksLikeJSON(text string) bool {
	text, isArray := strings.CutPrefix(strings.TrimSpace(text), "[")
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || isArray && (strings.HasPrefix(text, `"`) || text == "]")
}

// Parse reads the registry's reply, or just its array of agents.
func Parse(text string) (listing.Result, error) {
	const next = "a registry's agents come from its /api/registry/agents?compliance=true"
	if !web.ValidJSON(text) {
		return listing.Result{}, errors.New("this is not valid JSON, or is cut short; " + next)
	}
	records := gjson.Parse(text)
	if !records.IsArray() {
		records = records.Get("agents")
	}
	if !records.IsArray() {
		return listing.Result{}, errors.New(`this JSON has no "agents" array; ` + next)
	}
	var agents listing.Collector
	number := 0
	for _, record := range records.ForEach {
		number++
		if number > listing.MaxEntries {
			return listing.Result{}, wording.Errorf(
				"the registry has more than %d records; split a saved copy into several files", listing.MaxEntries)
		}
		if err := addRecord(&agents, record); err != nil {
			agents.Problems = append(agents.Problems, listing.Problem{
				Cause: wording.Say("registry record %d: %s", number, err),
				Next:  wording.Say("ask the agent's owner to correct it, or put the right URL in a seller list"),
			})
		}
	}
	return agents.Result, nil
}

func addRecord(agents *listing.Collector, record gjson.Result) error {
	if !record.IsObject() {
		return errors.New("it is not a JSON object")
	}
	agentType := cmp.Or(strings.ToLower(web.Text(record, "type")), "unknown")
	if agentType != "sales" && agentType != "governance" {
		agents.AddOthers(agentType, 1)
		return nil
	}
	written := cmp.Or(web.Text(record, "url"), web.Text(record, "mcp_endpoint"))
	u, err := address.Parse(written)
	if err != nil {
		return wording.Errorf("its URL %s", err)
	}
	agent := listing.Listing{
		URL:      u.String(),
		Name:     web.Text(record, "name"),
		Type:     agentType,
		Protocol: listing.ProtocolHint(web.Text(record, "protocol")),
		Badges:   badges(record.Get("compliance")),
	}
	if agent.Name == written { // the registry repeats the URL, query and all, for an agent without a name
		agent.Name = ""
	}
	if agentType == "sales" {
		agents.AddSeller(agent)
	} else {
		agents.AddGovernance(agent)
	}
	return nil
}

func badges(compliance gjson.Result) []listing.Badge {
	versions := map[string][]string{}
	for _, role := range web.Texts(compliance.Get("verified_roles")) {
		versions[role] = nil
	}
	for role, releases := range compliance.Get("verified_role_versions").ForEach {
		listed := web.Texts(releases)
		if role.Str != "" && listed != nil {
			versions[strings.Clone(role.Str)] = listed
		}
	}
	var all []listing.Badge
	for _, role := range slices.Sorted(maps.Keys(versions)) {
		all = append(all, listing.Badge{Role: role, Versions: versions[role]})
	}
	return all
}
