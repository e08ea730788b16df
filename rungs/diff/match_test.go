package diff_test

import (
	"fmt"
	"slices"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs/diff"
)

type sellers = []diff.Seller

const (
	addressA = "https://a.example/mcp"
	addressB = "https://b.example/mcp"
	none     = diff.NoPartner
)

func at(address string) diff.Seller { return diff.Seller{Target: redact.URL(address)} }

func seenAs(identity evidence.Identity) diff.Seller {
	return diff.Seller{Target: addressA, Identity: identity}
}

func row(key, name string) diff.Seller {
	return diff.Seller{Target: addressA, Key: key, Name: name, ListedAs: name}
}

func answeredBy(endpoint string, seller diff.Seller) diff.Seller {
	seller.Endpoint = endpoint
	return seller
}

func withName(name string, seller diff.Seller) diff.Seller {
	seller.Name = name
	return seller
}

func TestMatch(t *testing.T) {
	plain := at(addressA)
	one := seenAs(evidence.Identity{Brand: "one.example"})
	two := seenAs(evidence.Identity{Brand: "two.example"})
	signedIn := seenAs(evidence.Identity{Credentials: "bearer token"})
	north := at(addressA + "?agent=north-media-group-us")
	south := at(addressA + "?agent=south-media-group-us")
	vague := at(addressA + "?agent=REDACTED") // as release 0.1.0 stored either
	for _, test := range []struct {
		name     string
		old, new sellers
		want     []int
	}{
		{"another spelling", sellers{at(addressB), plain}, sellers{at("https://A.example:443/mcp/")}, []int{1}},
		{"the endpoint", sellers{answeredBy(addressA, at("https://a.example"))}, sellers{plain}, []int{0}},
		{"the target before the endpoint", sellers{answeredBy(addressA, plain), answeredBy(addressA, at(addressB))},
			sellers{withName("Renamed", answeredBy(addressA, at(addressB)))}, []int{1}},
		{"another address", sellers{plain}, sellers{at(addressB)}, []int{none}},
		{"twice", sellers{plain, plain}, sellers{plain, plain, plain}, []int{0, 1, none}},

		{"brands", sellers{one, two}, sellers{two, one}, []int{1, 0}},
		{"another brand", sellers{one}, sellers{two}, []int{none}},
		{"a brand added", sellers{plain}, sellers{one}, []int{0}},
		{"two brands added", sellers{plain}, sellers{one, two}, []int{none, none}},
		{"a tenant added", sellers{plain}, sellers{seenAs(evidence.Identity{Tenant: "north"})}, []int{none}},
		{"with and without credentials", sellers{plain, signedIn}, sellers{signedIn, plain}, []int{1, 0}},

		{"agents on one platform", sellers{north, south}, sellers{south, north}, []int{1, 0}},
		{"one agent for another", sellers{north}, sellers{south}, []int{none}},
		{"agents behind one endpoint", sellers{answeredBy(addressB, north)}, sellers{answeredBy(addressB, south)},
			[]int{none}},
		{"short names behind one endpoint", sellers{answeredBy(addressB, at(addressA+"?agent=n"))},
			sellers{answeredBy(addressB, at(addressA+"?agent=s"))}, []int{none}},
		{"a vague address", sellers{vague}, sellers{north}, []int{0}},
		{"a vague address with rivals", sellers{vague}, sellers{north, south}, []int{none, none}},
		{"a vague address of another name", sellers{withName("N", vague)}, sellers{withName("S", south)}, []int{none}},
		{"vague addresses with names", sellers{withName("N", vague), withName("S", vague)},
			sellers{withName("S", south), withName("N", north)}, []int{1, 0}},
		{"a key in the name", sellers{withName("N (REDACTED)", vague), withName("S (zq7)", vague)},
			sellers{withName("S (REDACTED-b4)", south), withName("N (REDACTED-39)", north)}, []int{1, 0}},

		{"rows", sellers{row("1", ""), row("2", "")}, sellers{row("2", ""), row("1", "")}, []int{1, 0}},
		{"a row renamed", sellers{row("1", "N")}, sellers{row("1", "North")}, []int{0}},
		{"a row edited", sellers{row("1", ""), row("2", "")}, sellers{row("3", ""), row("1", "")}, []int{1, 0}},
		{"named rows edited", sellers{row("1", "N"), row("2", "S")}, sellers{row("3", "S"), row("4", "N")},
			[]int{1, 0}},
		{"nameless rows edited", sellers{row("1", ""), row("2", "")}, sellers{row("3", ""), row("4", "")},
			[]int{none, none}},
		{"one row for another", sellers{row("1", "N")}, sellers{row("2", "S")}, []int{none}},
		{"a file and two rows", sellers{plain}, sellers{row("1", ""), row("2", "")}, []int{none, none}},
	} {
		if got := diff.Match(test.old, test.new); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestMatchFindsEveryAgentOfAPlatformAfterAllRowsAreEdited(t *testing.T) {
	var old, new sellers
	for i := range 1000 {
		seller := at(fmt.Sprintf("%s?agent=regional-media-group-%04d", addressA, i))
		seller.Key = fmt.Sprint("old", i)
		old = append(old, seller)
		seller.Key = fmt.Sprint("new", i)
		seller.Credentials = "bearer token"
		new = append(new, seller)
	}
	for i, partner := range diff.Match(old, new) {
		if partner != i {
			t.Fatalf("seller %d is paired with %d", i, partner)
		}
	}
}
