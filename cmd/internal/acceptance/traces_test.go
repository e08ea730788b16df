package acceptance

import (
	"bytes"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

// These tests are about what a read may leave behind at a seller. The harness also fails
// any test in which a brand and operator are sent as an account without leave.

const naturalKey = `{"brand":{"domain":"acme.example"},"operator":"agency.example"}`

// forAcme is a trial with a token, a brand and an operator.
func forAcme(s *seller) trial {
	tr := withToken(s)
	tr.request.Brand = "acme.example"
	tr.request.Operator = "agency.example"
	return tr
}

func allowingNewAccount(tr trial) trial {
	tr.request.AllowNewAccount = true
	return tr
}

func accountOf(id, brand, operator string) object {
	return object{
		"account_id":    id,
		"status":        "active",
		"brand":         object{"domain": brand},
		"operator":      operator,
		"authorization": object{"read_only": true},
	}
}

func acmeAccount(id string) object { return accountOf(id, "acme.example", "agency.example") }

func withAccounts(accounts ...object) *seller { return full(func(s *seller) { s.Accounts = accounts }) }

func lacks(argument string) func(*call) bool {
	return func(c *call) bool { return !sends(argument)(c) }
}

// sent checks one argument of the last call of a task, as JSON.
func sent(task, argument, expected string) func(*testing.T, outcome) {
	return func(t *testing.T, o outcome) {
		calls := o.calls(task)
		if len(calls) == 0 {
			t.Fatalf("%s was not called", task)
		}
		last := calls[len(calls)-1]
		if got := string(fixtures.Encode(last.Arguments[argument])); got != expected {
			t.Errorf("%s had %s %s, want %s", task, argument, got, expected)
		}
	}
}

func TestAnExistingAccountIsUsed(t *testing.T) {
	byID := sent("get_products", "account", `{"account_id":"a7"}`)
	brandOnly := sent("get_products", "account", "null")
	others := []object{accountOf("a1", "Zq8.example", "agency.example"), accountOf("a2", "acme.example", "Zq8.example")}
	paged := withAccounts(others[0], others[1], acmeAccount("a7"))
	paged.PageSize = 1
	overA2A := withAccounts(acmeAccount("a7"))
	overA2A.Transport = fixtures.A2A10
	atItsHost := forAcme(withAccounts(acmeAccount("a7")))
	atItsHost.path = new("")
	needsAPin := on(withAccounts(acmeAccount("a7")), "list_accounts",
		when(lacks("adcp_version"), payload(fixtures.Failure("VERSION_UNSUPPORTED", "No."))))
	inOldRelease := payload(object{"accounts": []object{with(acmeAccount("a7"), "authorization", nil)}})
	oldWithoutAPin := on(withAccounts(acmeAccount("a7")), "list_accounts", when(lacks("adcp_version"), inOldRelease))
	named := forAcme(withAccounts(acmeAccount("a1")))
	named.request.Account = "a7"

	runExamples(t, []example{
		{
			name:  "by its id",
			trial: forAcme(withAccounts(others[0], acmeAccount("a7"))),
			want:  want{"ceiling": 4, "#list_accounts": 1, "#get_products": 1},
			also:  byID,
		},
		{
			name:  "even with leave to open one",
			trial: allowingNewAccount(forAcme(withAccounts(acmeAccount("a7")))),
			also:  byID,
		},
		{name: "on a later page", trial: forAcme(paged), want: want{"#list_accounts": 3}, also: byID},
		{
			name:  "in capitals",
			trial: forAcme(withAccounts(accountOf("a7", "Acme.example", "AGENCY.example"))),
			also:  byID,
		},
		{name: "over A2A", trial: forAcme(overA2A), also: byID},
		{name: "at a bare host", trial: atItsHost, also: byID},
		{name: "only with a pin", trial: forAcme(needsAPin), want: want{"#list_accounts": 2}, also: byID},
		{
			name:  "its scope only with a pin",
			trial: forAcme(oldWithoutAPin),
			want:  want{"read_only_scope": "met"},
			also:  byID,
		},
		{name: "the one that was named", trial: named, also: byID},
		{name: "not another client's", trial: forAcme(withAccounts(others...)), want: rung4, also: brandOnly},
		{
			name:  "not a sandbox",
			trial: forAcme(withAccounts(with(acmeAccount("a7"), "sandbox", true))),
			also:  brandOnly,
		},
		{
			name:  "not a closed one",
			trial: forAcme(withAccounts(with(acmeAccount("a7"), "status", "closed"))),
			also:  brandOnly,
		},
		{name: "not one of two", trial: forAcme(withAccounts(acmeAccount("a7"), acmeAccount("a8"))), also: brandOnly},
		{name: "no such tool", trial: forAcme(fixtures.Full().Without("list_accounts")), want: rung4, also: brandOnly},
	})
}

// The seller holds the first answers until it has all three requests, so it would never
// answer a probe that asked for the accounts in a round trip of their own.
func TestFindingTheAccountCostsNoRoundTrip(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	together := func(_ http.ResponseWriter, c *call) bool {
		if c.Earlier == 0 {
			arrived.Done()
		}
		arrived.Wait()
		return false
	}
	s := withAccounts(acmeAccount("a7"))
	for _, name := range []string{"tools/list", "get_adcp_capabilities", "list_accounts"} {
		on(s, name, together)
	}
	forAcme(s).run(t).check(t, want{"ceiling": 4, "#POST": 6})
}

func TestEveryPageOfAccountsIsRead(t *testing.T) {
	spender := with(acmeAccount("a2"), "authorization", object{"allowed_tasks": []string{"create_media_buy"}})
	s := withAccounts(acmeAccount("a1"), spender)
	s.PageSize = 1
	withToken(s).run(t).check(t, want{"#list_accounts": 2, "says": "not read-only"})
}

func TestASellerThatInsistsOnAnAccount(t *testing.T) {
	insisting := func(release string) *seller {
		s := fixtures.Full().Without("buying_modes")
		s.Release = release
		s.Capabilities["adcp"].(object)["supported_versions"] = []string{"3.0", release}
		return on(s, "get_products", when(lacks("account"), payload(fixtures.Failure("ACCOUNT_REQUIRED", "No."))))
	}
	declaring := insisting("3.1")
	declaring.Capabilities["account"].(object)["required_for_products"] = true
	withKey := sent("get_products", "account", naturalKey)
	withoutKey := sent("get_products", "account", "null")
	backsDown := on(insisting("3.3"), "get_products", when(sends("account"),
		payload(fixtures.Failure("VERSION_UNSUPPORTED", "No."))))

	runExamples(t, []example{
		{
			name:  "is not given one",
			trial: forAcme(insisting("3.2")),
			want:  want{"status": "auth_required", "reason": "needs_account", "says": "open an account"},
			also:  withoutKey,
		},
		{
			name:  "is given one with leave",
			trial: allowingNewAccount(forAcme(insisting("3.2"))),
			want:  want{"ceiling": 4, "#get_products": 2},
			also:  withKey,
		},
		{
			name:  "at once, if it declares that",
			trial: allowingNewAccount(forAcme(declaring)),
			want:  want{"ceiling": 4, "#get_products": 1},
			also:  withKey,
		},
		{name: "needs no leave in 3.3", trial: forAcme(insisting("3.3")), want: want{"ceiling": 4}, also: withKey},
		{
			name:  "does not get the key in an older release",
			trial: forAcme(backsDown),
			also:  sent("get_products", "adcp_version", `"3.3"`),
		},
		{name: "leave is not used without need", trial: allowingNewAccount(forAcme(fixtures.Full())), also: withoutKey},
	})
}

func TestAnIdempotencyKeyIsSentOnlyWhereItIsNeeded(t *testing.T) {
	keysSent := func(expected int) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			keys := map[string]bool{}
			for _, c := range o.server.Calls() {
				if bytes.Contains(c.Body, []byte("idempotency_key")) {
					keys[fmt.Sprint(c.Arguments["idempotency_key"])] = true
				}
			}
			if len(keys) != expected {
				t.Errorf("sent the keys %v, want %d", keys, expected)
			}
		}
	}
	optional := full(func(s *seller) { s.Tool("get_products").Properties()["idempotency_key"] = object{} })
	required := twoPages()
	required.Tool("get_products").Schema["required"] = []string{"buying_mode", "idempotency_key"}
	refusing := func(code, message string) trial {
		return catalogueIs(when(lacks("idempotency_key"), payload(fixtures.Failure(code, message))))
	}
	listsItsArguments := "Unexpected keyword pagination; it takes brief, idempotency_key"

	runExamples(t, []example{
		{name: "not declared", trial: withToken(fixtures.Full()), also: keysSent(0)},
		{name: "optional", trial: of(optional), also: keysSent(0)},
		{name: "a hidden schema", trial: of(full(func(s *seller) { s.HideSchemas = true })), also: keysSent(0)},
		{name: "required, and fresh for each page", trial: of(required), want: want{"products": 2}, also: keysSent(2)},
		{name: "refused without", trial: refusing("INVALID_REQUEST", "idempotency_key is required"), want: rung4},
		{name: "refused by a code", trial: refusing("IDEMPOTENCY_KEY_REQUIRED", "No."), want: rung4, also: keysSent(1)},
		{name: "only mentioned", trial: refusing("INVALID_REQUEST", listsItsArguments), also: keysSent(0)},
	})
}

