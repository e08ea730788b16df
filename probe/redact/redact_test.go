package redact

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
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
		if got := URL(address); got != want {
			t.Errorf("URL(%s) = %s", address, got)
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
		if u, err := url.Parse(URL(address)); err == nil && u.Scheme != "" && u.User != nil {
			t.Errorf("%q keeps its user", address)
		}
		if !SameURL(address, address) {
			t.Errorf("%q is not itself", address)
		}
	})
}
