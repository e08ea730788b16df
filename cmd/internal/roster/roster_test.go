package roster

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/shopspring/decimal"

	"rungcheck/cmd/internal/secrets"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
)

func TestARowTakesNoCredentialMeantForAnother(t *testing.T) {
	secret := probe.Credentials{Token: "0123456789"}
	defaults := Defaults{Request: probe.Request{
		Credentials:           secret,
		Account:               "acct_1",
		Governance:            "ours.example/mcp",
		GovernanceCredentials: secret,
	}}
	for governance, kept := range map[string]bool{
		"":                           true,
		"https://ours.example/other": true,
		"https://theirs.example/mcp": false,
	} {
		listing := discovery.Listing{URL: "https://sales.example/mcp", Governance: governance}
		job, err := defaults.Job(Row{Listing: listing})
		if err != nil {
			t.Fatal(err)
		}
		r := job.Request
		if r.Credentials.Secret() || r.Account != "" || r.GovernanceCredentials.Secret() != kept {
			t.Errorf("governance %q: %+v", governance, r)
		}
	}
}

func TestASecretNamedForTwoOriginsGoesToNeither(t *testing.T) {
	row := func(address string, spec auth.Spec) Row {
		return Row{Listing: discovery.Listing{URL: address, Auth: spec}}
	}
	both := auth.Secret{Env: "BOTH"}
	own := auth.Spec{Token: auth.Secret{Env: "OWN"}}
	defaults := Defaults{Store: secrets.Store{Getenv: func(string) string { return "0123456789" }}}
	jobs, problems := defaults.Jobs([]Row{
		row("https://north.example/mcp", auth.Spec{Token: both}),
		row("https://south.example/mcp", auth.Spec{Headers: []auth.Header{{Name: "X-Key", Secret: both}}}),
		row("https://east.example/a/mcp", own),
		row("https://east.example/b/mcp", own),
	})
	if len(jobs) != 2 || len(problems) != 2 {
		t.Fatalf("%d jobs, and the problems %v", len(jobs), problems)
	}
	for _, problem := range problems {
		if !strings.Contains(problem.Error(), "BOTH is also named for another host") {
			t.Error(problem)
		}
	}
}

func TestARowsBuyIsLaidOverTheDefaults(t *testing.T) {
	given := &evidence.Budget{Amount: "1000", Currency: "USD", FlightDays: 30, UnnoticedDays: 5}
	onlyDays := &evidence.Budget{FlightDays: 14}
	amount := decimal.NewNullDecimal(decimal.NewFromInt(500))
	for name, test := range map[string]struct {
		defaults *evidence.Budget
		buy      discovery.Buy
		want     *evidence.Budget
	}{
		"neither":            {nil, discovery.Buy{FlightDays: 10}, nil},
		"days and no amount": {onlyDays, discovery.Buy{}, nil},
		"the default":        {given, discovery.Buy{}, given},
		"the default's days": {
			onlyDays,
			discovery.Buy{Budget: amount},
			&evidence.Budget{Amount: "500", FlightDays: 14},
		},
		"the row's own": {
			given,
			discovery.Buy{Budget: amount, Currency: "EUR", FlightDays: 10},
			&evidence.Budget{Amount: "500", Currency: "EUR", FlightDays: 10, UnnoticedDays: 5},
		},
		"not another amount's currency": {
			given,
			discovery.Buy{Budget: amount},
			&evidence.Budget{Amount: "500", FlightDays: 30, UnnoticedDays: 5},
		},
	} {
		got := Defaults{Options: evidence.Options{Budget: test.defaults}}.options(test.buy)
		if diff := cmp.Diff(test.want, got.Budget); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
