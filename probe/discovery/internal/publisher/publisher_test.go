package publisher

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/discovery/internal/webtest"
	"rungcheck/probe/discovery/listing"
)

type pages = webtest.Pages

const (
	ownAdagents = "https://pub.example" + adagentsPath
	ownBrand    = "https://pub.example" + brandPath
	ownAdsTxt   = "https://pub.example/ads.txt"
	netAdagents = "https://net.example" + adagentsPath
	hosted      = "https://cdn.example/file.json"

	oneAgent = `{"authorized_agents":[
		{"url":"https://a.example","authorization_type":"property_tags","property_tags":["all"]}]}`
	oneBrand = `{"house":{"name":"Pub"},"agents":[
		{"type":"sales","url":"https://b.example"},{"type":"brand","url":"https://x.example"}]}`
	toHosted  = `{"authoritative_location":"` + hosted + `"}`
	portfolio = `{"house":{"name":"House","agents":[{"type":"sales","url":"https://a.example"}]},"brands":[
		{"names":[{"en":"Pub"}],"properties":[{"identifier":"pub.example"}],
			"agents":[{"type":"sales","url":"https://b.example"}]},
		{"properties":[{"identifier":"sister.example"}],"agents":[{"type":"sales","url":"https://c.example"}]}]}`
	network = `{"properties":[
		{"property_id":"p","tags":["ours"],"publisher_domain":"pub.example"},
		{"property_id":"o","tags":["theirs"],"publisher_domain":"other.example"},
		{"property_id":"u","tags":["open"]}],
	"authorized_agents":[
		{"url":"https://a.example","authorization_type":"property_ids","property_ids":["p"]},
		{"url":"https://b.example","authorization_type":"property_tags","property_tags":["ours"]},
		{"url":"https://c.example","authorization_type":"publisher_properties",
			"publisher_properties":[{"publisher_domains":["z.example","PUB.example"]}]},
		{"url":"https://d.example","authorization_type":"inline_properties","properties":[{"name":"Any"}]},
		{"url":"https://e.example","authorization_type":"property_tags","property_tags":["open"]},
		{"url":"https://f.example","authorization_type":"property_tags","property_tags":["theirs"]},
		{"url":"https://g.example","authorization_type":"publisher_properties",
			"publisher_properties":[{"publisher_domains":["other.example"]}]}]}`
	severalManagers = "x.example, 1, DIRECT\r\nMANAGERDOMAIN=old.example\r\nManagerDomain = net.example, US\r\n" +
		"MANAGERDOMAIN=no.example #NOAGENTS\r\nMANAGERDOMAIN=pub.example\r\nMANAGERDOMAIN=https://url.example"
)

func padded(file string, size int) string { return file + strings.Repeat(" ", size) }

