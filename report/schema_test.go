package report

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// strictSchema compiles the published schema with every object closed. The schema
// itself is open, so that a reader that uses it survives a new field.
func strictSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	text, err := os.ReadFile("../docs/scorecard.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	const object = `"type": "object",`
	closed := bytes.ReplaceAll(text, []byte(object), []byte(object+` "additionalProperties": false,`))
	if err := compiler.AddResource("scorecard.json", bytes.NewReader(closed)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("scorecard.json")
}

func TestOutputFitsThePublishedSchema(t *testing.T) {
	schema := strictSchema(t)
	validate := func(text string) error {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	governor := fixtures.Start(t, fixtures.Governor(30)).URL
	records := map[string]*evidence.Record{
		"no seller": docRecord(t, fixtures.Governor(30), probe.Request{}),
		"empty":     docRecord(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Products = nil }), probe.Request{}),
		"gone":      {Subject: evidence.Subject{Target: "https://sales.example/mcp"}},
	}
	for _, demo := range fixtures.Demos {
		request := probe.Request{Hygiene: true, Brief: "sport"}
		if demo.Governed {
			request.Governance = governor
		}
		records[demo.Name] = docRecord(t, demo.Seller(), request)
	}
	for name, record := range records {
		everything := docOptions(record)
		everything.Products = []string{"ctv_prime", "ctv_news", "absent"}
		everything.Release = "3.2"
		everything.Schemas = &evidence.SchemaCheck{
			Bundle:  "3.1",
			Checked: []string{"get_products"},
			Drifts:  []evidence.Drift{{Tool: "get_products", Count: 1}},
		}
		for _, options := range []evidence.Options{{}, everything} {
			if err := validate(docRender(t, "json", docScore(t, record, options), Options{})); err != nil {
				t.Errorf("%s: %#v", name, err)
			}
		}
	}
	good := docRender(t, "json", docScore(t, records["mixed"], evidence.Options{}), Options{})
	for old, bad := range map[string]string{
		`"partial"`:    `"new": 1, "partial"`,
		`"pointer"`:    `"new": 1, "pointer"`,
		`"ceiling": 1`: `"ceiling": null`,
	} {
		if validate(strings.Replace(good, old, bad, 1)) == nil {
			t.Errorf("the schema accepts %s", bad)
		}
	}
}

// This catches a new field that no fixture fills in.
func TestEveryFieldIsInThePublishedSchema(t *testing.T) {
	var walk func(path string, kind reflect.Type, schema *jsonschema.Schema)
	walk = func(path string, kind reflect.Type, schema *jsonschema.Schema) {
		switch {
		case schema.Ref != nil:
			walk(path, kind, schema.Ref)
		case schema.AnyOf != nil:
			walk(path, kind, schema.AnyOf[0])
		case kind.Implements(reflect.TypeFor[json.Marshaler]()):
			// It is stored in a form of its own, which the test above checks.
		case kind.Kind() == reflect.Pointer:
			walk(path, kind.Elem(), schema)
		case kind.Kind() == reflect.Slice:
			walk(path, kind.Elem(), schema.Items2020)
		case kind.Kind() == reflect.Struct:
			for _, field := range reflect.VisibleFields(kind) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if !field.IsExported() || field.Anonymous || name == "-" {
					continue
				}
				if property := schema.Properties[name]; property == nil {
					t.Errorf("add %s/%s (%s) to docs/scorecard.schema.json", path, name, field.Name)
				} else {
					walk(path+"/"+name, field.Type, property)
				}
			}
		}
	}
	walk("", reflect.TypeFor[rungs.Scorecard](), strictSchema(t))
}
