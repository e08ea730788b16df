package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestTheMarkOnReads(t *testing.T) {
	marking := func(tool string, readOnly bool) trial {
		return full(func(s *seller) { s.Tool(tool).ReadOnly = &readOnly })
	}
	checkRule(t, readOnlyHintSafeguard, []ruleCase{
		{"marked", without(), "met", ""},
		{"unmarked", without("readOnlyHint"), "unmet/absent", ""},
		{"get_products need not be", marking("get_products", false), "met", ""},
		{"a write", marking("create_media_buy", true), "unmet/invalid", "create_media_buy"},
		{
			"a write by no usual verb", without().alsoListing(fixtures.NewTool("build_creative", true)),
			"unmet/invalid", "",
		},
	})
	card := marking("create_media_buy", true).and("delivery_type", nil).naming("ctv_prime", "gone").score(t)
	if first := card.Warnings[0]; first.ID != warningWriteMarkedRead || !first.Danger || card.Ceiling != 4 {
		t.Errorf("rung %d, and the first warning is %v", card.Ceiling, first)
	}
}

func TestTheCredentialsScope(t *testing.T) {
	authorized := func(authorization object) trial {
		accounts := []object{{"account_id": "a", "authorization": authorization}}
		return full(func(s *seller) { s.Accounts = accounts }).withCredentials()
	}
	checkRule(t, readOnlyScopeSafeguard, []ruleCase{
		{"anonymous", without(), "unknown/needs_credentials", ""},
		{"read-only", authorized(object{"read_only": true}), "met", "read-only on 1 account"},
		{"it may buy", authorized(object{"allowed_tasks": []string{"create_media_buy"}}), "met", "not read-only"},
		{"no scope", authorized(nil), "unmet/absent", ""},
	})
}

func TestRequiredFields(t *testing.T) {
	requiring := func(names ...string) trial { return creating(func(schema, _ object) { schema["required"] = names }) }
	checkRule(t, requiredFieldsSafeguard, []ruleCase{
		{"all", without(), "met", ""},
		{"none", requiring(), "unmet/absent", "nothing_required"},
		{"some", requiring("account", "brand"), "unmet/mismatch", "start_time"},
		{"hidden", without().hidden(), "unknown", ""},
		{"no tool", without("create_media_buy"), "not_applicable", ""},
	})
}

func TestSafeRetries(t *testing.T) {
	checkRule(t, idempotencySafeguard, []ruleCase{
		{"declared", without(), "met", ""},
		{"no key", without("idempotency_key"), "unmet/absent", ""},
		{
			"not supported", without().declaring("adcp", object{"idempotency": object{"supported": false}}),
			"unmet/disclaimed", "",
		},
		{"not declared", without().declaring("adcp", object{}), "unmet/absent", ""},
	})
}

func TestTheGovernanceSchema(t *testing.T) {
	checkRule(t, governanceSurfaceSafeguard, []ruleCase{
		{
			"typed", without().declaring("experimental_features", []string{"governance.campaign"}), "met",
			"governance.campaign",
		},
		{"hidden", without().hidden(), "unknown", ""},
		{"no tool", without("sync_governance"), "not_applicable", ""},
	})
}

func TestTheNamedRelease(t *testing.T) {
	checkRule(t, releaseSafeguard, []ruleCase{
		{"advertised and echoed", without(), "met", ""},
		{"not echoed", full(func(s *seller) { s.Release = "" }), "unmet/absent", ""},
		{
			"a major version", without().declaring("adcp", object{"major_versions": []int{3}}), "unmet",
			"only major version 3",
		},
	})
}

func TestArgumentsAgainstTheRelease(t *testing.T) {
	renamed := creating(func(_, properties object) {
		properties["flight_start"] = properties["start_time"]
		delete(properties, "start_time")
	})
	checkRule(t, surfaceSafeguard, []ruleCase{
		{"equal counts, other arguments", renamed, "unmet/mismatch", "it adds flight_start"},
		{"hidden", without().hidden(), "unknown", ""},
	})
}

func TestDeclaredToolsAreListed(t *testing.T) {
	for declared, want := range map[string]Outcome{"sales-guaranteed": Met, "audience-sync": Unmet, "new-thing": Met} {
		record := without().declaring("specialisms", []string{declared}).record()
		record.Hygiene = true
		card, err := Score(record, record.Options)
		if err != nil {
			t.Fatal(err)
		}
		if got := card.Check(declaredToolsCheck.ID); got.Outcome != want {
			t.Errorf("%s: %s", declared, got.Detail)
		}
	}
}