func TestPublisherAgents(t *testing.T) {
	tests := []struct {
		name     string
		web      pages
		want     string // the one-letter name in each agent's host
		problems int
	}{
		{"own file", pages{ownAdagents: network}, "abcdefg", 0},
		{"both files", pages{ownAdagents: oneAgent, ownBrand: portfolio}, "abc", 0},
		{"types and dates", pages{ownAdagents: `{"authorized_agents":[
			{"url":"https://a.example"},
			{"url":"https://s.example","authorization_type":"signal_ids"},
			{"url":"https://s.example","authorization_type":"signal_tags"},
			{"url":"https://u.example","authorization_type":"new"},
			{"url":"https://o.example","effective_until":"2001-01-01T00:00:00Z"},
			{"url":"https://f.example","effective_from":"2999-01-01T00:00:00Z"},
			{"url":"https://b.example","effective_from":"2001-01-01T00:00:00Z",
				"effective_until":"2999-01-01T00:00:00Z"},
			{"url":"file:///x"}, 7]}`}, "ab", 3},
		{"three redirects", pages{
			ownAdagents:                 "→ https://www.pub.example/1",
			"https://www.pub.example/1": "→ /2",
			"https://www.pub.example/2": "→ /3",
			"https://www.pub.example/3": oneAgent,
		}, "a", 0},
		{"large hosted file", pages{ownAdagents: toHosted, hosted: padded(oneAgent, maxWellKnownBytes)}, "a", 0},
		{"shared hosted file", pages{ownAdagents: toHosted, hosted: network}, "abcde", 0},
		{"manager", pages{ownAdsTxt: severalManagers, netAdagents: network}, "abc", 0},
		{"manager after S3", pages{
			ownAdagents:               webtest.MissingInS3,
			ownAdsTxt:                 "→ https://cdn.example/ads",
			"https://cdn.example/ads": "managerdomain=net.example",
			netAdagents:               toHosted,
			hosted:                    network,
		}, "abc", 0},
		{"brand alone", pages{ownBrand: oneBrand}, "b", 0},
		{"large brand file", pages{ownBrand: padded(oneBrand, 1<<20)}, "b", 0},
		{"one file broken", pages{ownAdagents: webtest.ServerError, ownBrand: oneBrand}, "b", 1},
		{"house", pages{
			ownBrand:                            `{"house":"house.example"}`,
			"https://house.example" + brandPath: toHosted,
			hosted:                              portfolio,
		}, "ab", 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			result, err := Resolve(t.Context(), tt.web, "https://PUB.example/news?x=1")
			got := ""
			for _, seller := range result.Sellers {
				got += strings.TrimSuffix(strings.TrimPrefix(seller.URL, "https://"), ".example")
			}
			if err != nil || got != tt.want || len(result.Problems) != tt.problems {
				t.Errorf("got %q, %v, %v; want %q and %d problems", got, result.Problems, err, tt.want, tt.problems)
			}
		})
	}
}

