package observe

import (
	"slices"
	"strings"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/evidencetest"
)

const (
	wholesale = `{"buying_mode":"wholesale"}`
	fullA     = `{"product_id":"a","allowed_actions":[1],"cancellation_policy":{}}`
	bareA     = `{"product_id":"a"}`
	bareB     = `{"product_id":"b"}`
)

func observed(exchanges ...*evidence.Exchange) *Observation {
	record := evidencetest.Record(exchanges...)
	record.Scrub()
	return Observe(record)
}

// products is a call of get_products. Beside is further members, each after a comma.
func products(arguments, list, beside string) *evidence.Exchange {
	return evidencetest.Task("get_products", arguments, `{"products":[`+list+`]`+beside+`}`)
}

func TestWhenACatalogueIsPartial(t *testing.T) {
	const more = `,"pagination":{"has_more":true,"cursor":"2","total_count":3}`
	const secondPage = `{"pagination":{"cursor":"2"}}`
	outside := products(wholesale, bareA, "")
	outside.Body = strings.Replace(outside.Body, `"result":{`, `"result":{"nextCursor":"2",`, 1)
	for name, tc := range map[string]struct {
		pages []*evidence.Exchange
		want  string
	}{
		"whole": {pages: []*evidence.Exchange{products(wholesale, bareA, `,"errors":[{"code":"STALE"}]`)}},
		"whole, in pages": {pages: []*evidence.Exchange{
			products(wholesale, bareA+","+bareB, more), products(secondPage, `{"product_id":"c"}`, ""),
		}},
		"pages overlap": {
			[]*evidence.Exchange{products(wholesale, bareA+","+bareB, more), products(secondPage, bareB, "")},
			"counts 3 products but sent 2",
		},
		"one product twice, on other terms": {
			[]*evidence.Exchange{products(wholesale, bareA+","+fullA, `,"total_count":2`)},
			"counts 2 products but sent 1",
		},
		"a page fails": {
			[]*evidence.Exchange{
				products(wholesale, bareA, more),
				evidencetest.Task("get_products", secondPage, `{"error":"no database"}`),
			},
			"a page failed: no database",
		},
		"pages go round": {
			[]*evidence.Exchange{products(wholesale, bareA, more), products(secondPage, bareB, more)}, "circle",
		},
		"more, and no cursor": {[]*evidence.Exchange{products(wholesale, bareA, `,"has_more":true`)}, "no cursor"},
		"a cursor not followed": {
			[]*evidence.Exchange{products(wholesale, bareA, `,"nextCursor":"2"`)}, "not recorded",
		},
		"MCP's own cursor": {[]*evidence.Exchange{outside}, "not recorded"},
		"a partial status, with errors": {
			[]*evidence.Exchange{products(wholesale, bareA, `,"status":"partial","errors":[{"code":"X"}]`)},
			"incomplete",
		},
		"some withheld": {
			[]*evidence.Exchange{products(wholesale, bareA, `,"errors":[{"code":"AUTH_REQUIRED"}]`)}, "incomplete",
		},
		"an entry that is no product": {[]*evidence.Exchange{products(wholesale, bareA+`,"b"`, "")}, "not products"},
	} {
		cat := observed(tc.pages...).Catalogue
		if cat.Fault != nil || cat.Cut.IsZero() != (tc.want == "") || !strings.Contains(cat.Cut.String(), tc.want) {
			t.Errorf("%s: cut because %q, with the fault %v", name, cat.Cut, cat.Fault)
		}
	}
}

func TestACursorThatHoldsTheSessionIDStillLeadsToItsPage(t *testing.T) {
	first := products(wholesale, bareA, `,"next_cursor":"f81d4fae7dec11d0:2"`)
	first.Header.Set("Mcp-Session-Id", "f81d4fae7dec11d0")
	cat := observed(first, products(`{"pagination":{"cursor":"f81d4fae7dec11d0:2"}}`, bareB, "")).Catalogue
	if len(cat.Products) != 2 || !cat.Cut.IsZero() || strings.Contains(first.Body, "f81d") {
		t.Errorf("%d products, cut because %q, from %s", len(cat.Products), cat.Cut, first.Body)
	}
}

