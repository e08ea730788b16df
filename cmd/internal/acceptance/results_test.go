package acceptance

import (
	"fmt"
	"net/http"
	"testing"

	"rungcheck/fixtures"
)

// These cases are ways in which real servers have tripped clients.

func TestResults(t *testing.T) {
	catalogue := string(fixtures.Encode(object{"products": oneProduct()}))
	regenerated := on(fixtures.Full().Without("buying_modes"), "get_products",
		func(w http.ResponseWriter, c *call) bool {
			echo := with(fixtures.BareProduct("demo_1", "Demo"), "description",
				fmt.Sprint(c.Arguments["brief"], ": allowed_actions, self_serve, cancellation_policy"))
			return payload(object{"products": []object{echo}})(w, c)
		})
	examples := []example{
		{
			name:  "JSON only in text",
			trial: catalogueIs(result(fixtures.Prose(catalogue, false))),
			want:  rung4,
			also: func(t *testing.T, o outcome) {
				got := o.Check("allowed_actions").Evidence.Pointer
				if got != "/result/content/0/text#/products/0/allowed_actions" {
					t.Errorf("pointer %s", got)
				}
			},
		},
		{
			name: "text that is also wrapped as a result",
			trial: catalogueIs(result(with(fixtures.Prose(catalogue, false), "structuredContent",
				object{"result": catalogue}))),
			want: rung4,
		},
		{
			name: "structured content first",
			trial: catalogueIs(result(with(fixtures.Prose(`{"products":[]}`, false), "structuredContent",
				object{"products": oneProduct()}))),
			want: rung4,
		},
		{
			name:  "prose only",
			trial: catalogueIs(result(fixtures.Prose("We have lovely products.", false))),
			want:  want{"status": "no_products"},
		},
		{
			name:  "isError first",
			trial: catalogueIs(result(fixtures.Prose(catalogue, true))),
			want:  want{"status": "no_products"},
		},
		{
			name:  "wrapped in data",
			trial: catalogueIs(payload(object{"data": object{"products": oneProduct()}})),
			want:  want{"ceiling": 4, "warns": "nested_products"},
		},
		{
			name: "wrapped, with the paging outside",
			trial: catalogueIs(payload(object{
				"data":       object{"products": oneProduct()},
				"pagination": object{"has_more": true},
			})),
			want: want{"partial": true},
		},
		{
			name:  "wrapped in result",
			trial: catalogueIs(payload(object{"result": object{"products": oneProduct()}})),
			want:  rung4,
		},
		{
			name:  "a later page with no products",
			trial: of(on(twoPages(), "get_products", when(laterTime, payload(object{"message": "Backend timed out"})))),
			want:  want{"partial": true},
		},
		{
			name:  "a first page with no products",
			trial: catalogueIs(payload(object{"items": oneProduct()})),
			want:  want{"status": "no_products", "says": "no list of products"},
		},
		{
			name: "an outage beside products",
			trial: catalogueIs(payload(object{
				"errors":   []object{{"code": "SERVICE_UNAVAILABLE"}},
				"products": oneProduct(),
			})),
			want: want{"partial": true},
		},
		{
			name: "nulls",
			trial: catalogueIs(payload(object{
				"errors":     nil,
				"pagination": nil,
				"incomplete": nil,
				"products":   []object{with(fixtures.FullProduct("a", "A"), "cancellation_policy", nil)},
			})),
			want: want{"ceiling": 3, "partial": false, "cancellation_policy": "unmet/absent"},
		},
		{
			name:  "errors beside products",
			trial: catalogueIs(payload(object{"errors": []object{{"code": "STALE"}}, "products": oneProduct()})),
			want:  rung4,
		},
		{
			name:  "products is no array",
			trial: catalogueIs(payload(object{"products": object{"a": 1}})),
			want:  want{"status": "protocol_error", "allowed_actions": "unknown"},
		},
		{
			name:  "a product lacks fields",
			trial: catalogueIs(payload(object{"products": []any{oneProduct()[0], object{"name": 5}}})),
			want:  want{"products": 2, "ceiling": 1, "best": 4},
		},
		{
			name:  "an entry that is no product",
			trial: catalogueIs(payload(object{"products": []any{oneProduct()[0], "x"}})),
			want:  want{"products": 1, "partial": true},
		},
		{
			name:  "an empty catalogue",
			trial: catalogueIs(payload(object{"products": []object{}})),
			want: want{
				"status": "no_products", "ceiling": 0, "cancellation_policy": "unknown", "catalogue": "unknown",
			},
		},
		{
			name:  "demo inventory",
			trial: of(regenerated),
			want:  want{"ceiling": 1, "possible": 1, "warns": "demo_inventory"},
		},
		{
			name:  "a product made for each brief",
			trial: of(regenerated),
			want:  want{"scope": "sample", "warns": "brief_echoed"},
		},
	}
	for _, state := range []string{"working", "submitted", "input-required"} {
		examples = append(examples,
			example{
				name:  state,
				trial: catalogueIs(payload(object{"status": state, "task_id": "t1"})),
				want:  want{"status": "no_products", "reason": "pending", "#tools/call": 2},
			})
	}
	runExamples(t, examples)
}
