package redact

import (
	"net/url"
	"strings"
	"testing"
)

const hexKey = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"

// masked shows each placeholder as *, and as ** if it has a fingerprint.
func masked(text string) string {
	return replacePlaceholders(text, func(placeholder string) string {
		if placeholder == Redacted {
			return "*"
		}
		return "**"
	})
}

func TestWhatIsHiddenInAnAddress(t *testing.T) {
	for _, tc := range []struct {
		address, want string
		hasKey        bool
	}{
		{"https://buyer:pa@ss@sales.example/mcp#frag", "https://sales.example/mcp", true},
		{"sales.example/mcp?t=abc&tenant=blue&x", "sales.example/mcp?t=**&tenant=blue&x", true},
		{"sales.example/?shop=northwind&id=a1b2c3d4e5f6", "sales.example/?shop=northwind&id=**", true},
		{"sales.example/?opaquekey123", "sales.example/?**", true},
		{"sales.example/?WnE4TG00UnY3WHkyQWI5Qw==", "sales.example/?**", true},
		{"sales.example/mcp?tenant_token=a&limit=5", "sales.example/mcp?tenant_token=**&limit=5", true},
		{"sales.example/mcp?tenant=blue;key=abc", "sales.example/mcp?tenant=blue;key=**", true},
		{"sales.example/mcp?password=hunter2&pin=1234", "sales.example/mcp?password=*&pin=*", true},
		{"sales.example/sk_live_0123456789abc/mcp", "sales.example/**/mcp", true},
		{"sales.example/token/" + hexKey + "/mcp", "sales.example/token/**/mcp", true},
		{"sales.example/api-key/opensesame/mcp", "sales.example/api-key/**/mcp", true},
		{"sales.example/mcp;api_key=abc;v=2", "sales.example/mcp;api_key=**;v=2", true},
		{"sales.example/key=abc/mcp", "sales.example/key=**/mcp", true},
		{"sales.example/" + hexKey + "/mcp", "sales.example/**/mcp", false},
		{"sales.example/s/Zq8-Lm4_Rv7Xy2-Ab9Cd/mcp", "sales.example/s/**/mcp", false},
		{"sales.example/u/3f2a9c1e-7b4d-4e8a-9c3b-1d2e3f4a5b6c", "sales.example/u/**", false},
		{"sales.example/tenants/" + hexKey, "sales.example/tenants/" + hexKey, false},
		{"sales.example/north-media-group-2027/mcp", "sales.example/north-media-group-2027/mcp", false},
		{"sales.example/.well-known/agent-card.json", "sales.example/.well-known/agent-card.json", false},
		{"id.example/oauth2/v1/token", "id.example/oauth2/v1/token", false},
		{"sales.example/key/mcp?keywords=news", "sales.example/key/mcp?keywords=news", false},
		{"sales.example/mcp?key=REDACTED", "sales.example/mcp?key=*", false},
	} {
		got := URL(tc.address)
		if masked(got) != tc.want || HasKey(tc.address) != tc.hasKey {
			t.Errorf("%s gives %s, and has a key: %t", tc.address, got, HasKey(tc.address))
		}
		if URL(got) != got || HasKey(got) {
			t.Errorf("%s gives %s when redacted again", got, URL(got))
		}
	}
}

// Stored files hold fingerprints, so these may never change.
func TestFingerprintsAreStable(t *testing.T) {
	const want = "https://sales.example/token/REDACTED-84acd64c/mcp?t=REDACTED-b1"
	if got := URL("https://sales.example/token/" + hexKey + "/mcp?t=north"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFingerprintDoesNotGiveAwayAShortSecret(t *testing.T) {
	shown := URL("sales.example/?code=75000")
	candidates := 0
	for _, guess := range numbers(70_000, 80_000) {
		if URL("sales.example/?code="+guess) == shown {
			candidates++
		}
	}
	if candidates < 20 {
		t.Errorf("only %d of 10,000 guesses fit %s", candidates, shown)
	}
}

func TestOneKeyCannotBeFollowedBetweenSellers(t *testing.T) {
	_, north, _ := strings.Cut(URL("north.example/?key="+hexKey), "=")
	_, south, _ := strings.Cut(URL("south.example/?key="+hexKey), "=")
	if north == south {
		t.Errorf("both show %s", north)
	}
}

func TestAStrangersAddress(t *testing.T) {
	if got := WithoutKeys("sales.example/mcp?key=abc&tenant=blue"); got != "sales.example/mcp?tenant=blue" {
		t.Errorf("got %s", got)
	}
	if got := WithoutKeys("https://sales.example/mcp?key=abc"); got != "https://sales.example/mcp" {
		t.Errorf("got %s", got)
	}
}

func TestAddressesInFreeText(t *testing.T) {
	const text = "seller: \"https://sales.example/token/" + hexKey + "/mcp\"\r\n" +
		"source: https://a.example/terms#p2 and/or 10%\n"
	want := strings.Replace(text, hexKey, "**", 1)
	if got := URLsIn(text); masked(got) != want {
		t.Errorf("got %q", got)
	}
}

func FuzzURL(f *testing.F) {
	f.Add("https://a:b@sales.example/sk_live_0123456789/x;key=1?key=v&tenant=t#f")
	f.Fuzz(func(t *testing.T, address string) {
		once := URL(address)
		if u, err := url.Parse(once); err == nil && u.Scheme != "" && u.User != nil {
			t.Errorf("%q keeps its user", address)
		}
		if twice := URL(once); twice != once {
			t.Errorf("%q gives %q, and then %q", address, once, twice)
		}
	})
}
