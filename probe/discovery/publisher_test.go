package discovery

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	ownAdagents = "https://pub.example" + adagentsPath
	ownBrand    = "https://pub.example" + brandPath
	ownAdsTxt   = "https://pub.example/ads.txt"
	netAdagents = "https://net.example" + adagentsPath
	hosted      = "https://cdn.example/file.json"

	oneAgent  = `{"authorized_agents":[{"url":"https://a.example","authorization_type":"property_tags","property_tags":["all"]}]}`
	oneBrand  = `{"house":{"name":"Pub"},"agents":[{"type":"sales","url":"https://b.example"},{"type":"brand","url":"https://x.example"}]}`
	toHosted  = `{"authoritative_location":"` + hosted + `"}`
	portfolio = `{"house":{"name":"House","agents":[{"type":"sales","url":"https://a.example"}]},"brands":[
		{"names":[{"en":"Pub"}],"properties":[{"identifier":"pub.example"}],"agents":[{"type":"sales","url":"https://b.example"}]},
		{"properties":[{"identifier":"sister.example"}],"agents":[{"type":"sales","url":"https://c.example"}]}]}`
	network = `{"properties":[
		{"property_id":"p","tags":["ours"],"publisher_domain":"pub.example"},
		{"property_id":"o","tags":["theirs"],"publisher_domain":"other.example"},
		{"property_id":"u","tags":["open"]}],
	"authorized_agents":[
		{"url":"https://a.example","authorization_type":"property_ids","property_ids":["p"]},
		{"url":"https://b.example","authorization_type":"property_tags","property_tags":["ours"]},
		{"url":"https://c.example","authorization_type":"publisher_properties","publisher_properties":[{"publisher_domains":["z.example","PUB.example"]}]},
		{"url":"https://d.example","authorization_type":"inline_properties","properties":[{"name":"Any"}]},
		{"url":"https://e.example","authorization_type":"property_tags","property_tags":["open"]},
		{"url":"https://f.example","authorization_type":"property_tags","property_tags":["theirs"]},
		{"url":"https://g.example","authorization_type":"publisher_properties","publisher_properties":[{"publisher_domains":["other.example"]}]}]}`
)

func padded(file string, size int) string { return file + strings.Repeat(" ", size) }

func TestPublisherAgents(t *testing.T) {
	tests := []struct {
		name     string
		web      web
		want     string // the first letter of each agent's host
		problems int
	}{
		{"own file", web{ownAdagents: network}, "abcdefg", 0},
		{"both files", web{ownAdagents: oneAgent, ownBrand: portfolio}, "abc", 0},
		{"types and dates", web{ownAdagents: `{"authorized_agents":[
			{"url":"https://a.example"},
			{"url":"https://s.example","authorization_type":"signal_ids"},
			{"url":"https://s.example","authorization_type":"signal_tags"},
			{"url":"https://u.example","authorization_type":"new"},
			{"url":"https://o.example","effective_until":"2001-01-01T00:00:00Z"},
			{"url":"https://f.example","effective_from":"2999-01-01T00:00:00Z"},
			{"url":"https://b.example","effective_from":"2001-01-01T00:00:00Z","effective_until":"2999-01-01T00:00:00Z"},
			{"url":"file:///x"}, 7]}`}, "ab", 3},
		{"three redirects", web{ownAdagents: "→ https://www.pub.example/1", "https://www.pub.example/1": "→ /2", "https://www.pub.example/2": "→ /3", "https://www.pub.example/3": oneAgent}, "a", 0},
		{"large hosted file", web{ownAdagents: toHosted, hosted: padded(oneAgent, maxWellKnownBytes)}, "a", 0},
		{"shared hosted file", web{ownAdagents: toHosted, hosted: network}, "abcde", 0},
		{"manager", web{ownAdsTxt: "x.example, 1, DIRECT\r\nMANAGERDOMAIN=old.example\r\nManagerDomain = net.example, US\r\nMANAGERDOMAIN=no.example #NOAGENTS\r\nMANAGERDOMAIN=pub.example\r\nMANAGERDOMAIN=https://url.example", netAdagents: network}, "abc", 0},
		{"manager after S3", web{ownAdagents: "S3", ownAdsTxt: "→ https://cdn.example/ads", "https://cdn.example/ads": "managerdomain=net.example", netAdagents: toHosted, hosted: network}, "abc", 0},
		{"brand alone", web{ownBrand: oneBrand}, "b", 0},
		{"one file broken", web{ownAdagents: "500", ownBrand: oneBrand}, "b", 1},
		{"house", web{ownBrand: `{"house":"house.example"}`, "https://house.example" + brandPath: toHosted, hosted: portfolio}, "ab", 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			result, err := ResolvePublisher(t.Context(), tt.web, "https://PUB.example/news?x=1")
			got := ""
			for _, l := range result.Sellers {
				got += l.URL[len("https://"):][:1]
			}
			if err != nil || got != tt.want || len(result.Problems) != tt.problems {
				t.Errorf("got %q, %v, %v; want %q and %d problems", got, result.Problems, err, tt.want, tt.problems)
			}
		})
	}
}

