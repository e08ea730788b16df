package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestAChangeWithoutApproval(t *testing.T) {
	lower := func() object { return selfServe("decrease_budget") }
	checkRule(t, selfServeGate, []ruleCase{
		{"self-serve", without(), "met", "Your agent may lower the budget"},
		{"conditional", theAction(conditional("update_pacing")), "met", "change pacing"},
		{"an extra key", theAction(with(lower(), "ext", object{"note": 1})), "met", ""},
		{"on approval", theAction(onApproval("decrease_budget", "PT1H")), "unmet/needs_approval", ""},
		{"by the seller", theAction(fixtures.Action("decrease_budget", "seller_managed")), "unmet/needs_approval", ""},
		{"an unknown action", theAction(selfServe("teleport")), "unmet", `no action "teleport"`},
		{
			"an unknown mode beside it", theAction(fixtures.Action("decrease_budget", "self_serve", "by_magic")),
			"unmet", "",
		},
		{
			"a misspelt mode", theAction(fixtures.Action("decrease_budget", "self-serve")), "unmet",
			`correct allowed_actions: AdCP has no mode "self-serve"; write self_serve`,
		},
		{"not while active", theAction(with(lower(), "allowed_statuses", []string{"paused"})), "unmet", ""},
		{"creatives do not count", theAction(selfServe("replace_creative")), "unmet", ""},
		{"nor does reporting a problem", theAction(selfServe("report_media_buy_issue")), "unmet", ""},
		{"no list", without("allowed_actions"), "unmet/absent", "There is no list"},
	})
}