func TestTheListOfProductsReplacesTheStockBrief(t *testing.T) {
	lists := func(s *seller) *seller {
		s.Release = "3.2"
		s.Tools = append(s.Tools, fixtures.NewTool("list_products", true, "cursor", "max_results", "fields", "account"))
		return s
	}
	noWholesale := func() *seller { return lists(fixtures.Full().Without("buying_modes")) }
	byBrief := want{"ceiling": 4, "scope": "brief", "#list_products": 0}
	withAccount := forAcme(noWholesale())
	withAccount.request.Account = "a7"

	runExamples(t, []example{
		{
			name:  "with the fields that are scored",
			trial: of(noWholesale()),
			want: want{
				"scope": "catalogue", "#get_products": 0, "allowed_actions": "met", "cancellation_policy": "unknown",
				"says": "describe the buy with a brief", "omits": "Publish cancellation_policy",
			},
		},
		{
			name:  "not the wholesale read",
			trial: of(lists(fixtures.Full())),
			want:  want{"ceiling": 4, "#list_products": 0},
		},
		{
			name:  "not a brief",
			trial: trial{seller: noWholesale(), request: probe.Request{Brief: "Sport"}},
			want:  byBrief,
		},
		{
			name:  "not for named products",
			trial: trial{seller: noWholesale(), options: evidence.Options{Products: []string{"ctv_prime"}}},
			want:  want{"ceiling": 4, "#list_products": 0},
		},
		{
			name:  "unless it fails",
			trial: of(on(noWholesale(), "list_products", payload(fixtures.Failure("UNSUPPORTED_FEATURE", "Off.")))),
			want:  want{"ceiling": 4, "scope": "sample"},
		},
		{
			name:  "with a brand",
			trial: forAcme(noWholesale()),
			also:  sent("list_products", "brand", `{"domain":"acme.example"}`),
		},
		{name: "never with a brand and an account", trial: withAccount, also: sent("list_products", "brand", "null")},
	})
}