func TestPublisherListings(t *testing.T) {
	got, err := ResolvePublisher(t.Context(), web{ownAdagents: oneAgent, ownBrand: portfolio}, "pub.example")
	want := Result{Sellers: []Listing{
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
	for i := range MaxPublisherAgents + 1 {
		crowd = append(crowd, fmt.Sprintf(`{"url":"https://a.example/%d"}`, i))
	}
	const manager = "MANAGERDOMAIN=net.example"
	tests := []struct {
		name   string
		web    web
		want   string
		absent bool
	}{
		{"no files", web{}, "adagents.json does not exist", true},
		{"empty list", web{ownAdagents: `{"authorized_agents":[]}`}, "adagents.json names no sales agent", true},
		{"signals only", web{ownAdagents: `{"authorized_agents":[{"url":"https://a.example","authorization_type":"signal_ids"}]}`}, "for signals", true},
		{"revoked", web{ownAdagents: toHosted, hosted: `{"revoked_publisher_domains":[{"publisher_domain":"pub.example"}],` + network[1:]}, "revoked", true},
		{"manager does not name it", web{ownAdsTxt: manager, netAdagents: oneAgent}, "does not stand in", true},
		{"manager's manager", web{ownAdsTxt: manager, "https://net.example/ads.txt": "MANAGERDOMAIN=cdn.example", "https://cdn.example" + adagentsPath: network}, "does not stand in", true},
		{"no manager after 403", web{ownAdagents: "403", ownAdsTxt: manager, netAdagents: network}, "HTTP 403", false},
		{"no manager after a web page", web{ownAdagents: "<html>", ownAdsTxt: manager, netAdagents: network}, "not a JSON object", false},
		{"one empty, one unseen", web{ownAdagents: `{"authorized_agents":[]}`, ownBrand: "down"}, "connection refused", false},
		{"other JSON", web{ownAdagents: `{}`}, `no "authorized_agents"`, false},
		{"bad URL", web{ownAdagents: `{"authorized_agents":[{"url":"https://me:SECRET@a.example"}]}`}, "user name or password", false},
		{"too many", web{ownAdagents: `{"authorized_agents":[` + strings.Join(crowd, ",") + `]}`}, "more than 1000 agents", false},
		{"too large", web{ownAdagents: padded(oneAgent, maxWellKnownBytes)}, "limit of 5 MiB", false},
		{"redirect leaves the domain", web{ownAdagents: "→ https://www.pub.example/1", "https://www.pub.example/1": "→ " + hosted, hosted: oneAgent}, "another domain", false},
		{"redirect to HTTP", web{ownAdagents: "→ http://pub.example/?SECRET"}, "not HTTPS", false},
		{"redirect loop", web{ownAdagents: "→ " + ownAdagents}, "more than 3 times", false},
		{"pointer to HTTP", web{ownAdagents: `{"authoritative_location":"http://127.0.0.1/x"}`}, "not HTTPS", false},
		{"pointer redirects", web{ownAdagents: toHosted, hosted: "→ /2", "https://cdn.example/2": oneAgent}, "no redirect", false},
		{"pointer to pointer", web{ownAdagents: toHosted, hosted: toHosted}, "second pointer", false},
		{"pointer to nothing", web{ownAdagents: toHosted, ownAdsTxt: manager, netAdagents: network}, "which does not exist", false},
		{"hosted file too large", web{ownAdagents: toHosted, hosted: padded(oneAgent, maxAuthoritativeBytes)}, "limit of 20 MiB", false},
		{"brand redirects", web{ownBrand: "→ https://www.pub.example/b", "https://www.pub.example/b": oneBrand}, "no redirect", false},
		{"brand loop", web{ownBrand: `{"house":"pub.example"}`}, "more than 3 pointers", false},
		{"brand too large", web{ownBrand: padded(oneBrand, maxBrandBytes)}, "limit of 256 KiB", false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := ResolvePublisher(t.Context(), tt.web, "pub.example")
			wantError(t, err, tt.want)
			if strings.HasPrefix(err.Error(), "pub.example names no sales agent") != tt.absent {
				t.Errorf("%v: says that none is named, want %t", err, tt.absent)
			}
		})
	}
}

func TestPublisherAddress(t *testing.T) {
	pages := web{
		"http://pub.example" + adagentsPath:        oneAgent,
		"https://one.github.io" + adagentsPath:     "→ https://two.github.io/",
		"http://127.0.0.1:8" + adagentsPath:        `{"authoritative_location":"http://cdn.example/"}`,
		"https://unreached.example" + adagentsPath: "down",
	}
	for publisher, want := range map[string]string{
		"http://pub.example": "only over HTTPS",
		"not a domain":       "give a domain",
		"one.github.io":      "another domain",
		"127.0.0.1:8":        "not HTTPS",
	} {
		_, err := ResolvePublisher(t.Context(), pages, publisher)
		wantError(t, err, want)
	}
	if _, err := ResolvePublisher(t.Context(), pages, "unreached.example"); !errors.Is(err, errDown) {
		t.Errorf("got %v, want the transport's error in its chain", err)
	}
}
