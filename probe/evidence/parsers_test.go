package evidence

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

func TestRedactURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://buyer:pa@ss@sales.example/mcp#frag":            "https://sales.example/mcp",
		"sales.example/mcp?t=abc&tenant=blue&x":                 "sales.example/mcp?t=REDACTED&tenant=blue&x",
		"https://sales.example/?shop=northwind&id=a1b2c3d4e5f6": "https://sales.example/?shop=northwind&id=REDACTED",
		"https://sales.example/?opaquekey123":                   "https://sales.example/?REDACTED",
		"https://sales.example/sk_live_0123456789abc/mcp":       "https://sales.example/REDACTED/mcp",
		"https://sales.example/mcp?tenant_token=a&limit=5":      "https://sales.example/mcp?tenant_token=REDACTED&limit=5",
	} {
		if got := RedactURL(address); got != want {
			t.Errorf("RedactURL(%s) = %s", address, got)
		}
	}
}

func TestReleasesAreOrderedAsSemanticVersions(t *testing.T) {
	got := Releases([]string{"3.0", "3.1-rc.10", "3", "3.1-beta.7", "3.10", "x", "3.1", "3.1-rc.9", "3.2-beta.5", "3.1"})
	if diff := cmp.Diff([]Release{"3.10", "3.2-beta.5", "3.1", "3.1-rc.10", "3.1-rc.9", "3.1-beta.7", "3.0"}, got); diff != "" {
		t.Error(diff)
	}
}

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
	record, err := ReadHAR(strings.NewReader("\ufeff" + foreignHAR(
		foreignEntry("https://mail.example/inbox", "{}", "private mail"), foreignEntry("https://sales.example/mcp", askProducts, someProducts))))
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if err := record.WriteHAR(&saved); err != nil || strings.Contains(saved.String(), "foreign-secret") || strings.Contains(saved.String(), "mail") {
		t.Errorf("%v, and saved %s", err, saved.String())
	}
	seen := Observe(record)
	if seen.Target != "https://sales.example/mcp" || seen.Identity.Anonymous() || !seen.Catalogue.Projected || seen.At.Hour() != 9 {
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
		if _, err := ReadHAR(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzRedactor(f *testing.F) {
	f.Add("s3cret/+token", `before \`, `after"`)
	f.Add(" leading space", "0", "")
	f.Add("looks%25escaped", "", "")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		if len(secret) < looseSecret || strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' }) || strings.ContainsAny(secret[:1]+secret[len(secret)-1:], Redacted+"0") {
			return // its ends could be made again from what replaces it
		}
		var r Redactor
		r.Add(secret)
		quoted, _ := json.Marshal(before + " " + secret + " " + after)
		var decoded string
		if err := json.Unmarshal([]byte(r.Text(string(quoted))), &decoded); err == nil && strings.Contains(decoded, secret) {
			t.Errorf("%q survives in %s", secret, quoted)
		}
		for _, form := range []string{secret, url.QueryEscape(secret)} {
			if got := r.Text(before + form + after); strings.Contains(got, form) && utf8.ValidString(before+after) || !utf8.ValidString(got) {
				t.Errorf("%q survives as %q", secret, got)
			}
		}
	})
}

func FuzzRedactURL(f *testing.F) {
	f.Add("https://a:b@sales.example/sk_live_0123456789/x?key=v&tenant=t#f")
	f.Fuzz(func(t *testing.T, address string) {
		if u, err := url.Parse(RedactURL(address)); err == nil && u.Scheme != "" && u.User != nil {
			t.Errorf("%q keeps its user", address)
		}
		if !SameURL(address, address) {
			t.Errorf("%q is not itself", address)
		}
	})
}

func FuzzEscape(f *testing.F) {
	f.Add("{\"a\":\"\\n\"}\r\n\x00é😀")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded string
		if err := json.Unmarshal([]byte(`"`+string(escape(nil, text))+`"`), &decoded); err != nil || decoded != text && utf8.ValidString(text) {
			t.Errorf("%q comes back as %q, %v", text, decoded, err)
		}
	})
}

func FuzzEvents(f *testing.F) {
	f.Add("one\ntwo", ": comment\r\n\r\n")
	f.Fuzz(func(t *testing.T, data, before string) {
		if data == "" || data[0] == '\n' || strings.Contains(data, "\r") {
			return
		}
		var last Event
		for last = range Events(before + "\n\ndata: " + strings.ReplaceAll(data, "\n", "\r\ndata: ") + "\n\n") {
			continue
		}
		if last.Data != data {
			t.Errorf("read %q, want %q", last.Data, data)
		}
	})
}

func FuzzParseJSON(f *testing.F) {
	f.Add(`{"a":[1,"x\"]",{"b":null}],"a":2}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parseJSON(text)
		var reference map[string]json.RawMessage
		if err != nil || !utf8.ValidString(text) || !root.IsObject() {
			return
		}
		if err := json.Unmarshal([]byte(root.Raw), &reference); err != nil {
			t.Fatalf("accepted %q: %v", text, err)
		}
		if want := string(reference["a"]); get(root, "a").Raw != want && want != "null" {
			t.Errorf("read %q from %q, want %q", get(root, "a").Raw, text, want)
		}
	})
}

func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"r":{"$ref":"#/$defs/a~1b"}},"$defs":{"a/b":{"allOf":[{"$ref":"#"},{"properties":{"paused":{"description":"x"},"accounts":{"items":{}}}}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parseJSON(text)
		if err != nil {
			root = gjson.Result{}
		}
		schema := readSchema(root, Place{})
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
		record, err := ReadHAR(strings.NewReader(text))
		if err != nil {
			return
		}
		var saved bytes.Buffer
		if err := record.WriteHAR(&saved); err != nil {
			t.Fatal(err)
		}
		again, err := ReadHAR(&saved)
		if err != nil || again.Digest() != record.Digest() || len(Observe(again).Catalogue.Products) != len(Observe(record).Catalogue.Products) {
			t.Errorf("it does not survive being saved: %v", err)
		}
	})
}
