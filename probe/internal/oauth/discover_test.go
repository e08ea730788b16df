package oauth

import (
	"net/url"
	"testing"
)

func TestWhichHostsAreTheSellersOwnSite(t *testing.T) {
	for _, tc := range []struct {
		issuer, agent string
		want          bool
	}{
		{"id.seller.example", "sales.seller.example", true},
		{"ID.Seller.example", "seller.example", true},
		{"127.0.0.1", "127.0.0.1", true},
		{"id.other.example", "sales.seller.example", false},
		{"seller.example.other.example", "seller.example", false},
		{"one.co.uk", "two.co.uk", false},
		{"one.github.io", "two.github.io", false}, // tenants of one host
		{"198.51.0.1", "203.0.0.1", false},
	} {
		if sameSite(tc.issuer, tc.agent) != tc.want {
			t.Errorf("sameSite(%s, %s) is not %v", tc.issuer, tc.agent, tc.want)
		}
	}
}

func TestADiscoveredAddressMustUseHTTPS(t *testing.T) {
	finder := &Finder{Agent: &url.URL{Scheme: "https", Host: "sales.example"}}
	for address, want := range map[string]bool{
		"https://id.example/token":      true,
		"http://id.example/token":       false,
		"http://localhost/token":        false,
		"https://user@id.example/token": false,
		"/token":                        false,
	} {
		if _, err := finder.Parse(address); (err == nil) != want {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

func TestTheMetadataThatAChallengeNames(t *testing.T) {
	const address = "https://sales.example/meta"
	for challenge, want := range map[string]string{
		`Bearer realm="a", resource_metadata="` + address + `", scope="read"`: address,
		`Bearer resource_metadata=` + address + `, scope=read`:                address,
		`Bearer realm="a"`: "",
	} {
		if got := Challenge(challenge).MetadataAddress(); got != want {
			t.Errorf("%s names %q", challenge, got)
		}
	}
}
