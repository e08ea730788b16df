package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestTheCatalogueGate(t *testing.T) {
	checkRule(t, catalogueGate, []ruleCase{
		{"a product", without(), "met", "1 product came back"},
		{"none", full(func(s *seller) { s.Products = nil }), "unknown", "could not be seen"},
	})
}

func TestTheListOfAllowedChanges(t *testing.T) {
	served30 := func(advertised ...string) trial {
		return of(fixtures.Full().Without("allowed_actions").With(func(s *seller) {
			s.Release = "3.0"
			s.Capabilities["adcp"].(object)["supported_versions"] = advertised
		}))
	}
	checkRule(t, allowedActionsGate, []ruleCase{
		{"listed", without(), "met", "has 3 actions"},
		{"null", product("allowed_actions", nil), "unmet/absent", "a caller with them may be shown more"},
		{"empty", product("allowed_actions", []object{}), "unmet/absent", "(allowed_actions) is not published"},
		{
			"under another spelling", without("allowed_actions").and("allowedActions", []object{selfServe("pause")}),
			"unmet/absent", `Rename the key "allowedActions" to allowed_actions`,
		},
		{
			"an action twice", listing(selfServe("pause"), onApproval("pause", "")), "unmet/invalid",
			"it lists pause twice",
		},
		{"no modes", listing(object{"action": "pause"}), "unmet/invalid", "entry 1 lacks modes"},
		{"strings for entries", product("allowed_actions", []string{"pause"}), "unmet/invalid", "must be an object"},
		{"a time in weeks", listing(onApproval("cancel", "P1W")), "unmet/invalid", `"P1W"`},
		{"an unknown action", theAction(selfServe("teleport")), "met", "ignored_action"},
		{"a misspelt mode", listing(fixtures.Action("pause", "self-serve")), "met", `"self-serve"; write self_serve`},
		{
			"invalid limits", theAction(limited(selfServe("decrease_budget"), "budget", "max", 1)), "met",
			"invalid_limits",
		},
		{"before its release", served30("3.0"), "unmet/not_in_release", "Move to AdCP 3.1 or later, and publish"},
		{"an older release served", served30("3.0", "3.1"), "unknown/older_release_served", "answered in 3.0"},
	})
}

func TestAbsenceWithCredentialsHasNoCaveat(t *testing.T) {
	if card := without("allowed_actions").withCredentials().score(t); warns(card.Warnings, "anonymous_view") {
		t.Errorf("got %v", card.Warnings)
	}
}
