package listing

import (
	"testing"

	"rungcheck/probe/auth"
)

func TestKeysAreThoseThatStoredSweepsHold(t *testing.T) {
	for want, seller := range map[string]Listing{
		"5a5e10b66218b9c340254111": {URL: "https://acme.example/mcp", Name: "Acme", Buy: Buy{FlightDays: 3}},
		"20a091c5b7f2c8a79823fa65": {URL: "https://acme.example/mcp?agent=north-media-group-us"},
		"ac56d7c7a9c2ff5e61ae8444": {URL: "https://acme.example/mcp?agent=south-media-group-us"},
		"8b161e91da714960cc302e15": {
			URL: "https://Bücher.example:443/A/", Brand: "Shoes.example", Operator: "agency.example", Account: "a1",
			Auth: auth.Spec{Token: auth.Secret{Env: "A_TOKEN"}},
		},
	} {
		if got := seller.Key(); got != want {
			t.Errorf("%s has the key %s, and release 0.1.0 gave it %s", seller.URL, got, want)
		}
	}
}

func TestAKeyCannotConfirmAGuessAtAPassword(t *testing.T) {
	right := Listing{URL: "https://acme.example/mcp?pin=4711"}
	wrong := Listing{URL: "https://acme.example/mcp?pin=4712"}
	if right.HasLastingKey() || right.Key() == right.keyAt(right.URL) || right.LooseKey() != wrong.LooseKey() {
		t.Error("a key that is stored can be made again from the password")
	}
	if right.Key() == wrong.Key() {
		t.Error("the two are taken for one seller")
	}
}

func TestEachWayInHasItsOwnKey(t *testing.T) {
	const url = "https://acme.example/mcp"
	seen := map[string]bool{Listing{URL: url}.Key(): true, Listing{URL: url, Tenant: "yes"}.Key(): true}
	for _, setting := range auth.Settings() {
		value := "yes"
		if setting == auth.ExtraHeader {
			value = "X-Desk: yes"
		}
		seller := Listing{URL: url}
		if err := seller.Auth.Set(setting, value); err != nil {
			t.Fatal(err)
		}
		seen[seller.Key()] = true
	}
	if want := len(auth.Settings()) + 2; len(seen) != want {
		t.Errorf("got %d keys, want %d", len(seen), want)
	}
}