// views describes each product by its id, and a mark for each of the fields that it has.
func views(cat Catalogue) []string {
	var list []string
	for _, p := range cat.Products {
		view := p.ID
		if p.Actions != "" {
			view += " actions"
		}
		if p.Policy != "" {
			view += " policy"
		}
		list = append(list, view)
	}
	slices.Sort(list)
	return list
}

func TestOfSeveralAnswersTheWorseViewIsKept(t *testing.T) {
	const names = `{"fields":["name"]}`
	listed := func(list string) *evidence.Exchange {
		return evidencetest.Task("list_products", "{}", `{"products":[`+list+`]}`)
	}
	for name, tc := range map[string]struct {
		one, other *evidence.Exchange
		want       []string
		partial    bool
	}{
		"the same twice": {
			one: products("{}", fullA, ""), other: products("{}", fullA, ""), want: []string{"a actions policy"},
		},
		"bare in one": {
			one: products("{}", fullA, ""), other: products("{}", bareA, ""), want: []string{"a", "a actions policy"},
		},
		"other products": {
			one: products("{}", fullA, ""), other: products("{}", bareB, ""), want: []string{"a actions policy", "b"},
		},
		"bare because only names were asked for": {
			one: products("{}", fullA, ""), other: products(names, bareA, ""), want: []string{"a actions policy"},
		},
		"a product outside the sample, known only by name": {
			one: products("{}", fullA, ""), other: products(names, bareB, ""), want: []string{"a actions policy"},
		},
		"a product outside the whole catalogue, known only by name": {
			one: products(wholesale, fullA, ""), other: products(names, bareB, ""), want: []string{"a actions policy"},
			partial: true,
		},
		"list_products never shows a policy": {
			one: products("{}", fullA, ""), other: listed(bareA), want: []string{"a actions policy", "a policy"},
		},
	} {
		for _, order := range [][]*evidence.Exchange{{tc.one, tc.other}, {tc.other, tc.one}} {
			cat := observed(order...).Catalogue
			if !slices.Equal(views(cat), tc.want) || cat.Cut.IsZero() == tc.partial || !cat.Asked(fieldActions) {
				t.Errorf("%s: %q, cut because %q", name, views(cat), cat.Cut)
			}
		}
	}
}

func TestWhatWasAskedAndWhatIsSimulated(t *testing.T) {
	cat := observed(products(`{"fields":["name","allowed_actions"]}`, bareA, `,"sandbox":true`)).Catalogue
	if !cat.Asked(fieldActions) || cat.Asked(fieldPolicy) || !cat.Sandbox {
		t.Errorf("asked for %v, in a sandbox: %t", cat.Fields, cat.Sandbox)
	}
	cat = observed(products(`{"fields":[]}`, bareA, `,"sandbox":false`)).Catalogue
	if !cat.Asked(fieldPolicy) || cat.Sandbox {
		t.Errorf("asked for %v, in a sandbox: %t", cat.Fields, cat.Sandbox)
	}
}

func TestMisspeltFields(t *testing.T) {
	for product, want := range map[string][]string{
		`{"cancellationPolicy":{},"Allowed-Actions":[1]}`:    {fieldPolicy, fieldActions},
		`{"cancelation_policy":{},"deliveryType":"x"}`:       {fieldPolicy, fieldDelivery},
		`{"cancellationPolicy":{},"cancellation_policy":{}}`: nil,
		`{"allowedActions":[],"description":"x"}`:            nil,
	} {
		var got []string
		for _, misspelt := range observed(products("{}", product, "")).Catalogue.Products[0].Misspelt {
			got = append(got, misspelt.Field)
			if !strings.HasSuffix(misspelt.Place.Pointer, "/products/0/"+misspelt.Key) {
				t.Errorf("%s is at %s", misspelt.Key, misspelt.Place.Pointer)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %v misspelt", product, got)
		}
	}
}
