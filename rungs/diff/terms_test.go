package diff_test

import (
	"slices"
	"testing"
)

func TestChangesInTheSellersTools(t *testing.T) {
	disclaimed := func(s *scene) {
		s.seller.Tool("create_media_buy").Properties()["paused"] = object{"description": "This is not honored."}
	}
	noCatalogue := func(s *scene) { s.seller.Tools = slices.Delete(s.seller.Tools, 1, 2) }
	check(t, []example{
		{"a field went", nil, without("revision"), "worse:ceiling worse:revision"},
		{"a field came", without("revision"), nil, "better:ceiling better:revision"},
		{"a field went and the rung held", nil, without("paused"), "worse:paused"},
		{"a field is disclaimed", nil, disclaimed, "worse:paused"},
		{"the catalogue tool went", nil, noCatalogue, "worse:ceiling"},
		{"a write marked read-only", without("readOnlyHint"), markedReadOnly("create_media_buy"),
			"worse:write_marked_read_only"},
		{"another write marked read-only", markedReadOnly("create_media_buy"),
			markedReadOnly("create_media_buy", "update_media_buy"), "worse:write_marked_read_only"},
		{"a shorter window", governed(30), governed(7), "worse:aggregation_window"},
	})
}

func TestChangesInThePriceOfCancelling(t *testing.T) {
	nonGuaranteed := field("delivery_type", "non_guaranteed")
	noPolicy := without("cancellation_policy")
	wholeBudget := fee(feeOfType("full_commitment"))
	check(t, []example{
		{"the policy went", nil, noPolicy, "worse:cancellation_policy worse:ceiling worse:cost"},
		{"the policy came", noPolicy, nil, "better:cancellation_policy better:ceiling better:cost"},
		{"it went from a non-guaranteed product", nonGuaranteed, all(nonGuaranteed, noPolicy),
			"worse:cancellation_policy worse:ceiling worse:cost"},
		{"it was garbled", nil, notice(2, "weeks"), "worse:cancellation_policy worse:ceiling worse:cost"},
		{"a higher rate", nil, fee(share(0.3)), "worse:cancellation_fee worse:cost"},
		{"a lower rate", nil, fee(share(0.2)), "better:cancellation_fee better:cost"},
		{"a higher amount", fee(fixed(900)), fee(fixed(1000)), "worse:cancellation_fee"},
		{"a higher amount, on a budget", all(fee(fixed(90)), withBudget), all(fee(fixed(100)), withBudget),
			"worse:cancellation_fee worse:cost"},
		{"no fee is a fee of nothing", fee(feeOfType("none")), fee(fixed(0)), ""},
		{"the whole budget", nil, wholeBudget, "worse:cancellation_fee worse:ceiling worse:cost"},
		{"silence for the whole budget", noPolicy, wholeBudget, "worse:cancellation_policy?"},
		{"a rate for an amount", nil, fee(fixed(1)), "worse:cancellation_fee? worse:cost"},
		{"another currency", fee(fixed(900)), all(fee(fixed(800)), pricedIn("GBP")), "worse:cancellation_fee?"},
		{"a currency added", fee(fixed(900)), all(fee(fixed(900)), pricedIn("USD", "EUR")), ""},
		{"a currency added to a higher fee", fee(fixed(900)), all(fee(fixed(901)), pricedIn("USD", "EUR")),
			"worse:cancellation_fee"},
		{"the same notice in hours", nil, notice(336, "hours"), ""},
		{"an hour more notice", nil, notice(337, "hours"), "worse:notice_period"},
		{"the campaign is the longest notice", notice(9999, "days"), notice(1, "campaign"), "worse:notice_period"},
	})
}

func TestChangesInActions(t *testing.T) {
	const budget, flight = "decrease_budget", "extend_flight"
	during := func(statuses ...string) step {
		return action(budget, "self_serve", object{"allowed_statuses": statuses})
	}
	check(t, []example{
		{"the list went", nil, without("allowed_actions"), "worse:allowed_actions worse:ceiling worse:cost"},
		{"one action for another", nil, all(withdraw(budget), action(flight, "self_serve", nil)),
			"better:action worse:action"},
		{"approval is needed", nil, action(budget, "requires_approval", nil), "worse:ceiling worse:mode"},
		{"conditional without numbers", nil, unstatedTolerance, "worse:ceiling worse:mode"},
		{"conditional with numbers", nil, tolerance(10), "worse:mode worse:tolerance"},
		{"a new action without numbers", nil, action(flight, "conditional_self_serve", nil),
			"worse:action worse:ceiling"},
		{"garbling the action that closed a gate", action(flight, "conditional_self_serve", nil),
			action(flight, "by_fax", nil), "worse:action worse:ceiling"},
		{"modes in another order", action(budget, "self_serve requires_approval", nil),
			action(budget, "requires_approval self_serve", nil), ""},
		{"a status went", nil, during("active"), "worse:allowed_statuses"},
		{"the default statuses spelt out", nil, during("paused", "active", "pending_start", "pending_creatives"), ""},
		{"a longer promise", onApproval(budget, "PT23H"), onApproval(budget, "P1D"), "worse:completion_max"},
		{"the same promise in hours", onApproval(budget, "PT48H"), onApproval(budget, "P2D"), ""},
		{"minutes are not months", onApproval(budget, "PT2M"), onApproval(budget, "P1M"), "worse:completion_max"},
		{"a promise went", onApproval(budget, "P1D"), action(budget, "requires_approval", nil), "worse:completion_max"},
		{"self-serve needs no promise", onApproval(budget, "P1D"), nil, "better:ceiling better:mode"},
	})
}

