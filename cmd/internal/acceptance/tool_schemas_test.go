package acceptance

import (
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// These cases are ways in which real servers have tripped clients.

func TestToolSchemas(t *testing.T) {
	wrapped := full(func(s *seller) {
		for _, tool := range s.Tools {
			tool.Schema = object{
				"type":       "object",
				"properties": object{"blob": object{"$ref": "#/$defs/In"}},
				"$defs":      object{"In": tool.Schema},
			}
		}
		on(s, "tools/call", when(func(c *call) bool { return !sends("blob")(c) },
			result(fixtures.Prose("1 validation error: blob, field needed", true))))
	})
	tools := fixtures.Full().Listing(false)
	emptyCursor := func(second answer, first []object) *seller {
		return on(on(fixtures.Full(), "tools/list", second), "tools/list",
			when(firstTime, result(object{"tools": first, "nextCursor": ""})))
	}
	runExamples(t, []example{
		{
			name:  "empty properties",
			trial: of(full(func(s *seller) { s.HideSchemas = true })),
			want:  want{"paused": "unknown", "revision": "unknown", "surface": "unknown"},
		},
		{name: "shown under stateless MCP", trial: of(full(func(s *seller) {
			s.HideSchemas = true
			s.Relist = true
			s.ToolPageSize = 5
		})), want: want{"ceiling": 4, "#tools/list": 4}},
		{
			name: "a shallow schema",
			trial: trial{seller: on(fixtures.Full().Without("brand", "buying_mode", "revision"), "get_products",
				when(func(c *call) bool { return !sends("brand")(c) || !sends("buying_mode")(c) },
					status(500, ""))), request: probe.Request{
				Brand:       "acme.example",
				Credentials: probe.Credentials{Token: token},
			}},
			want: want{"status": "scored", "says": "(revision) is not published"},
		},
		{
			name: "nullable fields",
			trial: of(full(func(s *seller) {
				s.Tool("create_media_buy").Properties()["paused"] = object{
					"anyOf": []object{{"type": "boolean"}, {"type": "null"}},
				}
				s.Tool("update_media_buy").Properties()["revision"] = object{"type": []string{"integer", "null"}}
			})),
			want: want{"paused": "met", "revision": "met"},
		},
		{
			name:  "one wrapper object",
			trial: of(wrapped),
			want:  want{"ceiling": 4, "possible": 5, "scope": "catalogue", "required_fields": "met"},
		},
		{
			name:  "an empty cursor that loops",
			trial: of(emptyCursor(result(object{"tools": tools, "nextCursor": ""}), tools)),
			want:  want{"ceiling": 4, "#tools/list": 2},
		},
		{
			name:  "an empty cursor that is a page",
			trial: of(emptyCursor(result(object{"tools": tools[3:]}), tools[:3])),
			want:  rung4,
		},
		{
			name:  "an empty cursor that fails",
			trial: of(emptyCursor(status(400, ""), tools[:4])),
			want:  want{"sync_governance": "unmet"},
		},
		{
			name:  "an empty cursor in an outage",
			trial: of(emptyCursor(status(503, ""), tools[:4])),
			want:  want{"sync_governance": "unknown"},
		},
		{
			name:  "compact, with an unlisted get_products",
			trial: of(on(compact(), "get_products", payload(object{"products": oneProduct()}))),
			want:  want{"ceiling": 4, "#list_products": 0},
		},
		{
			name: "compact only",
			trial: of(compact().With(func(s *seller) {
				s.Products = append(s.Products, fixtures.FullProduct("b", "B"))
				s.PageSize = 1
			})),
			want: want{
				"ceiling":             3,
				"possible":            5,
				"products":            2,
				"scope":               "catalogue",
				"cancellation_policy": "unknown",
				"#get_products":       1,
			},
		},
		{name: "a library's default hints", trial: of(full(func(s *seller) {
			listing := s.Listing(false)
			for _, tool := range listing {
				tool["annotations"] = object{"readOnlyHint": false, "destructiveHint": true}
			}
			on(s, "tools/list", result(object{"tools": listing}))
		})), want: want{"ceiling": 4, "read_only_hint": "unmet", "says": "a library's default"}},
		{
			name: "odd tools",
			trial: answering("tools/list", result(object{"tools": []any{
				7, nil, object{"name": 3}, object{
					"name":        "odd",
					"inputSchema": "x",
					"annotations": object{"readOnlyHint": "yes"},
				}, tools[1], tools[2], tools[3], tools[7],
			}})),
			want: rung4,
		},
		{
			name:  "a product tool hidden from strangers",
			trial: of(fixtures.Full().Without("get_products").With(lockCatalogue)),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "declared, but not there",
			trial: of(fixtures.Full().Without("get_products")),
			want:  want{"status": "not_a_seller"},
		},
		{
			name:  "no product tool",
			trial: of(fixtures.Governor(30)),
			want:  want{"status": "not_a_seller", "possible": 0, "#get_products": 0},
		},
	})
}
