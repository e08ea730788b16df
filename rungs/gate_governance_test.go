package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestTheWayToConnectSpendingControls(t *testing.T) {
	checkRule(t, syncGovernanceGate, []ruleCase{
		{"listed", without(), "met", ""},
		{"missing", without("sync_governance"), "unmet/absent", "(sync_governance) is not published"},
	})
}

func (tr trial) declaring(key string, value any) trial {
	tr.seller.Capabilities[key] = value
	return tr
}

func (tr trial) enforcing(tasks ...string) trial {
	entries := []object{}
	for _, task := range tasks {
		entries = append(entries, object{"task": task, "modes": []string{"signed_context"}})
	}
	tr.seller.Capabilities["adcp"].(object)["governance_enforcement"] = object{"tasks": entries}
	return tr
}

// enforcing returns a seller that declares governance only by its list of tasks.
func enforcing(tasks ...string) trial { return without("governance_aware").enforcing(tasks...) }

func (tr trial) serving(release string) trial {
	tr.seller.Release = release
	tr.seller.Capabilities["adcp"].(object)["supported_versions"] = []string{release}
	return tr
}

func TestTheCheckBeforeSpending(t *testing.T) {
	unaware := func() trial { return without("governance_aware") }
	checkRule(t, enforcementGate, []ruleCase{
		{"governance-aware", without(), "met", ""},
		{"the specialism", unaware().declaring("specialisms", []string{"governance-aware-seller"}), "met", ""},
		{"nothing", unaware(), "unmet/absent", ""},
		{"true as a string", unaware().declaring("media_buy", object{"governance_aware": "true"}), "unmet", ""},
		{"damaged capabilities", unaware().declaring("media_buy", "yes"), "unknown", "damaged"},
		{"governance-aware in 3.2", without().serving("3.2"), "unknown/create_only", "silent on changes"},
		{"governance-aware in 3.3", without().serving("3.3"), "unknown/create_only", ""},
		{
			"making and changing", enforcing("create_media_buy", "update_media_buy").serving("3.2"),
			"met", "on create_media_buy and update_media_buy",
		},
		{"making only", enforcing("create_media_buy"), "unmet/mismatch", "by which a buy is changed"},
		{"tools that it does not list", enforcing("buy_products", "control_media_buy"), "unmet/mismatch", ""},
		{"the list decides alone", without().enforcing("build_creative"), "unmet/mismatch", "on build_creative"},
		{"an empty list", enforcing(), "unmet/absent", ""},
		{"an empty list beside the flag", without().enforcing(), "met", ""},
	})
}

func TestTheRunningTotal(t *testing.T) {
	governed := func(governor *seller) trial { return without().governedBy(governor) }
	ownWindow := without().declaring("governance", object{"aggregation_window_days": 30})
	checkRule(t, aggregationGate, []ruleCase{
		{"thirty days", governed(fixtures.Governor(30)), "met", "over 30 days"},
		{"no agent named", without(), "unknown/needs_governance_agent", "Check again with"},
		{"the seller's own window", ownWindow, "unknown/needs_governance_agent", ""},
		{"the seller under another address", ownWindow.governedBy(ownWindow.seller), "unknown", "the seller itself"},
		{"no window", governed(fixtures.Governor(0)), "unmet/absent", ""},
		{"more than a year", governed(fixtures.Governor(366)), "unmet/invalid", ""},
		{"no check_governance", governed(fixtures.Governor(30).Without("check_governance")), "unmet/absent", ""},
	})
}
