package publisher

import (
	"testing"

	"rungcheck/probe/discovery/internal/webtest"
)

// fuzzPublisher serves the fuzzed text at the given URLs of an otherwise fixed web.
func fuzzPublisher(f *testing.F, urls []string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		sites := pages{
			ownAdsTxt:                            "MANAGERDOMAIN=net.example",
			hosted:                               network,
			"https://cdn.example" + adagentsPath: network,
		}
		sites[urls[int(at)%len(urls)]] = text
		result, err := Resolve(t.Context(), sites, "pub.example")
		if (err == nil) == (len(result.Sellers) == 0) {
			t.Fatalf("want sellers or a reason, got %+v and %v", result, err)
		}
		webtest.CheckSellers(t, result)
	})
}

func FuzzAdagents(f *testing.F) {
	fuzzPublisher(f, []string{ownAdagents, netAdagents}, network, oneAgent, toHosted, "→ /x")
}

func FuzzBrand(f *testing.F) {
	fuzzPublisher(f, []string{ownBrand}, portfolio, oneBrand, toHosted, `{"house":"pub.example"}`)
}

func FuzzAdsTxt(f *testing.F) {
	fuzzPublisher(f, []string{ownAdsTxt}, severalManagers, "MANAGERDOMAIN=cdn.example, US # ok")
}
