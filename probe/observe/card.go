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
	var title, version, address, skills, interfaces, additional, transport, schemes, capabilities gjson.Result
	lenient.Pick(c.Result, lenient.Fields{
		"name": &title, "version": &version, "url": &address, "skills": &skills, "supportedInterfaces": &interfaces,
		"additionalInterfaces": &additional, "preferredTransport": &transport, "securitySchemes": &schemes, "capabilities": &capabilities,
	})
	if !skills.IsArray() {
		return nil
	}
	card := &Card{Protocol: A2A, Name: lenient.Name(title), Version: lenient.Name(version), Place: c.Place.At("", Keys(c.Result.Raw))}
	card.Skills = Toolset{Seen: true, Complete: true, Place: c.Place.At("/skills", "")}
	lenient.Items(skills, func(i int, skill gjson.Result) bool {
		// Some 0.3 cards put the task's name in "name" and a label in "id".
		id, label := lenient.Name(lenient.Get(skill, "id")), lenient.Name(lenient.Get(skill, "name"))
		if id == "" || !strings.Contains(id, "_") && strings.Contains(label, "_") {
			id = label
		}
		place := card.Skills.Place.At(lenient.Index(i), id)
		card.Skills.Tools = append(card.Skills.Tools, &Tool{Name: id, Place: place, inputPlace: place})
		card.Skills.Complete = i < MaxTools
		return card.Skills.Complete
	})
	card.Skills.describe()
	// An extended card, for callers who have signed in, may have more skills.
	if lenient.IsTrue(lenient.Get(c.Result, "supportsAuthenticatedExtendedCard")) || lenient.IsTrue(lenient.Get(capabilities, "extendedAgentCard")) {
		card.Skills.Complete = false
	}
	if slices.Contains(lenient.Names(lenient.Get(capabilities, "protocols")), "opendirect21") && !card.Skills.Has(adcp.GetProducts) {
		card.Protocol = AAMP
		return card
	}

	isJSONRPC := func(binding gjson.Result) bool { return strings.EqualFold(cmp.Or(binding.Str, "JSONRPC"), "JSONRPC") }
	choose := func(_ int, entry gjson.Result) bool {
		if card.URL == "" && isJSONRPC(lenient.Get(entry, "protocolBinding")) && isJSONRPC(lenient.Get(entry, "transport")) {
			card.URL, card.Tenant = lenient.Get(entry, "url").Str, lenient.Name(lenient.Get(entry, "tenant"))
			card.V1 = lenient.Get(entry, "protocolBinding").Exists() && !strings.HasPrefix(lenient.Get(entry, "protocolVersion").Str, "0.")
		}
		return card.URL == ""
	}
	lenient.Items(interfaces, choose)
	if card.URL == "" && isJSONRPC(transport) {
		card.URL = address.Str
	}
	lenient.Items(additional, choose)
	lenient.Members(schemes, func(_ string, scheme gjson.Result) {
		kind, _ := lenient.LoneMember(scheme)
		card.Scheme = cmp.Or(card.Scheme, lenient.Name(lenient.Get(scheme, "scheme")), lenient.Name(lenient.Get(scheme, "httpAuthSecurityScheme", "scheme")), lenient.Name(lenient.Get(scheme, "type")), wording.Clip(kind, lenient.MaxName))
	})
	return card
}
