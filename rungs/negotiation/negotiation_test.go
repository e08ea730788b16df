package negotiation

import (
	"strings"
	"testing"

	"rungcheck/probe/observe"
)

// factsThatAre lists the ids of the facts with one value.
func factsThatAre(value string, n *Negotiation) string {
	var ids []string
	for _, fact := range n.Facts {
		if fact.Value == value {
			ids = append(ids, fact.ID)
		}
	}
	return strings.Join(ids, " ")
}

// row is a seller, and how it bargains. Facts that it does not list are no.
type row struct {
	name         string
	seen         *observe.Observation
	summary      string
	yes, unknown string
}

func checkRows(t *testing.T, rows []row) {
	t.Helper()
	for _, test := range rows {
		got := Of(test.seen)
		if got == nil {
			t.Errorf("%s has no negotiation", test.name)
			continue
		}
		yes := factsThatAre("yes", got)
		unknown := factsThatAre("unknown", got)
		if !strings.Contains(got.Summary, test.summary) || yes != test.yes || unknown != test.unknown {
			t.Errorf("%s: %s\nyes: %s\nunknown: %s", test.name, got.Summary, yes, unknown)
		}
	}
}

func adcpSeller(capabilities observe.Capabilities, tools ...string) *observe.Observation {
	seen := &observe.Observation{}
	seen.Capabilities = capabilities
	for _, name := range tools {
		seen.Tools.Tools = append(seen.Tools.Tools, &observe.Tool{Name: name})
	}
	return seen
}

func TestAnAdCPSellerThatDeclaresNothingHasNoNegotiation(t *testing.T) {
	if got := Of(adcpSeller(observe.Capabilities{Read: true}, "get_products")); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestHowAnAdCPSellerBargains(t *testing.T) {
	type declared = observe.Capabilities
	inCatalogue := adcpSeller(declared{Read: true})
	inCatalogue.Catalogue.Proposals = true
	checkRows(t, []row{
		{"declared", adcpSeller(declared{Read: true, Proposals: true}), "drafts proposals.", "proposals", ""},
		{"in the catalogue", inCatalogue, "drafts proposals.", "proposals", ""},
		{
			"a specialism", adcpSeller(declared{Read: true, Specialisms: []string{"sales-proposal-mode"}}),
			"drafts proposals.", "proposals", "",
		},
		{
			"a buying mode", adcpSeller(declared{Read: true, BuyingModes: []string{"refine"}}),
			"revises what it offers", "refinement", "",
		},
		{
			"both tools", adcpSeller(declared{}, "request_proposals", "refine_proposals"),
			"and revises them", "proposals refinement", "",
		},
		{"capabilities not read", adcpSeller(declared{}, "request_proposals"), "drafts", "proposals", "refinement"},
	})
}

func schemaOf(arguments ...string) *observe.Schema {
	schema := &observe.Schema{}
	for _, name := range arguments {
		schema.Arguments = append(schema.Arguments, observe.Argument{Name: name})
	}
	return schema
}

// aampSeller has one product, an empty media kit, and a document that lists no operation.
func aampSeller(change func(*observe.Storefront)) *observe.Observation {
	unlisted := observe.Operation{Request: schemaOf(), Reply: schemaOf()}
	storefront := &observe.Storefront{
		Described: true, KitRead: true, Negotiate: unlisted, Quote: unlisted, Book: unlisted,
	}
	change(storefront)
	seen := &observe.Observation{Storefront: storefront}
	seen.Protocol = observe.AAMP
	seen.Catalogue.Products = make([]observe.Product, 1)
	return seen
}

func TestHowAnAAMPSellerBargains(t *testing.T) {
	everything := aampSeller(func(s *observe.Storefront) {
		s.Negotiate = observe.Operation{
			Listed: true, Request: schemaOf("idempotency_key", "agent_url"), Reply: schemaOf("rounds_remaining"),
		}
		s.Actions = []string{"accept", "counter"}
		s.Quote.Listed = true
		s.Book.Listed = true
		s.QuotesExpire = true
		s.Floors = 1
		s.Packages = 2
	})
	nothingRead := aampSeller(func(s *observe.Storefront) { *s = observe.Storefront{} })
	nothingRead.Catalogue.Products = nil
	const allFacts = "actions quote_then_book quote_expiry idempotency_keys rounds_remaining agent_url " +
		"floor_prices media_kit"
	checkRows(t, []row{
		{"everything", everything, "bargains over price", allFacts, ""},
		{"nothing", aampSeller(func(*observe.Storefront) {}), "no automated negotiation", "", ""},
		{"nothing read", nothingRead, "could not be seen", "", allFacts},
		{
			"a quote and no booking", aampSeller(func(s *observe.Storefront) { s.Quote.Listed = true }),
			"no automated negotiation", "", "",
		},
		{
			"a hidden message", aampSeller(func(s *observe.Storefront) { s.Negotiate.Listed = true }),
			"bargains over price", "", "actions idempotency_keys rounds_remaining agent_url",
		},
	})
}
