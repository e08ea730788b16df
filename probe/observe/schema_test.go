package observe

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
)

func TestTheArgumentsThatASchemaDeclares(t *testing.T) {
	const paused = `{"properties":{"paused":{}},"required":["paused"]}`
	for _, tc := range []struct {
		name, schema    string
		names, required []string
		cut             bool
	}{
		{name: "plain", schema: paused, names: []string{"paused"}, required: []string{"paused"}},
		{name: "hidden", schema: `{"type":"object","properties":{}}`},
		{name: "forbidden", schema: `{"properties":{"a":{"not":{}},"b":false,"c":true}}`, names: []string{"c"}},
		{
			name: "through a ref", schema: `{"$ref":"#/$defs/a~1b","$defs":{"a/b":` + paused + `}}`,
			names: []string{"paused"}, required: []string{"paused"},
		},
		{
			name: "in one alternative", schema: `{"oneOf":[` + paused + `,{"properties":{"plan_id":{}}}]}`,
			names: []string{"paused", "plan_id"},
		},
		{
			name: "in a nullable wrapper", schema: `{"properties":{"req":{"anyOf":[` + paused + `,{"type":"null"}]}}}`,
			names: []string{"paused"}, required: []string{"paused"},
		},
		{name: "a ref to itself", schema: `{"$ref":"#"}`},
		{name: "a ref to another file", schema: `{"$ref":"https://sales.example/a.json"}`, cut: true},
		{name: "a ref to nothing", schema: `{"$ref":"#/$defs/a"}`, cut: true},
	} {
		got := readSchema(gjson.Parse(tc.schema), evidence.Place{})
		if !slices.Equal(got.Names(), tc.names) || !slices.Equal(got.Required, tc.required) || got.Cut != tc.cut {
			t.Errorf("%s: declares %v, requires %v, cut: %t", tc.name, got.Names(), got.Required, got.Cut)
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"r":{"$ref":"#/$defs/a~1b"}},"$defs":{"a/b":{"allOf":[{"$ref":"#"},` +
		`{"properties":{"paused":{"description":"x"},"accounts":{"items":{}}}}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := lenient.Parse(text)
		schema := readSchema(root, evidence.Place{})
		for _, name := range schema.Names() {
			schema.Descriptions(name)
			schema.TypedItems(name)
			if !schema.Has(name) || len(schema.Arguments) > maxArguments {
				t.Errorf("%s is named, but not found", name)
			}
		}
	})
}
