package mcpserver

import (
	"strings"
	"testing"

	"rungcheck/cmd/internal/roster"
	"rungcheck/probe/discovery"
)

func TestAnAddressChoosesTheOperatorsRow(t *testing.T) {
	listings := []discovery.Listing{
		{
			URL:        "https://one.example/mcp",
			TokenEnv:   "ONE",
			Answers:    "one.yaml",
			Governance: "https://ledger.example/mcp",
		},
		{URL: "https://host.example", TokenEnv: "HOST"},
		{URL: "https://host.example/a/mcp", TokenEnv: "A"},
		{URL: "https://tenants.example/mcp?tenant=a", TokenEnv: "TENANT_A"},
		{URL: "https://tenants.example/mcp?tenant=b", TokenEnv: "TENANT_B"},
		{URL: "https://brands.example/mcp", Brand: "acme.example", TokenEnv: "ACME"},
		{URL: "https://brands.example/mcp", Brand: "zeta.example", TokenEnv: "ZETA"},
		{URL: "https://keyed.example/mcp?key=sesame"},
	}
	var config Config
	for _, listing := range listings {
		config.Sellers = append(config.Sellers, roster.Row{Listing: listing})
	}
	for _, test := range []struct {
		given sellerArguments
		want  string
	}{
		{sellerArguments{URL: "ONE.example:443/mcp/"}, "https://one.example/mcp ONE one.yaml"},
		{sellerArguments{URL: "https://one.example/a2a"}, "https://one.example/a2a ONE"},
		{sellerArguments{URL: "https://one.example/mcp?tenant=b"}, "https://one.example/mcp?tenant=b ONE"},
		{sellerArguments{URL: "http://one.example/mcp"}, "http://one.example/mcp"},
		{sellerArguments{URL: "https://one.example:8443/mcp"}, "https://one.example:8443/mcp"},
		{sellerArguments{URL: "https://one.example.other.example/mcp"}, "https://one.example.other.example/mcp"},
		{sellerArguments{URL: "https://host.example/a/mcp"}, "https://host.example/a/mcp A"},
		{sellerArguments{URL: "https://host.example/a/mcp2"}, "https://host.example/a/mcp2 HOST"},
		{sellerArguments{URL: "https://host.example/a/mcp/../../b"}, "refused"},
		{sellerArguments{URL: "https://host.example/a/mcp/%2e%2E/.%2e/b"}, "refused"},
		{sellerArguments{URL: "https://host.example/a/mcp/%252e%252e/b"}, "refused"},
		{sellerArguments{URL: "https://host.example/a/mcp/..;/b"}, "refused"},
		{sellerArguments{URL: "https://host.example/a/mcp/..%5cb"}, "refused"},
		{sellerArguments{URL: "https://host.example/a%2fmcp"}, "refused"},
		{sellerArguments{URL: "https://host.example/%61/mcp"}, "https://host.example/a/mcp A"},
		{sellerArguments{URL: "https://tenants.example/mcp?tenant=b"}, "https://tenants.example/mcp?tenant=b TENANT_B"},
		{sellerArguments{URL: "https://tenants.example/mcp?tenant=c"}, "https://tenants.example/mcp?tenant=c"},
		{sellerArguments{URL: "https://brands.example/mcp", Brand: "Zeta.example"}, "https://brands.example/mcp ZETA"},
		{sellerArguments{URL: "https://brands.example/mcp"}, "refused"},
		{sellerArguments{URL: "https://brands.example/mcp", Brand: "third.example"}, "refused"},
		{sellerArguments{URL: "https://one.example/mcp", Governance: "https://lenient.example"}, "refused"},
		{sellerArguments{URL: "https://keyed.example/mcp"}, "https://keyed.example/mcp?key=sesame"},
	} {
		row, err := config.row(test.given)
		got := strings.TrimSpace(row.URL + " " + row.TokenEnv + " " + row.Answers)
		if err != nil {
			got = "refused"
		}
		if got != test.want {
			t.Errorf("%+v: got %q (%v), want %q", test.given, got, err, test.want)
		}
	}
}