func TestChangesInLimits(t *testing.T) {
	budget := func(bound string, value any) step { return limit("decrease_budget", "budget", bound, value) }
	flight := func(bound string, value any) step { return limit("extend_flight", "flight", bound, value) }
	check(t, []example{
		{"a lower maximum", tolerance(10), tolerance(9), "worse:tolerance"},
		{"a higher minimum", budget("min_result_amount", money(5, "USD")), budget("min_result_amount", money(6, "USD")),
			"worse:tolerance"},
		{"another currency", budget("max_delta_amount", money(5, "USD")), budget("max_delta_amount", money(6, "JPY")),
			"worse:tolerance?"},
		{"other units", flight("max_change", period(2, "days")), flight("max_change", period(47, "hours")),
			"worse:tolerance"},
		{"an earlier last date", flight("latest_result", "2030-01-01T00:00:00Z"),
			flight("latest_result", "2030-01-01T00:00:00+01:00"), "worse:tolerance"},
		{"the numbers went", tolerance(10), unstatedTolerance, "worse:ceiling worse:tolerance"},
	})
}

func TestChangesInStopping(t *testing.T) {
	until2098 := constraints("effective_timing", "latest_effective_at", "2098-01-01T00:00:00Z")
	lastDay := action("cancel", "self_serve", until2098)
	pauseOnly := withdraw("cancel")
	check(t, []example{
		{"a longer minimum notice", cancelNotice(1, "days"), cancelNotice(5, "days"), "worse:cost worse:tolerance"},
		{"a garbled minimum notice", cancelNotice(1, "days"), cancelNotice(6, "weeks"),
			"worse:ceiling worse:cost worse:tolerance"},
		{"a slower stop", all(withdraw("pause"), onApproval("cancel", "P2D")),
			all(withdraw("pause"), onApproval("cancel", "P20D")), "worse:ceiling worse:completion_max worse:cost"},
		{"the last day to cancel passed", lastDay, all(lastDay, inYear(2099)), "worse:cost"},
		{"a pause no longer ends the buy", all(pauseOnly, field("delivery_type", "non_guaranteed")), pauseOnly,
			"worse:ceiling worse:cost worse:delivery_type worse:exit"},
	})
}

func TestWhatCouldNotBeSeenIsNotWorse(t *testing.T) {
	unreadableGovernor := func(s *scene) { s.governor.Token = "not-given" }
	check(t, []example{
		{"an expired token", withToken, all(withToken, locked), "lost:ceiling"},
		{"a token renewed", all(withToken, locked), withToken, "gained:ceiling"},
		{"hidden schemas", nil, hiddenSchemas, withHiddenGates(t, "lost", "lost:ceiling lost:governance_surface "+
			"lost:idempotency lost:paused lost:required_fields lost:revision lost:surface")},
		{"an older release served", nil, all(served("3.1", "3.0"), without("allowed_actions")),
			"lost:allowed_actions lost:ceiling lost:cost measure:yardstick"},
		{"an older release has no limits", all(served("3.2", "3.2"), tolerance(10)),
			all(served("3.2", "3.1"), unstatedTolerance),
			"lost:ceiling lost:tolerance measure:governance_enforced measure:yardstick"},
		{"the governance agent is unreadable", governed(30), all(governed(30), unreadableGovernor),
			"lost:aggregation_window lost:ceiling"},
		{"gone for an anonymous caller", withToken, without("revision", "cancellation_policy"),
			"lost:cancellation_policy lost:ceiling lost:cost lost:read_only_scope lost:revision measure:seen_as"},
		{"gone for a caller with credentials", nil, all(withToken, without("revision")),
			"gained:read_only_scope measure:seen_as worse:ceiling worse:revision"},
	})
}

func TestTheBuyersOwnChangesAreNotTheSellers(t *testing.T) {
	check(t, []example{
		{"a budget below the fee", fee(fixed(2000)), all(fee(fixed(2000)), withBudget),
			"measure:budget measure:cancellation_policy measure:ceiling"},
		{"a budget given", nil, withBudget, "measure:budget"},
		{"the governance agent left out", governed(30), nil,
			"measure:aggregation_window measure:ceiling measure:governance"},
	})
}
