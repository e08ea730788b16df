package observe

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
)

func foreignHAR(entries ...string) string {
	return `{"log":{"version":"1.2","creator":{"name":"proxy","version":"1"},"entries":[` + strings.Join(entries, ",") + `]}}`
}

func foreignEntry(address, request, reply string) string {
	quote := func(text string) string { quoted, _ := json.Marshal(text); return string(quoted) }
	return `{"startedDateTime":"2027-01-02T10:00:00+01:00","time":1,"request":{"method":"POST","url":"` + address +
		`","headers":[{"name":"authorization","value":"Bearer foreign-secret"}],"postData":{"text":` + quote(request) +
		`}},"response":{"status":200,"headers":[],"content":{"mimeType":"application/json","text":` + quote(reply) + `}}}`
}

const (
	askProducts  = `{"id":1,"method":"tools/call","params":{"name":"get_products","arguments":{"fields":["name"]}}}`
	someProducts = `{"id":1,"result":{"structuredContent":{"products":[{"product_id":"a","name":"foreign-secret"}]}}}`
)

func TestAnotherToolsRecordingIsCutDownAndRedacted(t *testing.T) {
	record, err := evidence.ReadHAR(strings.NewReader("\ufeff" + foreignHAR(
		foreignEntry("https://mail.example/inbox", "{}", "private mail"), foreignEntry("https://sales.example/mcp", askProducts, someProducts))))
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if err := record.WriteHAR(&saved); err != nil || strings.Contains(saved.String(), "foreign-secret") || strings.Contains(saved.String(), "mail") {
		t.Errorf("%v, and saved %s", err, saved.String())
	}
	seen := Observe(record)
	if seen.Target != "https://sales.example/mcp" || seen.Identity.Anonymous() || seen.Catalogue.Asked("allowed_actions") || seen.At.Hour() != 9 {
		t.Errorf("observed %+v", seen)
	}
}

func TestFilesThatAreNoEvidence(t *testing.T) {
	good := foreignEntry("https://sales.example/mcp", askProducts, someProducts)
	for text, want := range map[string]string{
		"":                     "empty or was cut short",
		foreignHAR(good)[:200]: "cut short",
		"%PDF-1.4":             "not a HAR file",
		`{"status":"scored"}`:  "no log.entries",
		`[1]`:                  "not a HAR file",
		foreignHAR():           "no MCP, A2A or AAMP calls",
		foreignHAR(good, strings.Replace(good, "/mcp", "/other/mcp", 1)):         "more than one agent",
		foreignHAR(foreignEntry("https://sales.example/mcp", askProducts, "")):   "without the replies' content",
		`{"log":{"_rungcheck":{"format_version":2},"entries":[{"time":"new"}]}}`: "upgrade rungcheck",
		`{"log":{"_rungcheck":{"format_version":1},"entries":[]}}`:               "no exchanges",
	} {
		if _, err := evidence.ReadHAR(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"r":{"$ref":"#/$defs/a~1b"}},"$defs":{"a/b":{"allOf":[{"$ref":"#"},{"properties":{"paused":{"description":"x"},"accounts":{"items":{}}}}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := lenient.Parse(text)
		if err != nil {
			root = gjson.Result{}
		}
		schema := readSchema(root, evidence.Place{})
		for _, name := range schema.Names() {
			if _, _ = schema.Descriptions(name), schema.TypedItems(name); !schema.Has(name) || len(schema.Arguments) > maxArguments {
				t.Errorf("%s is named, but not found", name)
			}
		}
	})
}

func FuzzReadHAR(f *testing.F) {
	f.Add(foreignHAR(foreignEntry("https://sales.example/mcp", askProducts, someProducts)))
	f.Fuzz(func(t *testing.T, text string) {
		record, err := evidence.ReadHAR(strings.NewReader(text))
		if err != nil {
			return
		}
		var saved bytes.Buffer
		if err := record.WriteHAR(&saved); err != nil {
			t.Fatal(err)
		}
		again, err := evidence.ReadHAR(&saved)
		if err != nil || again.Digest() != record.Digest() || len(Observe(again).Catalogue.Products) != len(Observe(record).Catalogue.Products) {
			t.Errorf("it does not survive being saved: %v", err)
		}
	})
}