func TestPublisherListings(t *testing.T) {
	got, err := Resolve(t.Context(), pages{ownAdagents: oneAgent, ownBrand: portfolio}, "pub.example")
	want := listing.Result{Sellers: []listing.Listing{
		{URL: "https://a.example", Name: "House", Publisher: "pub.example"},
		{URL: "https://b.example", Name: "Pub", Publisher: "pub.example"},
		{URL: "https://c.example", Publisher: "pub.example"},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestPublisherWithoutAgents(t *testing.T) {
	var crowd []string
	for i := range maxAgents + 1 {
		crowd = append(crowd, fmt.Sprintf(`{"url":"https://a.example/%d"}`, i))
	}
	const manager = "MANAGERDOMAIN=net.example"
	tests := []struct {
		name   string
		web    pages
		want   string
		absent bool
	}{
		{"no files", pages{}, "adagents.json does not exist", true},
		{"empty list", pages{ownAdagents: `{"authorized_agents":[]}`}, "adagents.json names no sales agent", true},
		{"signals only", pages{
			ownAdagents: `{"authorized_agents":[{"url":"a.example","authorization_type":"signal_ids"}]}`,
		}, "for signals", true},
		{"revoked", pages{
			ownAdagents: toHosted,
			hosted:      `{"revoked_publisher_domains":[{"publisher_domain":"pub.example"}],` + network[1:],
		}, "revoked", true},
		{"manager does not name it", pages{ownAdsTxt: manager, netAdagents: oneAgent}, "does not stand in", true},
		{"manager's manager", pages{
			ownAdsTxt:                            manager,
			"https://net.example/ads.txt":        "MANAGERDOMAIN=cdn.example",
			"https://cdn.example" + adagentsPath: network,
		}, "does not stand in", true},
		{"no manager after 403", pages{
			ownAdagents: webtest.Forbidden,
			ownAdsTxt:   manager,
			netAdagents: network,
		}, "HTTP 403", false},
		{"no manager after a web page", pages{
			ownAdagents: "<html>",
			ownAdsTxt:   manager,
			netAdagents: network,
		}, "not a JSON object", false},
		{"one empty, one unseen", pages{
			ownAdagents: `{"authorized_agents":[]}`,
			ownBrand:    webtest.Down,
		}, "connection refused", false},
		{"other JSON", pages{ownAdagents: `{}`}, `no "authorized_agents"`, false},
		{"bad URL", pages{
			ownAdagents: `{"authorized_agents":[{"url":"https://me:SECRET@a.example"}]}`,
		}, "user name or password", false},
		{"too many", pages{
			ownAdagents: `{"authorized_agents":[` + strings.Join(crowd, ",") + `]}`,
		}, "limit of 1000 agents", false},
		{"too large", pages{ownAdagents: padded(oneAgent, maxWellKnownBytes)}, "limit of 5 MiB", false},
		{"redirect leaves the domain", pages{
			ownAdagents:                 "→ https://www.pub.example/1",
			"https://www.pub.example/1": "→ " + hosted,
			hosted:                      oneAgent,
		}, "another domain", false},
		{"redirect to HTTP", pages{ownAdagents: "→ http://pub.example/?SECRET"}, "not HTTPS", false},
		{"redirect loop", pages{ownAdagents: "→ " + ownAdagents}, "more than 3 times", false},
		{"pointer to HTTP", pages{
			ownAdagents: `{"authoritative_location":"http://127.0.0.1/x"}`,
		}, "not HTTPS", false},
		{"pointer redirects", pages{
			ownAdagents:             toHosted,
			hosted:                  "→ /2",
			"https://cdn.example/2": oneAgent,
		}, "no redirect", false},
		{"pointer to pointer", pages{ownAdagents: toHosted, hosted: toHosted}, "second pointer", false},
		{"pointer to nothing", pages{
			ownAdagents: toHosted,
			ownAdsTxt:   manager,
			netAdagents: network,
		}, "which does not exist", false},
		{"hosted file too large", pages{
			ownAdagents: toHosted,
			hosted:      padded(oneAgent, maxAuthoritativeBytes),
		}, "limit of 20 MiB", false},
		{"brand redirects", pages{
			ownBrand:                    "→ https://www.pub.example/b",
			"https://www.pub.example/b": oneBrand,
		}, "no redirect", false},
		{"ads.txt too large", pages{ownAdsTxt: padded(manager, maxWellKnownBytes)}, "limit of 5 MiB", false},
		{"a network that has dropped it", pages{
			ownAdagents: toHosted,
			hosted:      strings.NewReplacer("pub.", "x.", "PUB.", "x.").Replace(network),
		}, "lists only other publishers", true},
		{"a house that has sold it", pages{
			ownBrand:                            `{"house":"house.example"}`,
			"https://house.example" + brandPath: strings.ReplaceAll(portfolio, "pub.", "x."),
		}, "lists only other publishers", true},
		{"brand loop", pages{ownBrand: `{"house":"pub.example"}`}, "limit of 3 pointers", false},
		{"brand too large", pages{ownBrand: padded(oneBrand, maxBrandBytes)}, "limit of 2 MiB", false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := Resolve(t.Context(), tt.web, "pub.example")
			webtest.WantError(t, err, tt.want)
			if errors.Is(err, ErrNoAgents) != tt.absent {
				t.Errorf("%v: says that none is named, want %t", err, tt.absent)
			}
		})
	}
}

func TestPublisherAddress(t *testing.T) {
	sites := pages{
		"http://pub.example" + adagentsPath:        oneAgent,
		"https://one.github.io" + adagentsPath:     "→ https://two.github.io/",
		"http://127.0.0.1:8" + adagentsPath:        `{"authoritative_location":"http://cdn.example/"}`,
		"https://unreached.example" + adagentsPath: webtest.Down,
	}
	for publisher, want := range map[string]string{
		"http://pub.example": "only over HTTPS",
		"not a domain":       "give a domain",
		"one.github.io":      "another domain",
		"127.0.0.1:8":        "not HTTPS",
	} {
		_, err := Resolve(t.Context(), sites, publisher)
		webtest.WantError(t, err, want)
	}
	_, err := Resolve(t.Context(), sites, "unreached.example")
	if !errors.Is(err, webtest.ErrDown) {
		t.Errorf("got %v, want the transport's error in its chain", err)
	}
}
