package discovery

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// checkResult asserts what holds for the result of any input.
func checkResult(t *testing.T, result Result) {
	t.Helper()
	seen := map[string]bool{}
	for _, l := range result.Sellers {
		u, err := url.Parse(l.URL)
		if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || u.Fragment != "" {
			t.Fatalf("unusable URL %q: %v", l.URL, err)
		}
		if again, err := parseURL(l.URL); err != nil || again.String() != l.URL {
			t.Fatalf("%q reads back as %v, %v", l.URL, again, err)
		}
		if seen[l.Key()] {
			t.Fatalf("%q is listed twice", l.URL)
		}
		seen[l.Key()] = true
	}
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{
		"- @A # one\n[Beta](@B)\nlocalhost:80\n", "sep=;\nTitle\nname;url;token\n\"A;\n\"\"B\";@A?x;$a\n;;\n",
		"Acme\t@A\tACME_TOKEN\r\n", "|url|governance|\n|-|-|\n|bücher.example|[::1]|\n",
	} {
		f.Add(expand(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := Read(strings.NewReader(text))
		checkResult(t, result)
		messages := ""
		if err != nil {
			messages = err.Error()
		}
		for _, p := range result.Problems {
			messages += p.Error()
		}
		// Messages are made of fixed words and numbers, which hold none of these.
		if strings.ContainsAny(messages, "@\x1b\n") {
			t.Fatalf("a message repeats the input: %q", messages)
		}
	})
}

func FuzzRegistry(f *testing.F) {
	f.Add(savedRegistry)
	f.Add(`[{"type":"sales","mcp_endpoint":"a.example","compliance":{"verified_role_versions":"x"}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		result, err := parseRegistry(text)
		if err != nil {
			return
		}
		checkResult(t, result)
		records := gjson.Parse(text)
		if records.IsObject() {
			records = records.Get("agents")
		}
		counted := len(result.Sellers) + len(result.Governance) + len(result.Problems) + result.Duplicates
		for _, n := range result.Others {
			counted += n
		}
		if counted != len(records.Array()) {
			t.Fatalf("%d of %d records are accounted for", counted, len(records.Array()))
		}
	})
}

// fuzzPublisher serves the fuzzed text at the given URLs of an otherwise fixed web.
func fuzzPublisher(f *testing.F, urls []string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		pages := web{ownAdsTxt: "MANAGERDOMAIN=net.example", hosted: network, "https://cdn.example" + adagentsPath: network}
		pages[urls[int(at)%len(urls)]] = text
		result, err := ResolvePublisher(t.Context(), pages, "pub.example")
		if (err == nil) == (len(result.Sellers) == 0) {
			t.Fatalf("want sellers or a reason, got %+v and %v", result, err)
		}
		checkResult(t, result)
	})
}

func FuzzAdagents(f *testing.F) {
	fuzzPublisher(f, []string{ownAdagents, netAdagents}, network, oneAgent, toHosted, "→ /x")
}

func FuzzBrand(f *testing.F) {
	fuzzPublisher(f, []string{ownBrand}, portfolio, oneBrand, toHosted, `{"house":"pub.example"}`)
}

func FuzzAdsTxt(f *testing.F) {
	fuzzPublisher(f, []string{ownAdsTxt}, "a, b, DIRECT\nMANAGERDOMAIN=cdn.example, US # ok\nmanagerdomain=x.example #noagents")
}
