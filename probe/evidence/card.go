package evidence

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// CardPaths are where A2A and AAMP agents publish their cards.
var CardPaths = []string{"/.well-known/agent-card.json", "/.well-known/agent.json"}

// Card is an agent card.
type Card struct {
	Protocol      Protocol
	Name, Version string
	URL           string // the JSON-RPC endpoint; empty when it offers none
	V1            bool   // that endpoint speaks A2A 1.0, not 0.3
	Tenant        string // what A2A 1.0 requests must name
	Scheme        string // the first authentication scheme that it names
	Skills        Toolset
	Place         Place
}

func (c *Call) asksFor(path string) bool {
	return c.Exchange.Method == http.MethodGet && strings.HasSuffix(strings.TrimSuffix(pathOf(c.Exchange.URL), "/"), path)
}

func (c *Call) asksForCard() bool { return slices.ContainsFunc(CardPaths, c.asksFor) }

// ReadCard returns the card in a reply, or nil if it holds none.
func ReadCard(c *Call) *Card {
	var title, version, address, skills, interfaces, additional, transport, schemes, capabilities gjson.Result
	pick(c.answer, fields{
		"name": &title, "version": &version, "url": &address, "skills": &skills, "supportedInterfaces": &interfaces,
		"additionalInterfaces": &additional, "preferredTransport": &transport, "securitySchemes": &schemes, "capabilities": &capabilities,
	})
	if !skills.IsArray() {
		return nil
	}
	card := &Card{Protocol: A2A, Name: name(title), Version: name(version), Place: c.Place.At("", Keys(c.answer.Raw))}
	card.Skills = Toolset{Seen: true, Complete: true, Place: c.Place.At("/skills", "")}
	items(skills, func(i int, skill gjson.Result) bool {
		// Some 0.3 cards put the task's name in "name" and a label in "id".
		id, label := name(get(skill, "id")), name(get(skill, "name"))
		if id == "" || !strings.Contains(id, "_") && strings.Contains(label, "_") {
			id = label
		}
		place := card.Skills.Place.At(index(i), id)
		card.Skills.Tools = append(card.Skills.Tools, &Tool{Name: id, Place: place, inputPlace: place})
		card.Skills.Complete = i < MaxTools
		return card.Skills.Complete
	})
	card.Skills.describe()
	// An extended card, for callers who have signed in, may have more skills.
	if isTrue(get(c.answer, "supportsAuthenticatedExtendedCard")) || isTrue(get(capabilities, "extendedAgentCard")) {
		card.Skills.Complete = false
	}
	if slices.Contains(names(get(capabilities, "protocols")), "opendirect21") && !card.Skills.Has(GetProducts) {
		card.Protocol = AAMP
		return card
	}

	isJSONRPC := func(binding gjson.Result) bool { return strings.EqualFold(cmp.Or(binding.Str, "JSONRPC"), "JSONRPC") }
	choose := func(_ int, entry gjson.Result) bool {
		if card.URL == "" && isJSONRPC(get(entry, "protocolBinding")) && isJSONRPC(get(entry, "transport")) {
			card.URL, card.Tenant = get(entry, "url").Str, name(get(entry, "tenant"))
			card.V1 = get(entry, "protocolBinding").Exists() && !strings.HasPrefix(get(entry, "protocolVersion").Str, "0.")
		}
		return card.URL == ""
	}
	items(interfaces, choose)
	if card.URL == "" && isJSONRPC(transport) {
		card.URL = address.Str
	}
	items(additional, choose)
	members(schemes, func(_ string, scheme gjson.Result) {
		kind, _ := loneMember(scheme)
		card.Scheme = cmp.Or(card.Scheme, name(get(scheme, "scheme")), name(get(scheme, "httpAuthSecurityScheme", "scheme")), name(get(scheme, "type")), Clip(kind, maxName))
	})
	return card
}
