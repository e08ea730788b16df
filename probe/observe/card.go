package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// Card is an agent card.
type Card struct {
	Protocol      Protocol
	Name, Version string
	URL           string // the JSON-RPC endpoint; empty when it offers none
	V1            bool   // that endpoint speaks A2A 1.0, not 0.3
	Tenant        string // what A2A 1.0 requests must name
	Scheme        string // the first authentication scheme that it names
	Skills        Toolset
	Place         evidence.Place
}

// ReadCard returns the card in a reply, or nil if it holds none.
func ReadCard(c *evidence.Call) *Card {
	skills := lenient.Get(c.Result, "skills")
	if !skills.IsArray() {
		return nil
	}
	card := &Card{
		Protocol: A2A,
		Name:     c.Text("name"),
		Version:  c.Text("version"),
		Skills:   readSkills(skills, c.Place.At("/skills", "")),
		Place:    c.Place.At("", Keys(c.Result.Raw)),
	}
	capabilities := lenient.Get(c.Result, "capabilities")
	// An extended card, for callers who have signed in, may have more skills.
	if lenient.IsTrue(lenient.Get(c.Result, "supportsAuthenticatedExtendedCard")) ||
		lenient.IsTrue(lenient.Get(capabilities, "extendedAgentCard")) {
		card.Skills.Complete = false
	}
	protocols := lenient.Names(lenient.Get(capabilities, "protocols"))
	if slices.Contains(protocols, "opendirect21") && !card.Skills.Has(adcp.GetProducts) {
		card.Protocol = AAMP
		return card
	}
	card.chooseEndpoint(c.Result)
	lenient.Members(lenient.Get(c.Result, "securitySchemes"), func(_ string, scheme gjson.Result) {
		card.Scheme = cmp.Or(card.Scheme, schemeName(scheme))
	})
	return card
}

func readSkills(skills gjson.Result, place evidence.Place) Toolset {
	set := Toolset{Seen: true, Complete: true, Place: place}
	lenient.Items(skills, func(i int, skill gjson.Result) bool {
		name := skillName(skill)
		at := place.At(lenient.Index(i), name)
		set.Tools = append(set.Tools, &Tool{Name: name, Place: at, inputPlace: at})
		set.Complete = i < maxTools
		return set.Complete
	})
	set.describe()
	return set
}

// skillName allows for 0.3 cards that put the task's name in "name" and a label in "id".
func skillName(skill gjson.Result) string {
	id := lenient.Name(lenient.Get(skill, "id"))
	name := lenient.Name(lenient.Get(skill, "name"))
	if id == "" || !strings.Contains(id, "_") && strings.Contains(name, "_") {
		return name
	}
	return id
}

// chooseEndpoint takes the first JSON-RPC interface: of 1.0's list, 0.3's main one, or its others.
func (card *Card) chooseEndpoint(document gjson.Result) {
	card.chooseAmong(lenient.Get(document, "supportedInterfaces"))
	if card.URL == "" && isJSONRPC(lenient.Get(document, "preferredTransport")) {
		card.URL = lenient.Get(document, "url").Str
	}
	card.chooseAmong(lenient.Get(document, "additionalInterfaces"))
}

func (card *Card) chooseAmong(interfaces gjson.Result) {
	lenient.Items(interfaces, func(_ int, entry gjson.Result) bool {
		binding := lenient.Get(entry, "protocolBinding")
		if card.URL == "" && isJSONRPC(binding) && isJSONRPC(lenient.Get(entry, "transport")) {
			card.URL = lenient.Get(entry, "url").Str
			card.Tenant = lenient.Name(lenient.Get(entry, "tenant"))
			card.V1 = binding.Exists() && !strings.HasPrefix(lenient.Get(entry, "protocolVersion").Str, "0.")
		}
		return card.URL == ""
	})
}

// isJSONRPC reports whether a binding is JSON-RPC, which is the default.
func isJSONRPC(binding gjson.Result) bool {
	return binding.Str == "" || strings.EqualFold(binding.Str, "JSONRPC")
}

// schemeName reads a security scheme. A2A 1.0 wraps it in a member that names its kind.
func schemeName(scheme gjson.Result) string {
	kind, _ := lenient.LoneMember(scheme)
	return cmp.Or(
		lenient.Name(lenient.Get(scheme, "scheme")),
		lenient.Name(lenient.Get(scheme, "httpAuthSecurityScheme", "scheme")),
		lenient.Name(lenient.Get(scheme, "type")),
		wording.Clip(kind, lenient.MaxName),
	)
}
