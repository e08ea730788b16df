package identity

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/redact"
)

const (
	north   = "https://sales.example/mcp?agent=north-media-group-us"
	south   = "https://sales.example/mcp?agent=south-media-group-us"
	keyed   = "https://sales.example/token/0f1e2d3c4b5a69788796a5b4c3d2e1f0/mcp"
	rotated = "https://sales.example/token/a0b1c2d3e4f5a6b7c8d9e0f1a2b3c4d5/mcp"
)

func TestComparingAddresses(t *testing.T) {
	for _, tc := range []struct {
		name, a, b string
		want       Match
	}{
		{"spelling", "HTTPS://Sales.Example:443/mcp/", " sales.example/mcp", Same},
		{"order of the query", "sales.example/?a=1&b=2", "sales.example?b=2&a=1", Same},
		{"a user and password", "https://buyer:pw@sales.example/mcp", "sales.example/mcp", Same},
		{"redacted and real", redact.URL(north), north, Same},
		{"a key under another spelling of the host", strings.Replace(keyed, "sales", "SALES", 1), keyed, Same},
		{"another host", "north.example/mcp", "south.example/mcp", OtherAddress},
		{"another path", "sales.example/north", "sales.example/south", OtherAddress},
		{"another plain value", "sales.example/?tenant=a", "sales.example/?tenant=b", OtherAddress},
		{"another hidden value", north, south, OtherKey},
		{"another hidden value, redacted", redact.URL(north), south, OtherKey},
		{"another short hidden value", "sales.example/?t=north", "sales.example/?t=south", OtherKey},
		{"a rotated key", keyed, rotated, OtherKey},
		{"hidden without a fingerprint", "https://sales.example/mcp?agent=REDACTED", north, Compatible},
		{"hidden without a fingerprint, in a path", "sales.example/token/REDACTED/mcp", keyed, Compatible},
		{"hidden without a fingerprint, under another name", "sales.example/mcp?key=REDACTED", north, OtherAddress},
		{"hidden without a fingerprint, elsewhere", "other.example/mcp?agent=REDACTED", north, OtherAddress},
		{"no address", "", north, OtherAddress},
	} {
		a := New(tc.a, "", "")
		b := New(tc.b, "", "")
		if a.Compare(b) != tc.want || b.Compare(a) != tc.want {
			t.Errorf("%s: %v and %v give %d, want %d", tc.name, a, b, a.Compare(b), tc.want)
		}
		if (a == b) != (tc.want == Same) || SameAddress(tc.a, tc.b) != tc.want.Agrees() {
			t.Errorf("%s: the ways to compare disagree", tc.name)
		}
		if tc.want == Compatible && !a.Vague() {
			t.Errorf("%s: %v is not vague", tc.name, a)
		}
	}
}

func TestTenantsAndAccountsTellSellersApart(t *testing.T) {
	probed := New(north, "blue", "a1")
	for other, want := range map[Seller]Match{
		New(north, "blue", "a1"):         Same,
		New(north, "red", "a1"):          OtherTenant,
		New(north, "", "a1"):             OtherTenant,
		New(north, "blue", "a2"):         OtherAccount,
		New(north, "red", "").Or(probed): OtherTenant,
		New(south, "", "").Or(probed):    OtherKey,
	} {
		if got := other.Compare(probed); got != want {
			t.Errorf("%v gives %d, want %d", other, got, want)
		}
	}
	if got := New(north, "", "").Or(probed); got != probed {
		t.Errorf("a file that names only the address is for %v", got)
	}
}

func FuzzARedactedAddressKeepsItsIdentity(f *testing.F) {
	f.Add("https://a:b@sales.example/sk_live_0123456789/x;key=1?key=v&tenant=t#f")
	f.Add(keyed)
	f.Fuzz(func(t *testing.T, address string) {
		if strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return
		}
		if got, want := New(redact.URL(address), "", ""), New(address, "", ""); got != want {
			t.Errorf("%q is %v, but %v once redacted", address, want, got)
		}
	})
}

func TestATenantChosenByAnyHeader(t *testing.T) {
	for tenant, header := range map[string]http.Header{
		"north":                          {"X-Adcp-Tenant": {"north"}},
		"Authorization: x":               {"X-Adcp-Tenant": {"Authorization: x"}},
		"X-Org: 7; X-Publisher-Id: blue": {"X-Publisher-Id": {"blue"}, "X-Org": {"7"}},
	} {
		if got := TenantIn(header); got != tenant {
			t.Errorf("%v chooses %q", header, got)
		}
		if diff := cmp.Diff(header, TenantHeaders(tenant)); diff != "" {
			t.Errorf("%q: %s", tenant, diff)
		}
	}
	if got := TenantIn(http.Header{"X-Region": {"eu"}, "X-Org-Id": {redact.Redacted}}); got != "" {
		t.Errorf("a region and a secret choose %q", got)
	}
}
